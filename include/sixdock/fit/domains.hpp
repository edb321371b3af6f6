// Predicted models, whose domains may each be right but lie at the wrong angle to one another.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "sixdock/pae.hpp"
#include "sixdock/plddt.hpp"

namespace sixdock {

struct RefinedAtom {
  Vec3 position;
  float b_factor = 0;
};

/// A run of a model's atoms, and how it has moved against the model's largest rigid part.
struct Piece {
  std::size_t first = 0;
  std::size_t end = 0;  ///< One past the last.
  Motion motion{};
  /// If its atoms were refined: one for each, in place of what the file has.
  std::vector<RefinedAtom> refined{};
};

/// What a fit by domains has made of a model, in the order of its atoms. Atoms in no piece were
/// trimmed, or found no place. No pieces at all stand for the model as it was given.
using Pieces = std::vector<Piece>;

Structure reshaped(Structure model, const Pieces& pieces);

/// How one domain of a placed model fits.
struct DomainFit {
  std::string residues;   ///< Such as "A:1-148,A:331-397".
  std::size_t size = 0;   ///< In residues.
  bool is_placed = true;  ///< If not, it is left out of the model.
  bool is_out = false;    ///< It is in the model, but does not fit where it lies.
  double turn = 0;        ///< In degrees, against the model's largest rigid part.
  double cc = 0;
  double share_in_density = 0;

  bool fits() const { return is_placed && !is_out; }
  /// In the words of domains.csv.
  const char* verdict() const {
    if (is_out) return "out";
    return is_placed ? "fits" : "no place";
  }
};

/// The residues in these ranges, as in "5-120,B:1-80,B:95". A range without a chain is of all.
Structure select_residues(Structure model, const std::string& ranges);

}  // namespace sixdock
