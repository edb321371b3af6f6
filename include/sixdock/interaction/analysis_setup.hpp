// Checking the analyses that a caller asks for, and adding them to a problem.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "sixdock/detail/spheres.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/interaction/problem.hpp"

namespace sixdock::detail {

inline void require_valid_residues(const std::vector<std::size_t>& atoms, const Structure& molecule,
                                   const std::string& role) {
  if (atoms.empty())
    throw Error("no residue of the " + role + " is selected (" + option("contacts", "-is") + ")");
  if (std::ranges::adjacent_find(atoms, std::greater_equal{}) == atoms.end() &&
      atoms.back() < molecule.atoms.size()) {
    return;
  }
  throw Error("the selected atoms must be the " + role + "'s own, in rising order");
}

/// In one rotation, a point is covered by at most one complex for each point of the ligand.
inline void require_countable_occupancy(const InteractionProblem& problem) {
  const double most = static_cast<double>(volume(problem.ligand.grid.shape)) *
                      static_cast<double>(problem.rotations.size()) * RotationSet::weight_unit;
  if (most < 0x1p64) return;
  throw Error(option("occupancy", "occupancy (-oa)") +
              " cannot be counted on a search this fine; use a larger " + option("angle", "-a") +
              " or " + option("voxel_size", "-vs"));
}

inline void add_analyses(InteractionProblem& problem, Analyses wanted, const Structure& receptor,
                         const Structure& ligand) {
  const int n = static_cast<int>(problem.restraints.size());
  wanted.cutoff = wanted.cutoff.value_or(std::max(n - 3, 1));
  if (*wanted.cutoff < 1 || *wanted.cutoff > n) {
    throw Error("the cutoff (" + option("min_restraints", "-ic") +
                ") must be from 1 to the number of restraints, " + std::to_string(n) + ", not " +
                std::to_string(*wanted.cutoff));
  }
  if (wanted.listing && !(wanted.listing->percent >= 0 && wanted.listing->percent <= 100)) {
    throw Error("the percentage for " + option("list_complexes", "-wc") +
                " must be from 0 to 100, not " + short_text(wanted.listing->percent));
  }
  if (wanted.selection) {
    require_valid_residues(wanted.selection->receptor, receptor, "receptor");
    require_valid_residues(wanted.selection->ligand, ligand, "ligand");
  }
  if (wanted.occupancy) require_countable_occupancy(problem);
  problem.analyses = AnalysisProblem{wanted, receptor, ligand};
}

}  // namespace sixdock::detail
