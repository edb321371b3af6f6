// Taking poses off the grid, to the nearest maximum of the score that the rules allow.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "sixdock/density/result.hpp"
#include "sixdock/fitting/climb.hpp"
#include "sixdock/fitting/rules.hpp"

namespace sixdock::detail {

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

/// Poses less than half the resolution apart are one answer.
inline std::vector<ScoredPose> distinct(std::vector<ScoredPose> poses, const Shape& model,
                                        double resolution, std::size_t most = -1) {
  return merged(std::move(poses), most,
                [&](const Pose& a, const Pose& b) { return model.rmsd(a, b) <= resolution / 2; });
}

/// The subunit and the rules must outlive it.
class Refiner {
 public:
  Refiner(const Map& map, double resolution, const Subunit& subunit, DensityOptions options,
          const Rules& rules)
      : shape_(subunit.shape), rules_(rules), resolution_(resolution) {
    const double spacing = map.lattice.spacing;
    const auto probe = [&] {
      const Template made =
          make_template(subunit.model, {shape_.centre(), spacing}, resolution, options);
      volume_ = made.volume;
      return Probe(made, spacing);
    };
    exact_ = probe();
    scored_ = {Field(map, options.laplace), exact_.sketch(sketch_points)};
    if (std::exchange(options.laplace, false)) {
      unfiltered_ = {Field(map), probe().sketch(sketch_points)};
    }
  }

  /// The poses, refined and merged, the best first. `between` is called after some of them.
  std::vector<ScoredPose> refine(std::vector<ScoredPose> poses, int threads,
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

  /// The score is 0 if the rules could not be met.
  ScoredPose polish(Pose pose) const {
    double stiffness = first_stiffness;
    for (int attempt = 0; attempt < 4; ++attempt, stiffness *= 5) {
      pose = ascend(exact_, scored_.field, pose, stiffness, resolution_ / 500).pose;
      if (rules_.allow(shape_, pose)) return {pose, score(pose)};
    }
    return {pose, 0};
  }

  double score(const Pose& pose) const { return exact_.correlation(scored_.field, pose).value; }

  Solution solution(const ScoredPose& scored) const {
    return make_solution(shape_.centre(), volume_ / resolution_, scored.score, scored.pose.position,
                         scored.pose.rotation);
  }

 private:
  /// They give a correlation to about 0.02, which is enough to find its hill.
  static constexpr std::size_t sketch_points = 2500;
  /// What a pose at the limit of a rule loses in correlation. It is raised until the rule holds.
  static constexpr double first_stiffness = 0.02;

  struct Sketch {
    Field field;
    Probe probe;
  };

  ScoredPose ascend(const Probe& probe, const Field& field, const Pose& start, double stiffness,
                    double precision) const {
    const auto objective = [&](const Pose& pose) {
      Slope slope = probe.correlation(field, pose);
      slope.add(rules_.penalty(shape_, pose), -stiffness);
      return slope;
    };
    return climb(objective, start, shape_.radius(), {resolution_ / 4, precision});
  }

  /// The unfiltered score has the wider basin, but a neighbour's density can draw it away. So the
  /// filtered one is climbed both with its help and without.
  ScoredPose explore(const Pose& start) const {
    const auto roughly = [&](const Sketch& sketch, const Pose& from) {
      return ascend(sketch.probe, sketch.field, from, first_stiffness, resolution_ / 100);
    };
    const ScoredPose direct = roughly(scored_, start);
    if (!unfiltered_) return direct;
    const ScoredPose helped = roughly(scored_, roughly(*unfiltered_, start).pose);
    return helped.score > direct.score ? helped : direct;
  }

  const Shape& shape_;
  const Rules& rules_;
  double resolution_;
  double volume_ = 0;
  Probe exact_;
  Sketch scored_;
  std::optional<Sketch> unfiltered_;
};

}  // namespace sixdock::detail
