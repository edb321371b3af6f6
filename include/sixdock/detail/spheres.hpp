// Atoms as spheres on a lattice.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "sixdock/grid.hpp"
#include "sixdock/structure.hpp"

namespace sixdock::detail {

/// In lattice steps.
struct Sphere {
  Vec3 centre;
  double radius = 0;
};

/// The lattice points from `low` to `high`, both included.
struct Bounds {
  Int3 low;
  Int3 high{-1, -1, -1};

  Int3 shape() const { return max_each(high - low + Int3{1, 1, 1}, Int3{}); }
};

inline Bounds joined(const Bounds& a, const Bounds& b) {
  return {min_each(a.low, b.low), max_each(a.high, b.high)};
}

inline constexpr Bounds whole_lattice{{-(1 << 29), -(1 << 29), -(1 << 29)},
                                      {1 << 29, 1 << 29, 1 << 29}};

/// A sphere of radius(atom) Å round each atom.
template <class Radius>
std::vector<Sphere> spheres(const Structure& structure, const Lattice& lattice, Radius radius) {
  constexpr double on_the_surface = 1e-9;  // Such a point is inside, however the division rounds.
  std::vector<Sphere> all;
  all.reserve(structure.atoms.size());
  for (const Atom& atom : structure.atoms) {
    all.push_back({(atom.position - lattice.origin) / lattice.spacing,
                   radius(atom) / lattice.spacing + on_the_surface});
  }
  return all;
}

inline std::vector<Sphere> van_der_waals_spheres(const Structure& structure, const Lattice& lattice,
                                                 double extra = 0) {
  return spheres(structure, lattice, [extra](const Atom& atom) {
    return van_der_waals_radius(atom.atomic_number) + extra;
  });
}

/// In Å.
inline double farthest_atom(const Structure& structure, const Vec3& from) {
  double farthest = 0;
  for (const Atom& atom : structure.atoms) {
    farthest = std::max(farthest, length(atom.position - from));
  }
  return farthest;
}

// These two take a bound first, so that no number is too large for an int. They round by
// truncation, which the oldest x86-64 does far more quickly than ceil and floor.
inline int first_from(double x, int low, int high) {
  x = std::clamp<double>(x, low, high + 1);
  const int whole = static_cast<int>(x);
  return whole + static_cast<int>(whole < x);
}

inline int last_up_to(double x, int low, int high) {
  x = std::clamp<double>(x, low - 1, high);
  const int whole = static_cast<int>(x);
  return whole - static_cast<int>(whole > x);
}

inline Bounds bounds_of(const Sphere& sphere, const Bounds& limits) {
  Bounds bounds;
  for (int a = 0; a < 3; ++a) {
    bounds.low[a] = first_from(sphere.centre[a] - sphere.radius, limits.low[a], limits.high[a]);
    bounds.high[a] = last_up_to(sphere.centre[a] + sphere.radius, limits.low[a], limits.high[a]);
  }
  return bounds;
}

/// Calls visit(first, count) for each run along x of the sphere's points within the limits.
template <class Visit>
void for_each_run(const Sphere& sphere, const Bounds& limits, Visit&& visit) {
  allow_interruption();
  const auto [low, high] = bounds_of(sphere, limits);
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      const double dy = y - sphere.centre.y;
      const double dz = z - sphere.centre.z;
      const double left = sphere.radius * sphere.radius - dy * dy - dz * dz;
      if (left < 0) continue;
      const double half = std::sqrt(left);
      const int first = first_from(sphere.centre.x - half, low.x, high.x);
      const int last = last_up_to(sphere.centre.x + half, low.x, high.x);
      if (first <= last) visit(Int3{first, y, z}, last - first + 1);
    }
  }
}

/// The least box that holds the points whose value is kept. It is empty if there are none.
template <class T, class Keep>
Bounds bounds_where(const Grid<T>& grid, Keep keep) {
  Bounds bounds{grid.shape};
  for (int z = 0; z < grid.shape.z; ++z) {
    allow_interruption();
    for (int y = 0; y < grid.shape.y; ++y) {
      // Of each row, only the first and the last that are kept matter.
      const T* const row = grid.values.data() + grid.index({0, y, z});
      const auto first = static_cast<int>(std::find_if(row, row + grid.shape.x, keep) - row);
      if (first == grid.shape.x) continue;
      int last = grid.shape.x - 1;
      while (!keep(row[last])) --last;
      bounds = joined(bounds, {{first, y, z}, {last, y, z}});
    }
  }
  return bounds.high.x < 0 ? Bounds{} : bounds;
}

/// The bounds must lie within the grid.
template <class T>
Grid<T> cropped(const Grid<T>& grid, const Bounds& bounds) {
  Grid<T> part(bounds.shape());
  if (part.values.empty()) return part;
  for_each_point({1, part.shape.y, part.shape.z}, [&](const Int3& t) {
    std::copy_n(&grid[t + bounds.low], part.shape.x, &part[t]);
  });
  return part;
}

/// Ones at the points, within the limits, that are in some sphere. The box is tight.
inline Patch<std::uint8_t> union_of(const std::vector<Sphere>& spheres,
                                    const Bounds& limits = whole_lattice) {
  Bounds loose{limits.high, limits.low};
  for (const Sphere& sphere : spheres) {
    const Bounds bounds = bounds_of(sphere, limits);
    loose = {min_each(loose.low, bounds.low), max_each(loose.high, bounds.high)};
  }
  // Each run adds 1 where it starts and takes it away past its end, so that none costs a branch.
  const Int3 shape = loose.shape();
  Grid<std::uint16_t> steps(shape + Int3{1, 0, 0});
  for (const Sphere& sphere : spheres) {
    if (sphere.radius > 16 || (&sphere - spheres.data()) % 64 == 0) allow_interruption();
    const auto [low, high] = bounds_of(sphere, limits);
    if (low.x > high.x) continue;
    const double before = sphere.centre.x - (low.x - 1);
    const double after = high.x + 1 - sphere.centre.x;
    const double width = high.x - low.x + 1;
    for (int z = low.z; z <= high.z; ++z) {
      const double dz = z - sphere.centre.z;
      const double in_section = sphere.radius * sphere.radius - dz * dz;
      for (int y = low.y; y <= high.y; ++y) {
        const double left = in_section - (y - sphere.centre.y) * (y - sphere.centre.y);
        const double half = std::sqrt(std::abs(left));
        const int start =
            static_cast<int>(width) - static_cast<int>(std::clamp(after + half, 0.0, width));
        const int end = static_cast<int>(std::clamp(before + half, 0.0, width));
        const auto count = static_cast<std::uint16_t>(left >= 0 && start < end);
        std::uint16_t* const row = &steps[Int3{low.x, y, z} - loose.low];
        row[start] += count;
        row[end] -= count;
      }
    }
  }
  Grid<std::uint8_t> grid(shape);
  for_each_point({std::min(shape.x, 1), shape.y, shape.z}, [&](const Int3& t) {
    const std::uint16_t* const from = &steps[t];
    std::uint8_t* const to = &grid[t];
    std::uint16_t depth = 0;
    for (int x = 0; x < shape.x; ++x) to[x] = (depth += from[x]) != 0 ? 1 : 0;
  });
  const Bounds tight = bounds_where(grid, [](std::uint8_t value) { return value != 0; });
  if (tight.high.x < 0) return {};
  return {loose.low + tight.low, cropped(grid, tight)};
}

inline std::size_t point_count(const Patch<std::uint8_t>& body) {
  return std::count(body.grid.values.begin(), body.grid.values.end(), 1);
}

}  // namespace sixdock::detail
