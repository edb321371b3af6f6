#include "fit/refine.hpp"

#include <algorithm>
#include <utility>

#include "rigid/climb.hpp"

namespace sixdock::fitting {
namespace {

/// The correlation that a pose loses at the limit of a constraint. It is raised until that holds.
constexpr double first_stiffness = 0.02;

/// The best first, at most `most` of them, less those for which same(pose, a better one).
template <class Same>
std::vector<ScoredPose> merged(std::vector<ScoredPose> poses, std::size_t most, const Same& same) {
  std::ranges::stable_sort(poses, std::greater{}, &ScoredPose::score);
  std::vector<ScoredPose> kept;
  for (const ScoredPose& next : poses) {
    if (kept.size() == most) break;
    const auto repeats = [&](const ScoredPose& other) { return same(next.pose, other.pose); };
    if (std::ranges::none_of(kept, repeats)) kept.push_back(next);
  }
  return kept;
}

}  // namespace

std::vector<ScoredPose> distinct(std::vector<ScoredPose> poses, const Shape& model,
                                 double resolution, std::size_t most) {
  return merged(std::move(poses), most,
                [&](const Pose& a, const Pose& b) { return model.rmsd(a, b) <= resolution / 2; });
}

std::vector<ScoredPose> distinct_but_for_symmetry(std::vector<ScoredPose> poses, const Shape& model,
                                                  double resolution) {
  return merged(std::move(poses), -1,
                [&](const Pose& a, const Pose& b) { return model.coincide(a, b, resolution / 2); });
}

std::vector<ScoredPose> one_of_each_set_of_mates(std::vector<ScoredPose> poses, const Shape& model,
                                                 double resolution, const Symmetry& symmetry) {
  if (symmetry.motions.size() == 1) return poses;
  return merged(std::move(poses), -1, [&](const Pose& a, const Pose& b) {
    return are_mates(a, b, model, resolution, symmetry);
  });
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
