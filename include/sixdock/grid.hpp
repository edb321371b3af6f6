// Values on a box of lattice points.
#pragma once

#include <cstddef>
#include <vector>

#include "sixdock/geometry.hpp"
#include "sixdock/interruption.hpp"

namespace sixdock {

constexpr std::size_t volume(const Int3& shape) {
  return static_cast<std::size_t>(shape.x) * shape.y * shape.z;
}

/// Values at the points 0 <= t < shape. x varies fastest, as in an MRC file.
template <class T>
struct Grid {
  Int3 shape;
  std::vector<T> values;

  Grid() = default;
  explicit Grid(const Int3& shape) : shape(shape), values(volume(shape)) {}

  bool contains(const Int3& t) const {
    return t.x >= 0 && t.y >= 0 && t.z >= 0 && t.x < shape.x && t.y < shape.y && t.z < shape.z;
  }
  std::size_t index(const Int3& t) const {
    return (static_cast<std::size_t>(t.z) * shape.y + t.y) * shape.x + t.x;
  }
  Int3 point(std::size_t index) const {
    const std::size_t row = index / shape.x;
    return {static_cast<int>(index % shape.x), static_cast<int>(row % shape.y),
            static_cast<int>(row / shape.y)};
  }
  T& operator[](const Int3& t) { return values[index(t)]; }
  const T& operator[](const Int3& t) const { return values[index(t)]; }
  bool operator==(const Grid&) const = default;
};

/// Where a grid lies in space.
struct Lattice {
  Vec3 origin;         ///< Å
  double spacing = 1;  ///< Å

  constexpr Vec3 position(const Int3& t) const { return origin + to_vec3(t) * spacing; }
};

namespace detail {

/// A function on the whole lattice that is zero outside the box from `low` to `high()`.
template <class T>
struct Patch {
  Int3 low;
  Grid<T> grid;

  Int3 high() const { return low + grid.shape - Int3{1, 1, 1}; }
  T at(const Int3& u) const { return grid.contains(u - low) ? grid[u - low] : T{}; }
};

/// Calls visit(t) for low <= t <= high, in storage order.
template <class Visit>
void for_each_point(const Int3& low, const Int3& high, Visit&& visit) {
  const bool is_large = high.x - low.x > 32 && high.y - low.y > 32;  // Small boxes are inner loops.
  for (int z = low.z; z <= high.z; ++z) {
    if (is_large) allow_interruption();
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) visit(Int3{x, y, z});
    }
  }
}

template <class Visit>
void for_each_point(const Int3& shape, Visit&& visit) {
  for_each_point(Int3{}, shape - Int3{1, 1, 1}, visit);
}

constexpr int wrap(int i, int period) {
  const int rest = i % period;
  return rest < 0 ? rest + period : rest;
}

constexpr Int3 wrap(const Int3& t, const Int3& shape) {
  return {wrap(t.x, shape.x), wrap(t.y, shape.y), wrap(t.z, shape.z)};
}

/// The least length from n up that has no prime factor above `largest_prime`.
constexpr int next_smooth(int n, int largest_prime) {
  for (n = std::max(n, 1);; ++n) {
    int rest = n;
    for (int factor = 2; factor <= largest_prime; ++factor) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return n;
  }
}

}  // namespace detail
}  // namespace sixdock
