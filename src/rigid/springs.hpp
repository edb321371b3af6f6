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

/// A spring's energy rises as the square of its miss, and levels off at `depth` once the miss is
/// well over `range` Å. So a false link lets go, and does not drag the ligand from the true ones.
struct Pull {
  double depth = 0;
  double range = 0;
};

class Springs {
 public:
  /// Of each restraint, the few pairs of atoms that come nearest to meeting it in the pose `near`.
  /// Of an ambiguous one, about `most_tried` pairs are looked at.
  Springs(const std::vector<Restraint>& restraints, std::span<const int> members,
          const Vec3& ligand_centre, const Pose& near, std::size_t most_tried) {
    constexpr std::size_t few = 4;
    for (const int i : members) {
      const Restraint& restraint = restraints[i];
      const std::size_t first = pairs_.size();
      const std::size_t stride = (restraint.pairs.size() / most_tried) | 1;
      for (std::size_t p = 0; p < restraint.pairs.size(); p += stride) {
        pairs_.push_back({restraint.pairs[p].receptor, restraint.pairs[p].ligand - ligand_centre});
      }
      if (pairs_.size() > first + few) {
        const auto own = std::span(pairs_).subspan(first);
        std::ranges::partial_sort(own, own.begin() + few, {}, [&](const AtomPair& pair) {
          return restraint.miss(pair.receptor, near(pair.ligand));
        });
        pairs_.resize(first + few);
      }
      const double margin = std::min((restraint.max_distance - restraint.min_distance) / 4, 0.2);
      springs_.push_back({first, pairs_.size() - first, {restraint, margin}});
    }
  }

  ValueAndGradient energy(const Pose& pose, const Pull& pull) const {
    ValueAndGradient total;
    for (const auto& [first, count, slack] : springs_) {
      const Stretch stretch({pairs_.data() + first, count}, slack, pose);
      const double miss = stretch.miss();
      if (miss == 0) continue;
      const double sum = miss * miss + pull.range * pull.range;
      stretch.add_to(total, pull.depth * miss * miss / sum,
                     2 * pull.depth * miss * pull.range * pull.range / (sum * sum));
    }
    return total;
  }

 private:
  struct Spring {
    std::size_t first;  ///< Of its pairs.
    std::size_t count;
    Slack slack;
  };

  std::vector<AtomPair> pairs_;
  std::vector<Spring> springs_;
};

}  // namespace sixdock::rigid
