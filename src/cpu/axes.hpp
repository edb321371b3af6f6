// Which of the map's axes becomes which axis of the transforms.
#pragma once

#include <algorithm>
#include <limits>
#include <tuple>
#include <vector>

#include "cpu/fft/box.hpp"
#include "sixdock/rotation_set.hpp"

namespace sixdock::cpu {

/// Whether the four rotations that are a quarter turn about x from a group of four take their
/// spectrum from it. That needs two more volumes, which a very large box can less afford than time.
inline bool shares_quarter_turn(const RotationSet& rotations, const Int3& shape) {
  constexpr std::size_t most_voxels = std::size_t{256} * 256 * 256;
  return rotations.orbit_size > 1 && shape.y == shape.z && volume(shape) <= most_voxels;
}

/// About how many cycles one correlation takes. `rows` counts, for each z, the rows along x that
/// hold a candidate. A group of rotations takes `forwards` forward transforms for each correlation.
inline double correlation_cost(const RotationSet& rotations, const Int3& shape,
                               const std::vector<int>& rows, double forwards, int lanes) {
  constexpr double memory_and_product = 10;
  constexpr double transposing = 5;
  const double x = line_cost(shape.x, lanes) + transposing;
  const double y = line_cost(shape.y, lanes);
  const double z = line_cost(shape.z, lanes);
  const double slab = static_cast<double>(blocks_of(shape.x, lanes)) * shape.y;
  // A template spans about half an axis.
  const double forward = rotations.orbit_size == 1               ? 1
                         : shares_quarter_turn(rotations, shape) ? forwards / 2
                                                                 : forwards;
  double cost = slab * shape.z * (z + memory_and_product + forward * (z + y / 2 + x / 4));
  for (const int count : rows) {
    if (count > 0) cost += slab * y + blocks_of(count, lanes) * shape.x * x;
  }
  return cost;
}

/// The cheapest order. The axes differ: x is padded to whole vectors, and only z is not pruned.
inline detail::AxisMap cheapest_axes(const RotationSet& rotations, const Grid<float>& grid,
                                     const std::vector<std::uint32_t>& candidates, double forwards,
                                     int lanes) {
  const Int3& shape = grid.shape;
  // The candidates' shadows along each axis.
  Triple<Grid<std::uint8_t>> shadows{Grid<std::uint8_t>({1, shape.y, shape.z}),
                                     Grid<std::uint8_t>({shape.x, 1, shape.z}),
                                     Grid<std::uint8_t>({shape.x, shape.y, 1})};
  for (const std::uint32_t index : candidates) {
    const Int3 t = grid.point(index);
    shadows.x[{0, t.y, t.z}] = shadows.y[{t.x, 0, t.z}] = shadows.z[{t.x, t.y, 0}] = 1;
  }
  detail::AxisMap best;
  double least = std::numeric_limits<double>::infinity();
  for (int g = 0; g < 24; g += 4) {
    const detail::AxisMap axes{detail::cube_rotations[g].axis};
    const Grid<std::uint8_t>& shadow = shadows[axes.axis.x];
    std::vector<int> rows(axes(shape).z);
    detail::for_each_point(shadow.shape, [&](const Int3& t) { rows[axes(t).z] += shadow[t]; });
    const double cost = correlation_cost(rotations, axes(shape), rows, forwards, lanes);
    if (cost < least) std::tie(best, least) = std::pair{axes, cost};
  }
  return best;
}

}  // namespace sixdock::cpu
