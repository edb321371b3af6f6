#include "fit/refine.hpp"

#include <algorithm>

#include "rigid/climb.hpp"
#include "rigid/merging.hpp"

namespace sixdock::fitting {
namespace {

/// The correlation that a pose loses at the limit of a constraint. It is raised until that holds.
constexpr double first_stiffness = 0.02;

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
                 const DensityOptions& scoring, const PoseConstraints& constraints)
    : map_(map.interpolated(level, scoring.laplace)),
      shape_(body.shape),
      constraints_(constraints),
      resolution_(map.resolution_at(level)) {
  const double spacing = map_.lattice().spacing;
  const Template made = make_template(body.model, {shape_.centre(), spacing}, resolution_, scoring);
  volume_ = made.volume;
  whole_ = TemplatePoints(made, spacing);
  // n points give a correlation to about 1 / sqrt(n). Right poses score lower in sharper maps.
  most_ = whole_.subsampled(25'000);
  many_ = whole_.subsampled(4000);
  few_ = whole_.subsampled(level > 0 ? 700 : 1500);
  fewest_ = few_.subsampled(400);
}

ScoredPose Refiner::hastily(const Pose& start) const {
  return maximise(fewest_, start, first_stiffness, resolution_ / 15);
}

ScoredPose Refiner::roughly(const Pose& start) const {
  return maximise(few_, start, first_stiffness, resolution_ / 25);
}

ScoredPose Refiner::precisely(const Pose& start) const {
  return within_constraints(many_, start, resolution_ / 150);
}

ScoredPose Refiner::polished(const Pose& start) const {
  return within_constraints(most_, start, resolution_ / 500);
}

ScoredPose Refiner::within_constraints(const TemplatePoints& points, Pose pose,
                                       double precision) const {
  double stiffness = first_stiffness;
  for (int attempt = 0; attempt < 4; ++attempt, stiffness *= 5) {
    pose = maximise(points, pose, stiffness, precision).pose;
    if (constraints_.allow(shape_, pose)) return {pose, score(pose)};
  }
  return {pose, 0};
}

Solution Refiner::solution(const ScoredPose& scored) const {
  return make_solution(shape_.centre(), volume_ / resolution_, scored.score, scored.pose.shift,
                       scored.pose.rotation);
}

ScoredPose Refiner::maximise(const TemplatePoints& points, const Pose& start, double stiffness,
                             double precision) const {
  const auto score = [&](const Pose& pose) {
    ValueAndGradient sum = points.correlation_and_gradient(map_, pose);
    sum.add(constraints_.penalty(shape_, pose), -stiffness);
    return sum;
  };
  return climb(start, score, shape_.radius(), {resolution_ / 4, precision});
}

}  // namespace sixdock::fitting
