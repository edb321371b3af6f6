// Restraints as springs that pull on the ligand.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "rigid/pose.hpp"
#include "sixdock/restraints.hpp"

namespace sixdock::docking {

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
          const Vec3& ligand_centre, const fitting::Pose& near, std::size_t most_tried) {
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
        std::ranges::partial_sort(own, own.begin() + few, {}, [&](const Ends& ends) {
          return restraint.miss(ends.fixed, near(ends.offset));
        });
        pairs_.resize(first + few);
      }
      // Springs aim a little within the bounds, since a stretched one always ends a little beyond.
      const double margin = std::min((restraint.max_distance - restraint.min_distance) / 4, 0.2);
      const double least = restraint.min_distance > 0 ? restraint.min_distance + margin : 0;
      springs_.push_back({first, pairs_.size(), least, restraint.max_distance - margin});
    }
  }

  fitting::ValueAndGradient energy(const fitting::Pose& pose, const Pull& pull) const {
    fitting::ValueAndGradient total;
    for (const Spring& spring : springs_) {
      Stretch least = stretch(spring, pairs_[spring.first], pose);
      for (std::size_t p = spring.first + 1; p < spring.end; ++p) {
        const Stretch other = stretch(spring, pairs_[p], pose);
        if (std::abs(other.miss) < std::abs(least.miss)) least = other;
      }
      if (least.miss == 0) continue;
      const double sum = least.miss * least.miss + pull.range * pull.range;
      const double slope = 2 * pull.depth * least.miss * pull.range * pull.range / (sum * sum);
      total.value += pull.depth * least.miss * least.miss / sum;
      total.add_force(least.lever, least.span * (slope / std::max(length(least.span), 1e-9)));
    }
    return total;
  }

 private:
  struct Ends {
    Vec3 fixed;
    Vec3 offset;  ///< From the ligand's centre.
  };
  struct Spring {
    std::size_t first;  ///< Its pairs are these.
    std::size_t end;
    double least;
    double most;
  };
  struct Stretch {
    Vec3 lever;
    Vec3 span;
    double miss;  ///< Negative if the ends are too near.
  };

  static Stretch stretch(const Spring& spring, const Ends& ends, const fitting::Pose& pose) {
    const Vec3 lever = pose.rotation * ends.offset;
    const Vec3 span = lever + pose.shift - ends.fixed;
    const double distance = length(span);
    return {lever, span, distance - std::clamp(distance, spring.least, spring.most)};
  }

  std::vector<Ends> pairs_;
  std::vector<Spring> springs_;
};

}  // namespace sixdock::docking
