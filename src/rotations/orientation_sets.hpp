// The construction of Karney's orientation sets (J. Mol. Graph. Model. 25:595, 2007). Stored
// results hold rotation numbers, so the order in which rotations are made here must not change.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <vector>

#include "rotations/voronoi.hpp"
#include "sixdock/grid.hpp"

namespace sixdock::detail {

/// A set that is the cube's rotations after base rotations on a body-centred cubic lattice.
struct CubeSetRecipe {
  double angle = 0;  ///< The covering radius in degrees.
  double delta = 0;  ///< The lattice's step.
  double sigma = 0;  ///< How much the step grows away from the identity.

  double coordinate(int k) const {
    return sigma > 0 ? std::sinh(sigma * k * delta / 2) / sigma : k * delta / 2;
  }
  Vec3 point(const Int3& k) const { return {coordinate(k.x), coordinate(k.y), coordinate(k.z)}; }
  Quaternion base(const Int3& k) const { return normalised({1, point(k)}); }
  /// No rotation farther than this on the 3-sphere has a cell that touches a given one's.
  double reach() const { return 1.01 * angle * std::numbers::pi / 180; }
};

inline constexpr std::array<CubeSetRecipe, 21> cube_set_recipes{{
    {62.80, 0.70000},  {36.47, 0.26091, 7.00}, {20.83, 0.33582},      {16.29, 0.25970},
    {12.29, 0.19415},  {9.72, 0.15167, 1.86},  {8.17, 0.12599, 1.86}, {7.40, 0.11607},
    {6.60, 0.10330},   {6.48, 0.09999},        {5.75, 0.08993},       {5.27, 0.08249},
    {4.71, 0.07359},   {4.37, 0.06836},        {4.00, 0.06248},       {3.74, 0.05837},
    {3.53, 0.05514},   {3.26, 0.05094},        {2.903, 0.045354},     {2.497, 0.039000},
    {2.024, 0.031601},
}};

/// The lattice points in the truncated cube that is nearer to the identity than to the cube's
/// other rotations.
inline std::vector<Int3> base_points(const CubeSetRecipe& recipe) {
  int last = 0;
  while (recipe.coordinate(last + 1) < std::numbers::sqrt2 - 1) ++last;
  std::vector<Int3> points;
  for_each_point(Int3{-last, -last, -last}, Int3{last, last, last}, [&](const Int3& k) {
    if ((k.x - k.y) % 2 != 0 || (k.x - k.z) % 2 != 0) return;
    const Vec3 p = recipe.point(k);
    if (std::abs(p.x) + std::abs(p.y) + std::abs(p.z) < 1) points.push_back(k);
  });
  return points;
}

/// Of q and -q, whether this is the one whose first component other than 0 is positive.
inline bool leads(const Quaternion& q) {
  for (const double component : {q.w, q.v.x, q.v.y, q.v.z}) {
    if (std::abs(component) > 1e-9) return component > 0;
  }
  return false;
}

/// The cube's rotations, each with both signs: 1, 2 or 4 components are equal in size.
inline std::vector<Quaternion> cube_quaternions() {
  std::vector<Quaternion> all;
  for (int w = -1; w <= 1; ++w) {
    for_each_point(Int3{-1, -1, -1}, Int3{1, 1, 1}, [&](const Int3& v) {
      const int used = w * w + dot(v, v);
      if (used != 0 && used != 3) all.push_back(normalised({1.0 * w, to_vec3(v)}));
    });
  }
  return all;
}

/// The set's rotations within reach of the bases that have 0 <= x <= y <= z, and some more.
inline std::vector<Quaternion> near_sorted_bases(const CubeSetRecipe& recipe,
                                                 const std::vector<Int3>& points) {
  const double reach = recipe.reach();
  const double least_w = std::cos(0.55 + reach);  // No base is over 0.55 from the identity.
  const double slack = std::numbers::sqrt2 * reach;
  const std::vector<Quaternion> cube = cube_quaternions();
  std::vector<Quaternion> near;
  for (const Int3& k : points) {
    const Quaternion base = recipe.base(k);
    for (const Quaternion& turn : cube) {
      const Quaternion q = turn * base;
      const auto [x, y, z] = q.v;
      if (q.w >= least_w && x >= -reach && y >= x - slack && z >= y - slack) near.push_back(q);
    }
  }
  return near;
}

/// One for each base. Those that differ only in their coordinates' signs and order are congruent.
inline std::vector<VoronoiCell> base_cells(const CubeSetRecipe& recipe,
                                           const std::vector<Int3>& points) {
  const std::vector<Quaternion> near = near_sorted_bases(recipe, points);
  std::map<std::array<int, 3>, VoronoiCell> known;
  std::vector<VoronoiCell> cells;
  for (const Int3& point : points) {
    std::array<int, 3> k{std::abs(point.x), std::abs(point.y), std::abs(point.z)};
    std::sort(k.begin(), k.end());
    if (!known.contains(k)) {
      known[k] = voronoi_cell(recipe.base({k[0], k[1], k[2]}), near, recipe.reach());
    }
    cells.push_back(known[k]);
  }
  return cells;
}

/// All 120, with the identity first.
inline std::vector<Quaternion> vertices_of_600_cell() {
  using std::numbers::phi;
  std::vector<Quaternion> all{Quaternion{}};
  for (const Quaternion& q : cube_quaternions()) {
    const double largest = std::max({std::abs(q.w), std::abs(q.v.x), std::abs(q.v.y)});
    const bool two_components = largest > 0.6 && largest < 0.8;
    if (!two_components && q.w != 1) all.push_back(q);
  }
  std::array<int, 4> order{0, 1, 2, 3};
  do {
    int swaps = 0;
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < i; ++j) swaps += order[j] > order[i] ? 1 : 0;
    }
    if (swaps % 2 != 0) continue;
    for_each_point(Int3{2, 2, 2}, [&](const Int3& minus) {
      const Vec3 half = Vec3{0.5, 0.5, 0.5} - to_vec3(minus);
      const std::array<double, 4> c{half.x * phi, half.y, 0, half.z / phi};
      all.push_back({c[order[0]], {c[order[1]], c[order[2]], c[order[3]]}});
    });
  } while (std::next_permutation(order.begin(), order.end()));
  return all;
}

/// All 600. A tetrahedron is four vertices of which each two are 36 degrees apart.
inline std::vector<Quaternion> centres_of_600_cell(const std::vector<Quaternion>& vertices) {
  const auto joined = [&](std::size_t a, std::size_t b) {
    return cosine(vertices[a], vertices[b]) > 0.8;
  };
  std::vector<Quaternion> all;
  for (std::size_t a = 0; a < vertices.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (std::size_t c = 0; c < b && joined(a, b); ++c) {
        for (std::size_t d = 0; d < c && joined(a, c) && joined(b, c); ++d) {
          if (!joined(a, d) || !joined(b, d) || !joined(c, d)) continue;
          all.push_back(
              normalised({vertices[a].w + vertices[b].w + vertices[c].w + vertices[d].w,
                          vertices[a].v + vertices[b].v + vertices[c].v + vertices[d].v}));
        }
      }
    }
  }
  return all;
}

}  // namespace sixdock::detail
