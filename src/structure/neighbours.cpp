#include "structure/neighbours.hpp"

#include <numeric>
#include <utility>

namespace sixdock::detail {

NeighbourSearch::NeighbourSearch(std::vector<Vec3> points, double reach)
    : points_(std::move(points)), reach_(reach), edge_(std::max(reach, 4.0)) {
  if (points_.empty()) return;
  const Vec3 rim{reach, reach, reach};
  low_ = high_ = points_.front();
  for (const Vec3& point : points_) {
    low_ = min_each(low_, point - rim);
    high_ = max_each(high_, point + rim);
  }
  starts_ = Grid<std::uint32_t>(min_each(cell_of(high_) + Int3{1, 1, 1}, {period, period, period}));
  starts_.values.push_back(0);
  const auto for_each_entry = [&](const auto& visit) {
    for (std::uint32_t i = 0; i < points_.size(); ++i) {
      for_each_point(cell_of(points_[i] - rim), cell_of(points_[i] + rim),
                     [&](const Int3& cell) { visit(starts_[folded(cell)], i); });
    }
  };
  // The counts add up to each list's end, and filling a list moves that back to its start.
  for_each_entry([](std::uint32_t& count, std::uint32_t) { ++count; });
  std::partial_sum(starts_.values.begin(), starts_.values.end(), starts_.values.begin());
  members_.resize(starts_.values.back());
  for_each_entry([&](std::uint32_t& end, std::uint32_t i) { members_[--end] = i; });
}

}  // namespace sixdock::detail
