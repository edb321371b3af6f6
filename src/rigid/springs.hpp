// Links as forces on a moving body.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "rigid/pose.hpp"
#include "sixdock/restraints.hpp"

namespace sixdock::rigid {

/// The distances, in Å, at which a link exerts no force.
struct Slack {
  double least = 0;
  double most = 0;

  /// A margin within the link's bounds, since a stretched spring always ends a little beyond.
  Slack(const Restraint& link, double margin)
      : least(link.min_distance > 0 ? link.min_distance + margin : 0),
        most(link.max_distance - margin) {}
};

/// A link in one pose, by that pair of its atoms which comes nearest to meeting it. A pair's
/// receptor is a fixed place, and its ligand an offset from the body's centre.
class Stretch {
 public:
  Stretch(std::span<const AtomPair> pairs, const Slack& slack, const Pose& pose) {
    for (const AtomPair& pair : pairs) {
      const Vec3 lever = pose.rotation * pair.ligand;
      const Vec3 span = lever + pose.shift - pair.receptor;
      const double distance = length(span);
      const double miss = distance - std::max(slack.least, std::min(distance, slack.most));
      if (std::abs(miss) >= std::abs(miss_)) continue;
      miss_ = miss;
      lever_ = lever;
      span_ = span;
    }
  }

  /// In Å. It is negative if the ends are too near.
  double miss() const { return miss_; }

  /// Adds an energy that has this derivative by the miss.
  void add_to(ValueAndGradient& total, double energy, double slope) const {
    total.value += energy;
    total.add_force(lever_, span_ * (slope / std::max(length(span_), 1e-9)));
  }

 private:
  double miss_ = INFINITY;
  Vec3 lever_;
  Vec3 span_;
};

/// The square of how far a link, with pairs as for Stretch, is out of its range less the margin.
inline ValueAndGradient strain(const Restraint& link, const Pose& pose, double margin) {
  margin = std::min(margin, (link.max_distance - link.min_distance) / 2);
  const Stretch stretch(link.pairs, {link, margin}, pose);
  ValueAndGradient made;
  stretch.add_to(made, stretch.miss() * stretch.miss(), 2 * stretch.miss());
  return made;
}

}  // namespace sixdock::rigid
