#include "fit/refine.hpp"

#include <algorithm>

#include "judge/fit_limits.hpp"
#include "rigid/merging.hpp"

namespace sixdock::fitting {
namespace {

/// In nats: what a pose loses at the limit of a constraint. It is raised until that holds.
constexpr double first_stiffness = 2;

}  // namespace

std::vector<ScoredPose> distinct(const std::vector<ScoredPose>& poses, const Shape& model,
                                 double resolution, std::size_t most) {
  return merged(poses, within_rmsd(model, resolution / 2), most);
}

std::vector<ScoredPose> distinct_but_for_symmetry(const std::vector<ScoredPose>& poses,
                                                  const Shape& model, double resolution) {
  const auto same = [&](const Pose& a, const Pose& b) {
    return model.coincide(a, b, resolution / 2);
  };
  return merged(poses, {resolution / 2, same});
}

std::vector<ScoredPose> one_of_each_set_of_mates(std::vector<ScoredPose> poses, const Shape& model,
                                                 double resolution, const Symmetry& symmetry) {
  if (symmetry.motions.size() == 1) return poses;
  const auto same = [&](const Pose& a, const Pose& b) {
    return are_mates(a, b, model, resolution, symmetry);
  };
  return merged(poses, {INFINITY, same});
}

bool are_mates(const Pose& a, const Pose& b, const Shape& model, double resolution,
               const Symmetry& symmetry) {
  return std::ranges::any_of(symmetry.motions, [&](const Motion& motion) {
    return length(motion(a.shift) - b.shift) <= resolution / 2 &&
           model.coincide(product(motion, a), b, resolution / 2);
  });
}

Refiner::Refiner(const WorkingMap& map, int level, const RigidBody& body,
                 const SearchOptions& options, const PoseConstraints& constraints)
    : map_(map),
      shape_(body.shape),
      constraints_(constraints),
      resolution_(map.resolution_at(level)),
      whole_(map.whitened(level), body, options.core_weighted, level > 1),
      many_(whole_.subsampled(4000)),
      few_(whole_.subsampled(1000)) {}

ScoredPose Refiner::scored(const Pose& pose) const {
  const double missing = 1 - map_.share_in_density(shape_, pose);
  const double overlap = constraints_.overlap(shape_, pose).value;
  return {pose, whole_.at(pose).value - judging::overlap_cost * overlap +
                    constraints_.gain_of_links(pose, map_.resolution).value -
                    judging::missing_density_cost * missing};
}

ScoredPose Refiner::roughly(const Pose& start) const {
  return scored(peak(few_, start, first_stiffness, resolution_ / 30));
}

ScoredPose Refiner::precisely(const Pose& start) const {
  return within_constraints(many_, start, resolution_ / 150);
}

ScoredPose Refiner::polished(const Pose& start) const {
  return within_constraints(whole_, start, resolution_ / 500);
}

ScoredPose Refiner::within_constraints(const Likelihood& density, Pose pose,
                                       double precision) const {
  double stiffness = first_stiffness;
  for (int attempt = 0; attempt < 4; ++attempt, stiffness *= 6) {
    pose = peak(density, pose, stiffness, precision);
    if (constraints_.allow(shape_, pose)) return scored(pose);
  }
  return {pose, ruled_out};
}

Pose Refiner::peak(const Likelihood& density, const Pose& start, double stiffness,
                   double precision) const {
  const auto gain = [&](const Pose& pose) {
    ValueAndGradient sum = density.at(pose);
    sum.add(constraints_.gain_of_links(pose, map_.resolution), 1);
    const ValueAndGradient overlap = constraints_.overlap(shape_, pose);
    sum.add(overlap, -judging::overlap_cost);
    sum.add(constraints_.penalty(overlap, pose), -stiffness);
    return sum;
  };
  return maximised(gain, start, shape_, {resolution_ / 4, precision}).pose;
}

}  // namespace sixdock::fitting
