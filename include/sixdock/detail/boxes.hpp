// Boxes of voxels and of atoms.
#pragma once

#include <cstddef>
#include <utility>

#include "sixdock/detail/spheres.hpp"
#include "sixdock/map.hpp"

namespace sixdock::detail {

/// Rounds towards zero.
constexpr Int3 to_int3(const Vec3& v) {
  return {static_cast<int>(v.x), static_cast<int>(v.y), static_cast<int>(v.z)};
}

template <class T>
std::ptrdiff_t stride_of(const Grid<T>& grid, int axis) {
  Int3 unit;
  unit[axis] = 1;
  return static_cast<std::ptrdiff_t>(grid.index(unit));
}

inline Bounds all_of(const Int3& shape) {
  return {{}, shape - Int3{1, 1, 1}};
}

inline Bounds widened(const Bounds& bounds, int margin, const Bounds& limits) {
  const Int3 step{margin, margin, margin};
  return {max_each(bounds.low - step, limits.low), min_each(bounds.high + step, limits.high)};
}

inline Map part_of(const Map& map, const Bounds& bounds) {
  return {cropped(map.grid, bounds),
          {map.lattice.position(bounds.low), map.lattice.spacing},
          map.is_placed_by_index};
}

/// The least and the greatest of each coordinate.
inline std::pair<Vec3, Vec3> extent(const Structure& structure) {
  Vec3 low = structure.atoms.front().position;
  Vec3 high = low;
  for (const Atom& atom : structure.atoms) {
    low = min_each(low, atom.position);
    high = max_each(high, atom.position);
  }
  return {low, high};
}

}  // namespace sixdock::detail
