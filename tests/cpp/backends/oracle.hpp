// The searches as direct sums in double precision, straight from their definitions. Nothing here
// is shared with a back end's way of rotating or correlating.
#pragma once

#include <cmath>
#include <vector>

#include "sixdock/density/partial.hpp"
#include "sixdock/interaction/partial.hpp"
#include "sixdock/scored/partial.hpp"

namespace sixdock::oracle {

using detail::for_each_point;
using detail::Patch;

/// Halves go away from zero, and what is within 1e-6 of a half counts as one.
inline Int3 rounded(const Vec3& v) {
  Int3 nearest;
  for (int a = 0; a < 3; ++a) {
    nearest[a] = static_cast<int>(std::copysign(std::floor(std::abs(v[a]) + 0.5 + 1e-6), v[a]));
  }
  return nearest;
}

/// Calls visit(u, R^T u) for the points of a box that holds the rotated patch with room to spare.
template <class T, class Visit>
void for_each_turned_point(const Patch<T>& patch, const Mat3& rotation, Visit visit) {
  Int3 low = rounded(rotation * to_vec3(patch.low));
  Int3 high = low;
  for_each_point(Int3{2, 2, 2}, [&](const Int3& side) {
    Int3 corner;
    for (int a = 0; a < 3; ++a) corner[a] = side[a] == 0 ? patch.low[a] - 2 : patch.high()[a] + 2;
    low = min_each(low, rounded(rotation * to_vec3(corner)));
    high = max_each(high, rounded(rotation * to_vec3(corner)));
  });
  for_each_point(low, high, [&](const Int3& u) { visit(u, transpose(rotation) * to_vec3(u)); });
}

/// For each translation, how many points of the body the rotated ligand covers.
inline Grid<int> overlaps(const InteractionProblem& problem, const Patch<std::uint8_t>& body,
                          const Mat3& rotation) {
  std::vector<Int3> ligand;
  for_each_turned_point(problem.ligand, rotation, [&](const Int3& u, const Vec3& source) {
    if (problem.ligand.at(rounded(source)) != 0) ligand.push_back(u);
  });
  Grid<int> sums(problem.shape);
  for_each_point(body.low, body.high(), [&](const Int3& point) {
    if (body.at(point) == 0) return;
    for (const Int3& u : ligand) {
      if (sums.contains(point - u)) ++sums[point - u];
    }
  });
  return sums;
}

/// For each restraint, whether it is met. Distances are taken in Å; only where one is within the
/// shells' precision of a bound does the shell decide, as it does for every back end.
inline std::vector<bool> restraints_met(const InteractionProblem& problem, const Mat3& rotation,
                                        const std::vector<detail::Shell>& shells, const Int3& t) {
  const double precision = 1e-5 * problem.lattice.spacing;
  std::vector<bool> met;
  auto shell = shells.begin();
  for (const Restraint& restraint : problem.restraints) {
    bool any = false;
    for (const AtomPair& pair : restraint.pairs) {
      const Vec3 end =
          rotation * (pair.ligand - problem.ligand_centre) + problem.lattice.position(t);
      const double d = length(end - pair.receptor);
      const double margin = std::min(d - restraint.min_distance, restraint.max_distance - d);
      any = any || (std::abs(margin) < precision ? shell->contains(t) : margin > 0);
      ++shell;
    }
    met.push_back(any);
  }
  return met;
}

template <class Overlaps = decltype(&overlaps)>
InteractionPartial interaction_space(const InteractionProblem& problem,
                                     Overlaps overlaps_with = overlaps) {
  InteractionPartial found(problem);
  found.units = all_units(problem);
  for (std::size_t r = 0; r < problem.rotations.size(); ++r) {
    const Mat3 rotation = problem.rotations.matrix(r);
    const Grid<int> clash = overlaps_with(problem, problem.core, rotation);
    const Grid<int> contact = overlaps_with(problem, problem.reach, rotation);
    const auto shells = detail::shells(problem, r);
    for_each_point(problem.shape, [&](const Int3& t) {
      if (clash[t] > problem.max_clash || contact[t] < problem.min_contact) return;
      const std::vector<bool> met = restraints_met(problem, rotation, shells, t);
      const auto n = static_cast<std::int16_t>(std::count(met.begin(), met.end(), true));
      found.count[n] += problem.rotations.weight(r);
      for (std::size_t i = 0; i < met.size(); ++i) {
        if (met[i]) found.met[n * met.size() + i] += problem.rotations.weight(r);
      }
      found.space[t] = std::max(found.space[t], n);
    });
  }
  return found;
}

inline double trilinear(const Patch<float>& patch, const Vec3& point) {
  const Int3 near = rounded(point);
  double sum = 0;
  for_each_point(near - Int3{1, 1, 1}, near + Int3{1, 1, 1}, [&](const Int3& u) {
    double value = patch.at(u);
    for (int a = 0; a < 3 && value != 0; ++a) value *= std::max(1 - std::abs(point[a] - u[a]), 0.0);
    sum += value;
  });
  return sum;
}

/// Rounding decides whether a variance at its threshold gives a score or 0, so both are right.
struct ScoreRange {
  double least = 0;
  double most = 0;
};

/// One for each candidate, and never below 0.
inline std::vector<ScoreRange> scores(const DensityProblem& problem, const Mat3& rotation) {
  struct Term {
    Int3 u;
    double pattern, weight;
  };
  std::vector<Term> terms;
  for_each_turned_point(problem.pattern, rotation, [&](const Int3& u, const Vec3& source) {
    const Term term{u, trilinear(problem.pattern, source), problem.weights.at(rounded(source))};
    if (term.pattern != 0 || term.weight != 0) terms.push_back(term);
  });
  std::vector<ScoreRange> all;
  for (const std::uint32_t voxel : problem.candidates) {
    const Int3 t = problem.target.point(voxel);
    double product = 0;
    double sum = 0;
    double squares = 0;
    for (const Term& term : terms) {
      const double value = problem.target[detail::wrap(t + term.u, problem.target.shape)];
      product += term.pattern * value;
      sum += term.weight * value;
      squares += term.weight * term.weight * value * value;
    }
    const double variance = problem.mask_size * squares - sum * sum;
    const auto score = [&](double threshold) {
      return variance < threshold ? 0 : std::max(product, 0.0) / std::sqrt(variance);
    };
    all.push_back({score(problem.least_variance * 1.0001), score(problem.least_variance * 0.9999)});
  }
  return all;
}

inline double link_gain(const ScoredProblem& problem, const Motion& pose) {
  double sum = 0;
  for (const ScoredProblem::Link& link : problem.links) {
    double best = 0;
    for (const auto& [fixed, moving] : link.pairs) {
      const double d = length(pose(moving) - fixed);
      const auto between = [&](double none, double all) {
        return (d * d - none * none) / (all * all - none * none);
      };
      const double low = link.min_distance;
      const double high = link.max_distance;
      best = std::max(best, d > high  ? between(high + link.edge, high)
                            : d < low ? between(std::max(low - link.edge, 0.0), low)
                                      : 1);
    }
    sum += link.gain * best;
  }
  return sum;
}

/// One for each place. Rounding decides whether links at their threshold give a score.
inline std::vector<ScoreRange> scores(const ScoredProblem& problem, const Mat3& rotation) {
  std::vector<ScoreRange> all;
  for (std::size_t i = 0; i < problem.places.size(); ++i) {
    const Motion pose{rotation, problem.lattice.position(problem.point(i))};
    double sum = 0;
    for (const auto& [field, points] : problem.channels) {
      for (const auto& [offset, weight] : points) {
        const Vec3 at = (pose(offset) - problem.lattice.origin) / problem.lattice.spacing;
        const Int3 low = rounded(at - Vec3{0.5, 0.5, 0.5});
        for (int corner = 0; corner < 8; ++corner) {
          const Int3 u = low + Int3{corner % 2, corner / 2 % 2, corner / 4};
          double value = weight * field[detail::wrap(u, field.shape)];
          for (int a = 0; a < 3; ++a) value *= 1 - std::abs(at[a] - u[a]);
          sum += value;
        }
      }
    }
    const double gain = link_gain(problem, pose);
    const auto score = [&](double threshold) {
      return gain < threshold ? Peak::no_score : problem.scale(i) * sum + problem.offset(i) + gain;
    };
    all.push_back(
        {score(problem.least_link_gain * 1.0001), score(problem.least_link_gain * 0.9999)});
  }
  return all;
}

}  // namespace sixdock::oracle
