// Sets of voxels.
#pragma once

#include <cstdint>

#include "fit/pose.hpp"
#include "sixdock/detail/spheres.hpp"

namespace sixdock::fitting {

using Mask = Grid<std::uint8_t>;  ///< 1 for the voxels of the set.

/// Along one axis. It is -1 outside the grid.
inline int nearest_index(const Int3& shape, const Lattice& lattice, int axis, double coordinate) {
  const double place = (coordinate - lattice.origin[axis]) / lattice.spacing + 0.5;
  return place >= 0 && place < shape[axis] ? static_cast<int>(place) : -1;
}

/// The value of the nearest voxel, and 0 outside the grid.
template <class T>
T nearest_value(const Grid<T>& grid, const Lattice& lattice, const Vec3& point) {
  Int3 t;
  for (int a = 0; a < 3; ++a) {
    t[a] = nearest_index(grid.shape, lattice, a, point[a]);
    if (t[a] < 0) return {};
  }
  return grid[t];
}

/// Likewise, for each voxel of another grid.
template <class To, class From>
Grid<To> nearest_values(const Grid<From>& grid, const Lattice& lattice, const Int3& shape,
                        const Lattice& other) {
  Triple<std::vector<int>> nearest;
  Bounds inside{shape};
  for (int a = 0; a < 3; ++a) {
    for (int i = 0; i < shape[a]; ++i) {
      const double coordinate = other.origin[a] + i * other.spacing;
      nearest[a].push_back(nearest_index(grid.shape, lattice, a, coordinate));
      if (nearest[a].back() < 0) continue;
      inside.low[a] = std::min(inside.low[a], i);
      inside.high[a] = i;
    }
  }
  Grid<To> made(shape);
  for_each_point({0, inside.low.y, inside.low.z}, {0, inside.high.y, inside.high.z},
                 [&](const Int3& t) {
                   const From* const from = &grid[{0, nearest.y[t.y], nearest.z[t.z]}];
                   To* const to = &made[t];
                   for (int x = inside.low.x; x <= inside.high.x; ++x) to[x] = from[nearest.x[x]];
                 });
  return made;
}

/// With all voxels within `radius` voxels of one of the set.
Mask dilated(Mask set, double radius);

}  // namespace sixdock::fitting
