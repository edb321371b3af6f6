// The one model of a link, on which every verdict rests.
//
// A link is false at a rate f, and then joins any two residues. A true one is drawn from the pairs
// that are in reach, a share q of all. So against a false link, one that a pose meets is
// f + (1 - f) / q times as likely, and one that it misses f times. No link is ever required.
#pragma once

#include <algorithm>
#include <cmath>

#include "judge/link_limits.hpp"

namespace sixdock::judging {

/// By how many Å a distance is beyond the reach of a link. Within it, that is negative.
inline double excess_of(double distance, double min_distance, double max_distance) {
  const double over = distance - max_distance + spare_length;
  return min_distance > 0 ? std::max(over, min_distance - distance) : over;
}

/// That the true distance is in range, given the excess in a rigid model.
inline double chance_in_reach(double excess) {
  return 1 / (1 + std::exp(std::min(excess / edge_width, 60.0)));
}

struct LinkModel {
  double false_rate = usual_false_rate;
  double share_in_reach = usual_share_in_reach;

  /// In a pose that has it in reach with this chance.
  double likelihood(double reach) const {
    return false_rate + (1 - false_rate) * reach / share_in_reach;
  }
  /// In nats: what a pose gains by meeting it.
  double gain() const { return std::log(likelihood(1) / likelihood(0)); }
  /// That it holds, if that pose is right. Having been seen, it is likelier in reach than not.
  double holds(double reach) const { return reach * likelihood(1) / likelihood(reach); }
};

}  // namespace sixdock::judging
