// Occupancy: how its tally is merged and stored.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "interaction/counting/sums.hpp"
#include "sixdock/interaction/problem.hpp"

namespace sixdock::analysis {

/// A grid for each level from the cutoff up. It is empty if no complex has that level.
using OccupancyTally = std::vector<Grid<std::uint64_t>>;

inline void merge_occupancy(OccupancyTally& into, const OccupancyTally& other) {
  for (std::size_t j = 0; j < into.size(); ++j) {
    into[j].shape = max_each(into[j].shape, other[j].shape);
    add_sums(into[j].values, other[j].values);
  }
}

inline void put_occupancy(NumberWriter& out, const OccupancyTally& tally) {
  out.put(tally.size());
  for (const Grid<std::uint64_t>& grid : tally) {
    out.put(grid.values.empty() ? 0 : 1);
    if (!grid.values.empty()) out.put_array(grid.values);
  }
}

inline void read_occupancy(NumberReader& in, const InteractionProblem& problem,
                           OccupancyTally& tally) {
  in.expect(tally.size(), "the levels of occupancy");
  for (Grid<std::uint64_t>& grid : tally) {
    if (in.at_most(1, "the occupancy") == 0) continue;
    grid = Grid<std::uint64_t>(problem.shape);
    in.fill_array(grid.values, std::numeric_limits<std::uint64_t>::max(), "the occupancy");
  }
}

}  // namespace sixdock::analysis
