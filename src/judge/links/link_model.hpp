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
inline double excess_of(double distance, double min_distance, double max_distance,
                        double spare = spare_share) {
  const double over = distance - max_distance + spare * (max_distance - min_distance);
  return min_distance > 0 ? std::max(over, min_distance - distance) : over;
}

/// Falls from 1 to 0 as the excess passes zero.
inline double soft_edge(double excess, double width) {
  return 1 / (1 + std::exp(std::min(excess / width, 60.0)));
}

/// Two chances for a pair of residues in a rigid model, or their means over many.
struct Reach {
  float by_linker = 0;  ///< That a linker can join them, which makes a link likely.
  float in_bounds = 0;  ///< That their true distance is within the bounds, so that a link holds.
};

inline Reach reach_at(double distance, double min_distance, double max_distance) {
  const double width = std::max(spare_share / 2 * (max_distance - min_distance), edge_width);
  return {static_cast<float>(soft_edge(excess_of(distance, min_distance, max_distance), width)),
          static_cast<float>(
              soft_edge(excess_of(distance, min_distance, max_distance, 0), edge_width))};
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
  /// That it holds, if that pose is right: unless it is false and out of bounds too.
  double holds(const Reach& reach) const {
    return 1 - false_rate * (1 - reach.in_bounds) / likelihood(reach.by_linker);
  }
};

}  // namespace sixdock::judging
