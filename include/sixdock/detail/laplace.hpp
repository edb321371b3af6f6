// The Laplace filter.
#pragma once

#include <algorithm>
#include <array>

#include "sixdock/grid.hpp"

namespace sixdock::detail {

/// The sum of the 6 neighbours less 6 times the point, in a periodic box.
template <class T>
Grid<T> laplacian(const Grid<T>& grid) {
  Grid<T> filtered(grid.shape);
  const int length = grid.shape.x;
  for_each_point({std::min(length, 1), grid.shape.y, grid.shape.z}, [&](const Int3& t) {
    const auto row = [&](const Int3& step) { return &grid[wrap(t + step, grid.shape)]; };
    const T* const here = &grid[t];
    const std::array beside{row({0, -1, 0}), row({0, 1, 0}), row({0, 0, -1}), row({0, 0, 1})};
    T* const to = &filtered[t];
    for (int x = 0; x < length; ++x) {
      const double along =
          double{here[x == 0 ? length - 1 : x - 1]} + here[x + 1 == length ? 0 : x + 1];
      to[x] = static_cast<T>(along + beside[0][x] + beside[1][x] + beside[2][x] + beside[3][x] -
                             6.0 * here[x]);
    }
  });
  return filtered;
}

}  // namespace sixdock::detail
