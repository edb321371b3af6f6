// What becomes of refined atoms: which residues stay, which are doubted, and the models' new
// pieces.
#pragma once

#include "flex/density.hpp"
#include "flex/start.hpp"
#include "sixdock/fit/refinement.hpp"

namespace sixdock::flex {

/// For each group. Optional ones stay as far as they have density and no flaw, counted from the
/// rest of their chain.
std::vector<bool> staying_groups(const Atoms& atoms, const Pull& pull,
                                 const std::vector<bool>& flawed);

/// For each group: whether it is in a stretch to rebuild.
std::vector<bool> doubtful_groups(const Atoms& atoms, const Points& at,
                                  std::vector<double> q_scores, std::vector<bool> flawed);

/// Adds the residues and the stretches. The vectors have an entry for each group.
void add_residues(Refinement& made, const std::vector<Subunit>& subunits, const Atoms& atoms,
                  const Points& at, const std::vector<float>& b_factors,
                  const std::vector<double>& q_scores, const std::vector<bool>& doubtful);

std::vector<Pieces> pieces_of(const std::vector<Subunit>& subunits, const Atoms& atoms,
                              const Points& at, const std::vector<float>& b_factors);

}  // namespace sixdock::flex
