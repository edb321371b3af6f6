// The neighbour search: which of many points are near a place.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "sixdock/grid.hpp"

namespace sixdock::detail {

/// Each cell of a grid lists the points that may be within reach of it, so a query reads one list.
class NeighbourSearch {
 public:
  /// `reach` is in Å.
  NeighbourSearch(std::vector<Vec3> points, double reach);

  /// Calls visit(index, offset from that point to `place`) for each point nearer than the reach.
  template <class Visit>
  void for_each_near(const Vec3& place, Visit&& visit) const {
    for (const std::uint32_t i : candidates(place)) {
      const Vec3 offset = place - points_[i];
      if (dot(offset, offset) < reach_ * reach_) visit(i, offset);
    }
  }

  /// `distance` is at most the reach.
  bool any_within(double distance, const Vec3& place) const {
    return std::ranges::any_of(candidates(place), [&](std::uint32_t i) {
      return dot(place - points_[i], place - points_[i]) < distance * distance;
    });
  }

 private:
  /// The grid repeats after so many cells, so that a stray point far away does not make it huge.
  static constexpr int period = 128;

  static Int3 folded(const Int3& t) { return {t.x % period, t.y % period, t.z % period}; }

  Int3 cell_of(const Vec3& place) const {
    const Vec3 t = (place - low_) / edge_;
    return {static_cast<int>(t.x), static_cast<int>(t.y), static_cast<int>(t.z)};
  }

  std::span<const std::uint32_t> candidates(const Vec3& place) const {
    if (points_.empty() || min_each(max_each(place, low_), high_) != place) return {};
    const std::size_t cell = starts_.index(folded(cell_of(place)));
    return {members_.data() + starts_.values[cell], members_.data() + starts_.values[cell + 1]};
  }

  std::vector<Vec3> points_;
  double reach_;
  double edge_;
  Vec3 low_;  ///< The corners of the box outside which nothing is within reach.
  Vec3 high_;
  Grid<std::uint32_t> starts_;  ///< Of each cell's list, and one more for the end of the last.
  std::vector<std::uint32_t> members_;
};

}  // namespace sixdock::detail
