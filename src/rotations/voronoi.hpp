// The Voronoi cell of one rotation among others. With that rotation moved to the identity, and in
// the chart x = (x, y, z) / w, the cell is a convex polyhedron round the origin.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "sixdock/detail/quaternion.hpp"

namespace sixdock::detail {

struct VoronoiCell {
  double share = 0;   ///< Of all rotation space.
  double radius = 0;  ///< The angle to its farthest rotation, in degrees.
};

namespace voronoi {

using Polygon = std::vector<Vec3>;

/// The cell lies where dot(normal, x) <= distance.
struct Wall {
  Vec3 normal;
  double distance = 0;

  double height(const Vec3& x) const { return dot(normal, x) - distance; }
};

/// Halfway to each of the others that is within `reach`, the nearest first.
inline std::vector<Wall> walls(const Quaternion& centre, const std::vector<Quaternion>& others,
                               double reach) {
  const double least_cosine = std::cos(reach);
  std::vector<Wall> all;
  for (const Quaternion& other : others) {
    if (std::abs(cosine(centre, other)) < least_cosine) continue;
    const Quaternion n = inverse(centre) * other;
    const double sine = length(n.v);
    if (sine < 1e-9) continue;  // The centre itself.
    all.push_back({n.v / std::copysign(sine, n.w), sine / (1 + std::abs(n.w))});
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Wall& a, const Wall& b) { return a.distance < b.distance; });
  return all;
}

inline Polygon clipped(const Polygon& polygon, const Wall& wall) {
  Polygon kept;
  kept.reserve(polygon.size() + 1);
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3& a = polygon[i];
    const Vec3& b = polygon[(i + 1) % polygon.size()];
    const double above_a = wall.height(a);
    const double above_b = wall.height(b);
    if (above_a <= 0) kept.push_back(a);
    if ((above_a <= 0) != (above_b <= 0)) {
      kept.push_back(a + (b - a) * (above_a / (above_a - above_b)));
    }
  }
  return kept;
}

/// What the other walls leave of a square, larger than any cell, that lies in this one.
inline Polygon face(const Wall& wall, const std::vector<Wall>& all) {
  const Vec3 foot = wall.normal * wall.distance;
  const Vec3 a = cross(wall.normal, std::abs(wall.normal.x) < 0.5 ? Vec3{4, 0, 0} : Vec3{0, 4, 0});
  const Vec3 b = cross(wall.normal, a);
  Polygon polygon{foot + a, foot + b, foot - a, foot - b};
  for (const Wall& other : all) {
    if (&other != &wall && !polygon.empty()) polygon = clipped(polygon, other);
  }
  return polygon;
}

/// Of the cone from the origin over a triangle, with the volume element d^3x / (1 + |x|^2)^2.
inline double cone_volume(const Vec3& a, const Vec3& b, const Vec3& c) {
  struct Node {
    double at, weight;
  };
  constexpr std::array<Node, 5> gauss_rule{{{0.046910077030668, 0.118463442528095},
                                            {0.230765344947158, 0.239314335249683},
                                            {0.5, 0.284444444444444},
                                            {0.769234655052842, 0.239314335249683},
                                            {0.953089922969332, 0.118463442528095}}};
  double sum = 0;
  for (const Node& out : gauss_rule) {
    for (const Node& across : gauss_rule) {
      const double r = length(a + (b - a + (c - b) * across.at) * out.at);
      const double along_ray = (std::atan(r) - r / (1 + r * r)) / 2;
      sum += out.weight * across.weight * out.at * along_ray / (r * r * r);
    }
  }
  return sum * std::abs(dot(a, cross(b, c)));
}

}  // namespace voronoi

/// Looks at the others within `reach` radians on the 3-sphere. The cell is exact if its radius
/// comes out no larger than that, and else too large.
inline VoronoiCell voronoi_cell(const Quaternion& centre, const std::vector<Quaternion>& others,
                                double reach) {
  using std::numbers::pi;
  const auto walls = voronoi::walls(centre, others, reach);
  double cell_volume = 0;
  double farthest = 0;
  for (const voronoi::Wall& wall : walls) {
    const voronoi::Polygon face = voronoi::face(wall, walls);
    for (const Vec3& corner : face) farthest = std::max(farthest, length(corner));
    for (std::size_t i = 2; i < face.size(); ++i) {
      cell_volume += voronoi::cone_volume(face[0], face[i - 1], face[i]);
    }
  }
  return {cell_volume / (pi * pi), 2 * std::atan(farthest) * 180 / pi};
}

}  // namespace sixdock::detail
