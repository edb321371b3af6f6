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
  const std::size_t last = std::min(scores.size() - 1, wrong_poses_measured);
  double excess = 0;
  for (std::size_t i = 0; i < last; ++i) excess += scores[std::max(i, leaders)] - scores[last];
  const double measured = static_cast<double>(last - leaders) + steadying;
  // The leaders are the best of hundreds of poses, so a true tail has risen by four widths or more.
  // A wider one is a cluster of near misses, with a drop after it.
  const double widest = std::max(scores[leaders] / 4, 2.0);
  const double width = std::min((excess + steadying) / measured, widest);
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
