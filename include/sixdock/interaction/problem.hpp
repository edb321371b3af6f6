// The interaction-space search as plain data: all that a back end needs to know of it.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/detail/shell.hpp"
#include "sixdock/error.hpp"
#include "sixdock/grid.hpp"
#include "sixdock/interaction/analyses.hpp"
#include "sixdock/restraints.hpp"
#include "sixdock/rotation_set.hpp"

namespace sixdock {

struct InteractionPartial;

/// Rotation R and grid point t put the ligand's atom a at R (a - ligand_centre) + position(t).
/// That is a complex if the rotated ligand covers at most `max_clash` points of `core` and at
/// least `min_contact` points of `reach`.
struct InteractionProblem {
  using Partial = InteractionPartial;
  static constexpr int longest_axis = 2048;  ///< Keeps squared distances within 64 bits.
  static std::string ways_to_save_memory() { return "use a larger " + option("voxel_size", "-vs"); }

  RotationSet rotations;
  Int3 shape;  ///< Of the grid of translations.
  Lattice lattice;

  // Zeros and ones, in tight boxes that may be empty. Reach contains core and lies in the grid.
  detail::Patch<std::uint8_t> core;
  detail::Patch<std::uint8_t> reach;
  detail::Patch<std::uint8_t> ligand;  ///< Point 0 is `ligand_centre`.
  Vec3 ligand_centre;

  int max_clash = 0;    ///< Not negative.
  int min_contact = 0;  ///< Not negative.
  std::vector<Restraint> restraints;
  std::optional<detail::AnalysisProblem> analyses;
  // These two are for the answer, and no back end reads them.
  double interaction_radius = 3;    ///< Å
  std::vector<std::string> doubts;  ///< From check_link_ends().
};

namespace detail {

/// One shell for each atom pair, in the restraints' order.
inline std::vector<Shell> shells(const InteractionProblem& problem, std::size_t rotation) {
  const Mat3 matrix = problem.rotations.matrix(rotation);
  const auto fixed = [&](double angstroms) -> std::int64_t {
    constexpr double beyond_any_grid = 3.0 * InteractionProblem::longest_axis;
    const double steps = std::min(angstroms / problem.lattice.spacing, beyond_any_grid);
    return std::llround(steps * (1 << Shell::fraction_bits));
  };
  std::vector<Shell> all;
  for (int i = 0; i < std::ssize(problem.restraints); ++i) {
    const Restraint& restraint = problem.restraints[i];
    const std::int64_t inner = fixed(std::max(restraint.min_distance, 0.0));
    const std::int64_t outer = fixed(restraint.max_distance);
    for (const AtomPair& pair : restraint.pairs) {
      const Vec3 c =
          pair.receptor - problem.lattice.origin - matrix * (pair.ligand - problem.ligand_centre);
      all.push_back({i, {fixed(c.x), fixed(c.y), fixed(c.z)}, inner * inner, outer * outer});
    }
  }
  return all;
}

}  // namespace detail
}  // namespace sixdock
