#include "fit/refine.hpp"

#include <algorithm>
#include <utility>

#include "fit/bfgs.hpp"
#include "sixdock/detail/parallel.hpp"

namespace sixdock::fitting {
namespace {

/// They give a correlation to about 0.02, which is enough to find its peak.
constexpr std::size_t rough_points = 2500;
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

Refiner::Refiner(const Map& map, double resolution, const RigidBody& body, DensityOptions scoring,
                 const PoseConstraints& constraints)
    : shape_(body.shape), constraints_(constraints), resolution_(resolution) {
  const double spacing = map.lattice.spacing;
  const auto points = [&] {
    const Template made =
        make_template(body.model, {shape_.centre(), spacing}, resolution, scoring);
    volume_ = made.volume;
    return TemplatePoints(made, spacing);
  };
  whole_ = points();
  scored_ = {InterpolatedMap(map, scoring.laplace), whole_.subsampled(rough_points)};
  if (std::exchange(scoring.laplace, false)) {
    unfiltered_ = {InterpolatedMap(map), points().subsampled(rough_points)};
  }
}

std::vector<ScoredPose> Refiner::refine(std::vector<ScoredPose> poses, int threads,
                                        const std::function<void()>& between) const {
  for_each_in_parallel(
      poses.size(), threads, [&](std::size_t i) { poses[i] = explore(poses[i].pose); }, between);
  poses = distinct(std::move(poses), shape_, resolution_);
  for_each_in_parallel(
      poses.size(), threads, [&](std::size_t i) { poses[i] = polish(poses[i].pose); }, between);
  std::erase_if(poses, [](const ScoredPose& one) { return one.score <= 0; });
  // Only now may like chains swap: no real ring is quite symmetric, so one turn of it fits best.
  return merged(std::move(poses), -1, [&](const Pose& a, const Pose& b) {
    return shape_.coincide(a, b, resolution_ / 2);
  });
}

ScoredPose Refiner::polish(Pose pose) const {
  double stiffness = first_stiffness;
  for (int attempt = 0; attempt < 4; ++attempt, stiffness *= 5) {
    pose = maximise(whole_, scored_.map, pose, stiffness, resolution_ / 500).pose;
    if (constraints_.allow(shape_, pose)) return {pose, score(pose)};
  }
  return {pose, 0};
}

Solution Refiner::solution(const ScoredPose& scored) const {
  return make_solution(shape_.centre(), volume_ / resolution_, scored.score, scored.pose.shift,
                       scored.pose.rotation);
}

// The variables are a shift, and a turn times the model's radius: all six are Å that atoms move.
ScoredPose Refiner::maximise(const TemplatePoints& points, const InterpolatedMap& map,
                             const Pose& start, double stiffness, double precision) const {
  const double radius = shape_.radius();
  const auto evaluate = [&](const Pose& pose) -> bfgs::Evaluation {
    ValueAndGradient score = points.correlation(map, pose);
    score.add(constraints_.penalty(shape_, pose), -stiffness);
    const Vec3 turn = score.torque / radius;
    return {score.value, {score.force.x, score.force.y, score.force.z, turn.x, turn.y, turn.z}};
  };
  const auto move = [&](const Pose& pose, const bfgs::Vector& step) {
    return stepped(pose, {step[0], step[1], step[2]}, Vec3{step[3], step[4], step[5]} / radius);
  };
  const auto [pose, score] = bfgs::maximise(start, evaluate, move, {resolution_ / 4, precision});
  return {pose, score};
}

// The unfiltered score leads to a peak from farther away, but a neighbour's density can mislead it.
// So the filtered score is maximised twice: from the start, and from the unfiltered score's peak.
ScoredPose Refiner::explore(const Pose& start) const {
  const auto roughly = [&](const RoughScore& rough, const Pose& from) {
    return maximise(rough.points, rough.map, from, first_stiffness, resolution_ / 100);
  };
  const ScoredPose direct = roughly(scored_, start);
  if (!unfiltered_) return direct;
  const ScoredPose helped = roughly(scored_, roughly(*unfiltered_, start).pose);
  return helped.score > direct.score ? helped : direct;
}

}  // namespace sixdock::fitting
