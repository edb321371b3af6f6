// Sets of voxels.
#pragma once

#include <cstdint>

#include "fit/pose.hpp"

namespace sixdock::fitting {

using Mask = Grid<std::uint8_t>;  ///< 1 for the voxels of the set.

/// The value of the nearest voxel, and 0 outside the grid.
template <class T>
T nearest_value(const Grid<T>& grid, const Lattice& lattice, const Vec3& point) {
  Int3 t;
  for (int a = 0; a < 3; ++a) {
    const double place = (point[a] - lattice.origin[a]) / lattice.spacing + 0.5;
    if (!(place >= 0 && place < grid.shape[a])) return {};
    t[a] = static_cast<int>(place);
  }
  return grid[t];
}

/// With all voxels within `radius` voxels of one of the set.
Mask dilated(Mask set, double radius);

}  // namespace sixdock::fitting
