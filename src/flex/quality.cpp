#include "flex/quality.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "judge/refinement_limits.hpp"
#include "sixdock/clash.hpp"
#include "structure/atoms.hpp"
#include "structure/neighbours.hpp"

namespace sixdock::flex {
namespace {

double torsion_of(const Points& at, Index a, Index b, Index c, Index d) {
  const Float4 axis = at[c] - at[b];
  const Float4 first = cross(at[b] - at[a], axis);
  const Float4 second = cross(axis, at[d] - at[c]);
  const double sine = dot(cross(first, second), axis) / std::sqrt(dot(axis, axis));
  return std::atan2(sine, dot(first, second)) * 180 / std::numbers::pi;
}

bool is_outlier(const Atoms& atoms, const Bonds& bonds, const Points& at, Index alpha) {
  const auto partner = [&](std::optional<Index> of, const char* name) -> std::optional<Index> {
    if (!of) return {};
    for (const Index other : bonds[*of]) {
      if (atoms.given[other]->name == name) return other;
    }
    return {};
  };
  const std::optional<Index> n = partner(alpha, "N");
  const std::optional<Index> c = partner(alpha, "C");
  const std::optional<Index> before = partner(n, "C");
  const std::optional<Index> after = partner(c, "N");
  return n && c && before && after &&
         is_ramachandran_outlier(atoms.given[alpha]->residue_name,
                                 torsion_of(at, *before, *n, alpha, *c),
                                 torsion_of(at, *n, alpha, *c, *after));
}

void add_bonds(Geometry& made, const Atoms& atoms, const Bonds& bonds, const Points& at) {
  double squares = 0;
  double count = 0;
  for (Index a = 0; a < atoms.size(); ++a) {
    for (const Index b : bonds[a]) {
      const double change = length(unpacked(at[a] - at[b])) - atoms.given_distance(a, b);
      squares += change * change;
      count += 1;
      if (std::abs(change) <= judging::bond_slack) continue;
      made.flawed[atoms.group_of[a]] = true;
      made.quality.broken_bonds += a < b ? 1 : 0;
    }
  }
  made.quality.bond_deviation = std::sqrt(squares / std::max(count, 1.0));
}

void add_clashes(Geometry& made, const Atoms& atoms, const Points& at,
                 const Surroundings& surroundings) {
  const NeighbourSearch search(unpacked(at), Clash::distance);
  const auto add = [&](Index atom, bool counts) {
    if (is_hydrogen(*atoms.given[atom])) return;
    made.flawed[atoms.group_of[atom]] = true;
    made.quality.clashes += counts ? 1 : 0;
  };
  for (Index a = 0; a < atoms.size(); ++a) {
    if (is_hydrogen(*atoms.given[a])) continue;
    search.for_each_near(unpacked(at[a]), [&](Index b, const Vec3&) {
      if (atoms.given_distance(a, b) > judging::bound_distance) add(b, a < b);
    });
  }
  for (const Neighbour& one : neighbours_of(atoms, at, surroundings, Clash::distance)) {
    search.for_each_near(one.position, [&](Index atom, const Vec3&) { add(atom, true); });
  }
}

constexpr int q_shells = 10;
constexpr float q_step = 0.2F;  // Å

/// Spread over the sphere, and so is any run of them.
std::vector<Float4> q_directions() {
  std::vector<Float4> made;
  for (int i = 0; i < 24; ++i) {
    const double z = 2 * golden_fraction(i + 1) - 1;
    const double angle = 2 * std::numbers::pi * (std::numbers::sqrt2 - 1) * i;
    const double across = std::sqrt(1 - z * z);
    made.push_back(packed({across * std::cos(angle), across * std::sin(angle), z}));
  }
  return made;
}

/// `others` are the offsets to the atoms round it.
double q_score_at(const Float4& centre, const Points& others, const InterpolatedMap& map) {
  static const std::vector<Float4> directions = q_directions();
  constexpr int points_in_shell = 8;
  std::array<Vec3, q_shells + 1> shells{};  // The sums of 1, the map and its square.
  WeightedPoints points;
  std::vector<int> shell_of;
  for (const Float4& direction : directions) {
    float reach = q_step * (q_shells + 0.5F);
    for (const Float4& other : others) {
      const float along = 2 * dot(direction, other);
      if (along * reach > dot(other, other)) reach = dot(other, other) / along;
    }
    for (int i = 0; q_step * static_cast<float>(i) < reach; ++i) {
      if (shells[i].x == points_in_shell) continue;
      points.add(unpacked(centre + direction * (q_step * static_cast<float>(i))));
      shell_of.push_back(i);
      ++shells[i].x;
    }
  }
  const std::vector<float> values = map.at(points);
  for (std::size_t i = 0; i < values.size(); ++i) {
    shells[shell_of[i]] = shells[shell_of[i]] + Vec3{0, 1, values[i]} * values[i];
  }
  static const auto ideal = [] {
    std::array<double, q_shells + 1> made{};
    for (int i = 0; i <= q_shells; ++i) made[i] = std::exp(-std::pow(i * q_step / 0.6, 2) / 2);
    return made;
  }();
  Vec3 seen;
  Vec3 expected;  // The sums of the Gaussian, its square and its product with the map.
  for (int i = 0; i <= q_shells; ++i) {
    seen = seen + shells[i];
    expected = expected + Vec3{shells[i].x, shells[i].x * ideal[i], shells[i].y} * ideal[i];
  }
  const double spread =
      (seen.x * seen.z - seen.y * seen.y) * (seen.x * expected.y - expected.x * expected.x);
  return spread > 0 ? (seen.x * expected.z - seen.y * expected.x) / std::sqrt(spread) : 0;
}

}  // namespace

bool is_ramachandran_outlier(const std::string& residue_name, double phi, double psi) {
  const auto within = [](double angle, double from, double to) {
    return std::fmod(angle - from + 720, 360) <= to - from;
  };
  if (residue_name == "GLY") return within(phi, -35, 35);
  if (residue_name == "PRO") return !within(phi, -115, -30) || within(psi, -155, -70);
  const bool is_right_handed =
      (within(phi, -190, -30) && within(psi, -75, 215)) || within(phi, -150, -70);
  const bool is_left_handed = (within(phi, 30, 95) && within(psi, -80, 100)) ||
                              (within(phi, 35, 80) && within(psi, 150, 260));
  return !is_right_handed && !is_left_handed;
}

Geometry geometry_of(const Atoms& atoms, const Bonds& bonds, const Points& at,
                     const Surroundings& surroundings) {
  Geometry made{.flawed = std::vector<bool>(atoms.groups.size())};
  add_bonds(made, atoms, bonds, at);
  add_clashes(made, atoms, at, surroundings);
  for (const Group& one : atoms.groups) {
    if (is_alpha_carbon(*atoms.given[one.middle]) && is_outlier(atoms, bonds, at, one.middle)) {
      ++made.quality.ramachandran_outliers;
    }
  }
  return made;
}

QScores q_scores_of(const Atoms& atoms, const Points& at, const InterpolatedMap& map) {
  const NeighbourSearch search(unpacked(at), 2 * q_step * q_shells);
  QScores made;
  double all = 0;
  Points others;
  for (const Group& group : atoms.groups) {
    allow_interruption();
    double sum = 0;
    double count = 0;
    for (Index a = group.first; a < group.end; ++a) {
      if (is_hydrogen(*atoms.given[a])) continue;
      others.clear();
      search.for_each_near(unpacked(at[a]), [&](Index b, const Vec3&) {
        if (b != a && !is_hydrogen(*atoms.given[b])) others.push_back(at[b] - at[a]);
      });
      sum += q_score_at(at[a], others, map);
      count += 1;
    }
    made.of_groups.push_back(sum / std::max(count, 1.0));
    made.mean += sum;
    all += count;
  }
  made.mean /= std::max(all, 1.0);
  return made;
}

}  // namespace sixdock::flex
