// One model's search of a terrain: the problem to scan, and the refined poses that the scan gives.
#pragma once

#include <algorithm>
#include <numbers>
#include <vector>

#include "sixdock/density/result.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/fitting/options.hpp"
#include "sixdock/fitting/refiner.hpp"
#include "sixdock/fitting/terrain.hpp"
#include "sixdock/scan.hpp"

namespace sixdock::detail {

/// The turn that moves the model's atoms by about the resolution, from where refinement finds its
/// way back. Sets coarser than 20 degrees save little; 10 is what an unrefined search relies on.
inline double refinement_angle(const Shape& model, double resolution) {
  return std::clamp(resolution / model.radius() * 180 / std::numbers::pi, 10.0, 20.0);
}

/// With what the options leave to us filled in.
inline DensityOptions scoring(const RefineOptions& options, const Subunit& subunit,
                              const Terrain& terrain, bool laplace = true) {
  DensityOptions density = options.density;
  if (options.chooses_filter()) density.laplace = laplace;
  if (options.chooses_angle()) density.angle = refinement_angle(subunit.shape, terrain.resolution);
  return density;
}

/// The voxels from which the model's density can reach one of the set. That density begins half the
/// resolution before its innermost atoms.
inline Voxels within_reach_of(Voxels set, const Shape& model, const Terrain& terrain) {
  const double gap = std::max(hollow_radius(model) - terrain.resolution / 2, 0.0);
  return dilated(std::move(set), gap / terrain.map.lattice.spacing);
}

/// Where a centre at one of the places lets the model, with its mask, reach within the limits.
inline Bounds surroundings(const Bounds& places, const Subunit& subunit, const Terrain& terrain,
                           double extra, const Bounds& limits) {
  const double reach = farthest_atom(subunit.model, subunit.shape.centre()) + mask_radius + extra;
  return widened(places, static_cast<int>(reach / terrain.map.lattice.spacing) + 2, limits);
}

/// Its arguments must outlive it.
class Search {
 public:
  /// `zone`, unless empty, has the terrain's shape and holds the voxels where the centre may go.
  Search(const Terrain& terrain, const Subunit& subunit, const DensityOptions& options,
         const Rules& rules, int threads, const Voxels& zone = {}, bool both_hands = false)
      : terrain_(terrain), subunit_(subunit), options_(options), rules_(rules) {
    const Voxels places = places_to_try(zone);
    bounds_ = bounds_where(places, [](std::uint8_t in) { return in != 0; });
    if (bounds_.high.x < 0) return;
    const Bounds box = surroundings(bounds_, subunit, terrain, 0, terrain.box);
    problem_ = problem_on_prepared_map(part_of(terrain.map, box), terrain.resolution, subunit.model,
                                       options);
    problem_.candidates.clear();
    for_each_point(bounds_.low, bounds_.high, [&](const Int3& t) {
      if (places[t] != 0) problem_.candidates.push_back(problem_.target.index(t - box.low));
    });
    if (both_hands) add_mirror_images(problem_.rotations);
    problem_.vetoes = link_vetoes(problem_, rules, threads);
  }

  /// If so, there is no problem to scan.
  bool has_nowhere_to_look() const { return problem_.candidates.empty(); }
  const DensityProblem& problem() const { return problem_; }

  /// The best first.
  std::vector<Solution> refined(const DensityPartial& partial, const ScanOptions& how) const {
    const double resolution = terrain_.resolution;
    const Bounds near =
        surroundings(bounds_, subunit_, terrain_, resolution, all_of(terrain_.map.grid.shape));
    const Refiner refiner(part_of(terrain_.map, near), resolution, subunit_, options_, rules_);
    std::vector<ScoredPose> poses = refiner.refine(starts(partial), how.threads, [&] {
      const std::size_t all = problem_.rotations.size();
      if (how.progress && !how.progress(all, all)) throw Cancelled();
    });
    keep_those_in_density(poses);
    std::vector<Solution> solutions;
    solutions.reserve(poses.size());
    for (const ScoredPose& one : poses) solutions.push_back(refiner.solution(one));
    return solutions;
  }

  /// The scan and its refinement.
  std::vector<Solution> run(std::shared_ptr<const Backend> backend, const ScanOptions& how) const {
    if (has_nowhere_to_look()) return {};
    return refined(scan(problem_, std::move(backend), how), how);
  }

 private:
  static constexpr std::size_t least_starts = 50;

  Voxels places_to_try(const Voxels& zone) const {
    const Lattice& lattice = terrain_.map.lattice;
    const Voxels near = within_reach_of(terrain_.dense(), subunit_.shape, terrain_);
    Voxels places(near.shape);
    for_each_point(terrain_.box.low, terrain_.box.high, [&](const Int3& t) {
      places[t] = near[t] != 0 && (zone.values.empty() || zone[t] != 0) &&
                  rules_.within_reach(lattice.position(t));
    });
    return places;
  }

  /// A back end never asks whether a matrix is a proper rotation, so one scan can try both hands.
  static void add_mirror_images(RotationSet& set) {
    for (std::size_t i = 0, count = set.bases.size(); i < count; ++i) {
      set.bases.push_back(-set.bases[i]);
      set.weights.push_back(set.weights[i]);
    }
  }

  /// A correlation takes no account of how strong the density is, and so can be high in solvent.
  /// The bar is half the best overlap, as the map may show only part of the model.
  void keep_those_in_density(std::vector<ScoredPose>& poses) const {
    const auto overlap = [&](const ScoredPose& one) {
      return terrain_.overlap(subunit_.shape, one.pose);
    };
    double best = 0;
    for (const ScoredPose& one : poses) best = std::max(best, overlap(one));
    std::erase_if(poses, [&](const ScoredPose& one) { return overlap(one) < best / 2; });
  }

  /// Two for each copy that the density has room for, and enough more to find a rival.
  std::size_t peaks_to_take() const {
    const Voxels dense = terrain_.dense();
    const double room = static_cast<double>(std::ranges::count(dense.values, 1)) *
                        std::pow(problem_.lattice.spacing, 3) / problem_.model_volume;
    return static_cast<std::size_t>(std::min(least_starts + 2 * room, 1000.0));
  }

  /// The highest peaks of the scan, and the highest poses beside them: a voxel holds one rotation,
  /// so a site's other orientations show only on the slopes of its peak.
  std::vector<ScoredPose> starts(const DensityPartial& partial) const {
    Grid<float> scores(problem_.target.shape);
    for (std::size_t i = 0; i < partial.best.size(); ++i) {
      scores.values[problem_.candidates[i]] = partial.best[i].squared_score;
    }
    std::vector<ScoredPose> peaks;
    std::vector<ScoredPose> slopes;
    for (std::size_t i = 0; i < partial.best.size(); ++i) {
      const float square = partial.best[i].squared_score;
      if (square <= 0) continue;
      const Int3 t = scores.point(problem_.candidates[i]);
      bool is_peak = true;
      const Bounds around = widened({t, t}, 1, all_of(scores.shape));
      for_each_point(around.low, around.high,
                     [&](const Int3& u) { is_peak &= scores[u] <= square; });
      const Pose pose{problem_.rotations.matrix(partial.best[i].rotation),
                      problem_.lattice.position(t)};
      (is_peak ? peaks : slopes).push_back({pose, std::sqrt(square)});
    }
    keep_those_in_density(peaks);
    const auto best_of = [&](std::vector<ScoredPose>& poses, std::size_t most) {
      return distinct(std::move(poses), subunit_.shape, terrain_.resolution, most);
    };
    std::vector<ScoredPose> chosen = best_of(peaks, peaks_to_take());
    std::ranges::copy(best_of(slopes, least_starts), std::back_inserter(chosen));
    return best_of(chosen, chosen.size());
  }

  const Terrain& terrain_;
  const Subunit& subunit_;
  DensityOptions options_;
  const Rules& rules_;
  Bounds bounds_;  ///< Of the candidates, in the terrain.
  DensityProblem problem_;
};

}  // namespace sixdock::detail
