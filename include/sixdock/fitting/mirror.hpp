// The other hand of a map.
#pragma once

#include <algorithm>

#include "sixdock/map.hpp"

namespace sixdock {

/// The map mirrored in z, within its own box.
inline Map flipped(Map map) {
  Grid<float>& grid = map.grid;
  const std::size_t section = grid.index({0, 0, 1});
  for (int z = 0; z < grid.shape.z / 2; ++z) {
    float* const first = &grid[{0, 0, z}];
    std::swap_ranges(first, first + section, &grid[{0, 0, grid.shape.z - 1 - z}]);
  }
  return map;
}

namespace detail {

/// What flipped() does to space, for a map with these corner voxels. Its matrix is no rotation.
inline Motion mirror_between(const Vec3& first, const Vec3& last) {
  return {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {0, 0, first.z + last.z}};
}

inline Map mirrored(const Map& map, const Motion& mirror) {
  Map image = flipped(map);
  image.lattice.origin = mirror(map.lattice.position({0, 0, map.grid.shape.z - 1}));
  return image;
}

}  // namespace detail
}  // namespace sixdock
