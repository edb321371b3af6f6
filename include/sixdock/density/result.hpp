// The answer to a density problem.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "sixdock/density/partial.hpp"
#include "sixdock/map.hpp"

namespace sixdock {

/// One placement of the model.
struct Solution {
  double cc = 0;      ///< The local cross-correlation.
  double fish_z = 0;  ///< Its Fisher transform.
  double rel_z = 0;   ///< That, in standard errors.
  Vec3 position;      ///< Of the model's centre.
  Mat3 rotation;      ///< About the model's centre.
  Motion motion;      ///< Takes the model, as it was given, to this placement.
  double llg = 0;     ///< Of a refined pose: its log-likelihood gain, in nats.
};

/// The motion that puts the model's centre at `position`, turned about it by `rotation`.
inline Motion motion_to(const Vec3& model_centre, const Vec3& position, const Mat3& rotation) {
  return {rotation, position - rotation * model_centre};
}

struct DensityResult {
  Map lcc;                          ///< The best score with the model's centre at each voxel.
  std::vector<Solution> solutions;  ///< The best first.
};

namespace detail {

/// Marks the points at or above the cutoff that can be reached from `start` across faces.
inline void flood(const Grid<float>& scores, double cutoff, const Int3& start,
                  Grid<std::uint8_t>& reached) {
  constexpr std::array<Int3, 6> steps{
      {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}}};
  std::vector<Int3> open{start};
  reached[start] = 1;
  while (!open.empty()) {
    const Int3 from = open.back();
    open.pop_back();
    for (const Int3& step : steps) {
      const Int3 to = from + step;
      if (!scores.contains(to) || reached[to] != 0 || scores[to] < cutoff) continue;
      reached[to] = 1;
      open.push_back(to);
    }
  }
}

/// The highest voxel of each connected region at each of five cutoffs, the highest first. Of equal
/// voxels, the one that is stored first counts as higher.
inline std::vector<std::size_t> peaks(const Grid<float>& scores) {
  constexpr std::array<double, 5> levels{0.9, 0.8, 0.7, 0.6, 0.5};
  const std::vector<float>& values = scores.values;
  const double highest = *std::max_element(values.begin(), values.end());
  std::vector<std::size_t> ranked;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] > 0 && values[i] >= levels.back() * highest) ranked.push_back(i);
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [&](std::size_t a, std::size_t b) { return values[a] > values[b]; });

  Grid<std::uint8_t> is_peak(scores.shape);
  for (const double level : levels) {
    Grid<std::uint8_t> reached(scores.shape);
    for (const std::size_t i : ranked) {
      if (values[i] < level * highest || reached.values[i] != 0) continue;
      is_peak.values[i] = 1;
      flood(scores, level * highest, scores.point(i), reached);
    }
  }
  std::erase_if(ranked, [&](std::size_t i) { return is_peak.values[i] == 0; });
  return ranked;
}

/// `samples` is the model's volume over the resolution.
inline Solution make_solution(const Vec3& model_centre, double samples, double cc,
                              const Vec3& position, const Mat3& rotation) {
  const double fish_z = std::atanh(std::clamp(cc, -0.9999, 0.9999));
  const double rel_z = fish_z * std::sqrt(std::max(samples - 3, 1.0));
  return {cc, fish_z, rel_z, position, rotation, motion_to(model_centre, position, rotation)};
}

inline Solution make_solution(const DensityProblem& problem, double cc, const Vec3& position,
                              const Mat3& rotation) {
  return make_solution(problem.model_centre, problem.model_volume / problem.resolution, cc,
                       position, rotation);
}

}  // namespace detail

/// The partial result must hold all of the problem's units. If no score is above 0, there are no
/// solutions.
inline DensityResult density_result(const DensityProblem& problem, const DensityPartial& partial) {
  const std::vector<std::uint32_t>& candidates = problem.candidates;
  if (partial.best.size() != candidates.size()) {
    throw Error("the partial result belongs to another problem");
  }
  detail::require_complete(problem, partial.units);
  DensityResult result{{Grid<float>(problem.target.shape), problem.lattice}};
  Grid<float>& scores = result.lcc.grid;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    scores.values[candidates[i]] = std::min(std::sqrt(partial.best[i].squared_score), 1.0F);
  }
  for (const std::size_t voxel : detail::peaks(scores)) {
    const auto place = std::lower_bound(candidates.begin(), candidates.end(), voxel);
    const BestScore& best = partial.best[place - candidates.begin()];
    result.solutions.push_back(detail::make_solution(problem, scores.values[voxel],
                                                     problem.lattice.position(scores.point(voxel)),
                                                     problem.rotations.matrix(best.rotation)));
  }
  return result;
}

}  // namespace sixdock
