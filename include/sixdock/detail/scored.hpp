// The parts of a scored problem in the form that every back end wants.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "sixdock/detail/spheres.hpp"
#include "sixdock/scored/problem.hpp"

namespace sixdock::detail {

/// Calls visit(u, share) for the eight lattice points round each turned point. To correlate these
/// shares with a field is to read the field at the points.
template <class Visit>
void for_each_share(const ScoredProblem::Channel& channel, const Mat3& rotation, double spacing,
                    Visit&& visit) {
  const Mat3 to_steps{rotation.x / spacing, rotation.y / spacing, rotation.z / spacing};
  for (const auto& [offset, weight] : channel.points) {
    const Vec3 at = to_steps * offset;
    Int3 corner;
    Triple<std::array<float, 2>> parts;
    for (int a = 0; a < 3; ++a) {
      corner[a] = last_up_to(at[a], whole_lattice.low.x, whole_lattice.high.x);
      const auto far = static_cast<float>(at[a] - corner[a]);
      parts[a] = {1 - far, far};
    }
    for (int i = 0; i < 8; ++i) {
      const Int3 step{i & 1, i >> 1 & 1, i >> 2};
      visit(corner + step, weight * parts.z[step.z] * parts.y[step.y] * parts.x[step.x]);
    }
  }
}

/// How far the shares go from point 0 along an axis, in any rotation.
inline int reach_of(const ScoredProblem& problem) {
  double most = 0;
  for (const ScoredProblem::Channel& channel : problem.channels) {
    for (const auto& point : channel.points) most = std::max(most, dot(point.offset, point.offset));
  }
  return static_cast<int>(std::sqrt(most) / problem.lattice.spacing + 0.01) + 1;
}

/// A link's two edges, for squared distances in lattice steps.
struct LinkEdges {
  double inner = -1;
  double inner_slope = 1;
  double outer;
  double outer_slope;

  LinkEdges(const ScoredProblem::Link& link, double spacing) {
    const auto squared = [&](double distance) { return std::pow(distance / spacing, 2); };
    outer = squared(link.max_distance + link.edge);
    outer_slope = 1 / (outer - squared(link.max_distance));
    if (link.min_distance <= 0) return;
    inner = squared(std::max(link.min_distance - link.edge, 0.0));
    inner_slope = 1 / (squared(link.min_distance) - inner);
  }

  /// From 0 to 1.
  double met(double square) const {
    return std::clamp(std::min((square - inner) * inner_slope, (outer - square) * outer_slope), 0.0,
                      1.0);
  }
};

/// The place, in lattice steps, at which a pair's ends fall together.
inline Vec3 meeting_place(const ScoredProblem::Ends& pair, const Mat3& rotation,
                          const Lattice& lattice) {
  return (pair.fixed - rotation * pair.moving - lattice.origin) / lattice.spacing;
}

}  // namespace sixdock::detail
