// The candidate voxels, arranged so that whole vectors of them can be scored.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "cpu/fft/box.hpp"
#include "sixdock/detail/cube.hpp"

namespace sixdock::cpu {

/// Up to `lanes` rows of one slab that hold candidates. No other row is transformed.
struct RowGroup {
  struct Member {
    std::uint32_t candidate;
    std::int32_t offset;  ///< Into a line: its real part.
  };

  std::array<int, most_lanes> ys{};
  std::vector<Offset> offsets;  ///< Into a line: the x at which any of the rows has a candidate.
  std::vector<float> xs;        ///< The same, as numbers.
  Offset scores = 0;            ///< Where its best scores start: an element for each offset.
  std::vector<Member> members;
  int number = 0;  ///< Among those of all slabs.
};

struct CandidateSlab {
  int z = 0;
  std::vector<RowGroup> groups;
};

struct CandidateLayout {
  std::vector<CandidateSlab> slabs;  ///< Only those that hold candidates.
  std::vector<Offset> places;        ///< Of each candidate among the best scores.
  Offset size = 0;                   ///< Of the best scores.
  int group_count = 0;

  /// `axes` takes the map's voxels to the box's.
  CandidateLayout(const Grid<float>& grid, const std::vector<std::uint32_t>& candidates,
                  const detail::AxisMap& axes, const Box& box)
      : places(candidates.size()) {
    const auto voxel = [&](std::size_t i) { return axes(grid.point(candidates[i])); };
    std::vector<std::vector<std::uint32_t>> by_z(box.shape.z);
    for (std::uint32_t i = 0; i < places.size(); ++i) by_z[voxel(i).z].push_back(i);
    std::vector<std::vector<InRow>> rows(box.shape.y);
    for (int z = 0; z < box.shape.z; ++z) {
      if (by_z[z].empty()) continue;
      for (std::vector<InRow>& row : rows) row.clear();
      for (const std::uint32_t i : by_z[z]) {
        const Int3 t = voxel(i);
        rows[t.y].push_back({i, t.x});
      }
      add_slab(box, z, rows);
    }
  }

 private:
  struct InRow {
    std::uint32_t candidate;
    int x;
  };

  void add_slab(const Box& box, int z, const std::vector<std::vector<InRow>>& rows) {
    slabs.push_back({z});
    for (int y = 0; y < box.shape.y;) {
      RowGroup group;
      group.ys.fill(box.shape.y);
      for (int lane = 0; lane < box.lanes && y < box.shape.y; ++y) {
        for (const auto& [candidate, x] : rows[y]) {
          group.members.push_back({candidate, x * 2 * box.lanes + lane});
        }
        if (!rows[y].empty()) group.ys[lane++] = y;
      }
      if (group.members.empty()) return;
      place_scores(box, group);
      slabs.back().groups.push_back(std::move(group));
    }
  }

  void place_scores(const Box& box, RowGroup& group) {
    group.number = group_count++;
    group.scores = size;
    const int element = 2 * box.lanes;
    std::vector<Offset> starts(box.shape.x, -1);
    for (const auto& member : group.members) starts[member.offset / element] = 0;
    for (int x = 0; x < box.shape.x; ++x) {
      if (starts[x] < 0) continue;
      group.offsets.push_back(x * box.element);
      group.xs.push_back(static_cast<float>(x));
      starts[x] = std::exchange(size, size + box.element);
    }
    for (const auto& [candidate, offset] : group.members) {
      places[candidate] = starts[offset / element] + offset % element;
    }
  }
};

}  // namespace sixdock::cpu
