// The refinement of all atoms that ends a fit by domains, and what it made of the models.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace sixdock {

struct ModelQuality {
  /// Of map and models, in the shells that were held out while the freedom was chosen.
  double held_out_fsc = 0;
  double q_score = 0;         ///< The mean of the heavy atoms'.
  double bond_deviation = 0;  ///< In Å: the root mean square, against the models as given.
  int broken_bonds = 0;       ///< Those that are over 0.2 Å off.
  /// Pairs of heavy atoms that have come too close, with copies and fixed subunits too.
  int clashes = 0;
  int ramachandran_outliers = 0;
};

/// An amino acid or a nucleotide.
struct RefinedResidue {
  std::string chain;
  int number = 0;
  char insertion_code = ' ';
  std::string name;
  double shift = 0;  ///< In Å: how far it has moved from where the rigid domains had it.
  double q_score = 0;
  double b_factor = 0;       ///< Å²
  bool is_restored = false;  ///< It had been trimmed, or had found no place.
  bool is_doubtful = false;  ///< It is in a stretch to rebuild.
};

/// Residues that are still to be done by hand.
struct Stretch {
  std::size_t subunit = 0;
  std::string residues;      ///< Such as "A:129-155".
  std::size_t size = 0;      ///< In residues.
  bool is_left_out = false;  ///< If not, it is in the model, but is likely to be wrong.

  /// In the words of rebuild.csv.
  const char* verdict() const { return is_left_out ? "left out" : "rebuild"; }
};

struct Refinement {
  ModelQuality before;  ///< Of the rigid domains.
  ModelQuality after;
  double held_out_from = 0;  ///< In Å: the shells between these two resolutions were held out.
  double held_out_to = 0;
  /// Whether those shells bore out a freer model. If not, the domains were held in their places
  /// while hinges were closed and clashes eased.
  bool is_free = false;
  std::vector<std::vector<RefinedResidue>> residues;  ///< For each subunit.
  std::vector<Stretch> stretches;
};

}  // namespace sixdock
