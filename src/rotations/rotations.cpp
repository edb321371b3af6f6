#include "sixdock/rotations.hpp"

#include <cmath>
#include <cstdint>
#include <string>
#include <utility>

#include "rotations/orientation_sets.hpp"
#include "sixdock/detail/validate.hpp"

namespace sixdock {
namespace detail {
namespace {

// The covering radii of the sets that lack the cube's symmetry.
constexpr double identity_angle = 360;
constexpr double vertices_angle = 44.48;
constexpr double vertices_and_centres_angle = 27.78;

/// That of the nearest set, and of the coarser on a tie.
double nearest_set_angle(double angle) {
  double best = identity_angle;
  const auto consider = [&](double other) {
    const double gain = std::abs(best - angle) - std::abs(other - angle);
    if (std::abs(gain) < 1e-9 ? other > best : gain > 0) best = other;
  };
  consider(vertices_angle);
  consider(vertices_and_centres_angle);
  for (const CubeSetRecipe& recipe : cube_set_recipes) consider(recipe.angle);
  return best;
}

void add_base(RotationSet& set, const Quaternion& base, double weight) {
  set.bases.push_back(to_matrix(base));
  set.weights.push_back(static_cast<std::uint32_t>(std::lround(weight * RotationSet::weight_unit)));
}

RotationSet cube_set(const CubeSetRecipe& recipe) {
  const std::vector<Int3> points = base_points(recipe);
  const std::vector<VoronoiCell> cells = base_cells(recipe, points);
  RotationSet set{recipe.angle, static_cast<int>(cube_rotations.size())};
  const auto size = static_cast<double>(points.size() * cube_rotations.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    add_base(set, recipe.base(points[i]), cells[i].share * size);
  }
  return set;
}

RotationSet set_of_600_cell(bool with_centres) {
  RotationSet set{with_centres ? vertices_and_centres_angle : vertices_angle};
  const auto add = [&](const std::vector<Quaternion>& both_signs, double weight) {
    for (const Quaternion& q : both_signs) {
      if (leads(q)) add_base(set, q, weight);
    }
  };
  // The two kinds of Voronoi cell, to the five decimals that Karney gives.
  const std::vector<Quaternion> vertices = vertices_of_600_cell();
  add(vertices, with_centres ? 1.32870 : 1);
  if (with_centres) add(centres_of_600_cell(vertices), 0.93426);
  return set;
}

bool is_rotation(const Mat3& m) {
  constexpr double tolerance = 1e-5;  // Lets in single precision, and six decimals.
  for (int row = 0; row < 3; ++row) {
    if (!(length(m * m[row] - identity_matrix[row]) < tolerance)) return false;
  }
  return dot(m.x, cross(m.y, m.z)) > 0;
}

}  // namespace

void describe(const RotationSet& set, const Log& log) {
  const std::string radius = ", with a covering radius of " + short_text(set.angle) + " degrees";
  inform(log, "Rotations: " + std::to_string(set.size()) + (set.angle > 0 ? radius : ""));
}

}  // namespace detail

RotationSet rotation_set(double angle) {
  detail::require_positive(angle, option("the angle", "the angle (-a)"));
  const double nearest = detail::nearest_set_angle(angle);
  if (nearest == detail::identity_angle) {
    return {nearest, 1, {identity_matrix}, {RotationSet::weight_unit}};
  }
  for (const detail::CubeSetRecipe& recipe : detail::cube_set_recipes) {
    if (recipe.angle == nearest) return detail::cube_set(recipe);
  }
  return detail::set_of_600_cell(nearest == detail::vertices_and_centres_angle);
}

RotationSet rotation_set(std::vector<Mat3> rotations) {
  if (rotations.empty()) throw Error("a rotation set needs at least one rotation");
  for (std::size_t i = 0; i < rotations.size(); ++i) {
    if (detail::is_rotation(rotations[i])) continue;
    throw Error("the matrix at index " + std::to_string(i) +
                " is not a rotation: it must be orthonormal to 1e-5, with determinant +1");
  }
  std::vector<std::uint32_t> weights(rotations.size(), RotationSet::weight_unit);
  return {0, 1, std::move(rotations), std::move(weights)};
}

}  // namespace sixdock
