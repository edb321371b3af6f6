// From likelihood gains to probabilities.
//
// Wrong poses fit real density, so they gain far more than noise would. A search measures that in
// the map at hand: its wrong poses thin out exponentially as the score rises. The odds on a pose
// are how much likelier its score is for a right pose than for a wrong one.
#pragma once

#include <span>

namespace sixdock::judging {

/// The scores that a search's wrong poses reach, in nats.
struct WrongPoses {
  double reach = 0;      ///< One of them is expected to score more.
  double width = 1;      ///< Each further step of this makes them e times rarer.
  double measured = 30;  ///< From how many of them that is known.

  /// From the scores of a search's distinct poses, the best first, less any known to be right.
  static WrongPoses among(std::span<const double> scores);

  /// In nats: the odds that come of scoring so much more than a rival.
  double lead(double excess) const;
  /// How many of them are expected to reach this score.
  double expected_above(double score) const;
  /// The score at which a pose is as likely right as that none is.
  double even() const;
  /// In nats: that a pose with this score is right, against that none is.
  double log_odds(double score) const { return lead(score - even()); }
};

/// Of an event with these odds.
double probability_of(double log_odds);
double log_odds_of(double probability);
/// In nats: the odds on a sure answer.
double sure_log_odds();

}  // namespace sixdock::judging
