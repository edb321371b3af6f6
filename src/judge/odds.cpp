#include "judge/odds.hpp"

#include <algorithm>
#include <cmath>

#include "judge/fit_limits.hpp"

namespace sixdock::judging {

// The width is the mean excess over the last score that is used. The leaders may be right, or fit a
// like fold, so they count only as scoring above the next. A few poses of width 1, which is what an
// exact likelihood would give, steady the estimate.
WrongPoses WrongPoses::among(std::span<const double> scores) {
  constexpr std::size_t leaders = 3;
  constexpr double steadying = 2;
  if (scores.size() <= leaders) return {usual_wrong_reach, 1};
  // If the search found few, its worst quarter is no part of the tail.
  const std::size_t last = std::min(scores.size() * 3 / 4, wrong_poses_measured);
  double excess = 0;
  for (std::size_t i = 0; i < last; ++i) excess += scores[std::max(i, leaders)] - scores[last];
  const double measured = static_cast<double>(last - leaders) + steadying;
  const double width = (excess + steadying) / measured;
  const double reach = scores[last] + width * std::log(static_cast<double>(last + 1));
  return {reach, width, measured};
}

// The width is itself only an estimate. Averaged over what it may be, the exponential becomes a
// power law, and a lead of many widths counts for less.
double WrongPoses::lead(double excess) const {
  return excess > 0 ? measured * std::log1p(excess / width / measured) : excess / width;
}

double WrongPoses::expected_above(double score) const {
  return std::exp(-lead(score - reach));
}

double WrongPoses::even() const {
  return reach + right_score_spread * width;
}

double probability_of(double log_odds) {
  return 1 / (1 + std::exp(-log_odds));
}

double log_odds_of(double probability) {
  return std::log(probability / (1 - probability));
}

double sure_log_odds() {
  return log_odds_of(sure_probability);
}

}  // namespace sixdock::judging
