// What a scan of some units of a scored problem has found.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "sixdock/scored/problem.hpp"
#include "sixdock/units.hpp"

namespace sixdock {

/// The best rotation so far at one place.
struct Peak {
  static constexpr float no_score = std::numeric_limits<float>::lowest();

  float score = no_score;
  std::uint32_t rotation = 0;

  /// Ties go to the lower rotation, so the order of offers does not show.
  void offer(const Peak& other) {
    if (other.score == score ? other.rotation < rotation : other.score > score) *this = other;
  }
  bool operator==(const Peak&) const = default;
};

struct ScoredPartial {
  Units units;
  std::vector<Peak> peaks;  ///< One for each of the problem's places.

  /// The result of no work.
  explicit ScoredPartial(const ScoredProblem& problem) : peaks(problem.places.size()) {}

  bool operator==(const ScoredPartial&) const = default;
};

/// Exact, so the order of merging does not show.
inline void merge(ScoredPartial& into, const ScoredPartial& other) {
  if (into.peaks.size() != other.peaks.size()) {
    throw Error("cannot merge partial results of different problems");
  }
  into.units = detail::join(into.units, other.units);
  for (std::size_t i = 0; i < into.peaks.size(); ++i) into.peaks[i].offer(other.peaks[i]);
}

/// A place's peak, as a pose.
struct RankedPeak {
  Motion pose;  ///< Of the body's offsets.
  float score = 0;
  bool is_summit = false;  ///< None of the 26 places round it scores higher.
};

/// Of all the places that have a score, the best first: at most so many summits and so many others.
std::vector<RankedPeak> best_peaks(const ScoredProblem& problem, const ScoredPartial& partial,
                                   std::size_t summits, std::size_t others);

}  // namespace sixdock
