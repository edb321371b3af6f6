// From rigid pieces to the atoms that are refined.
#pragma once

#include "flex/atoms.hpp"
#include "sixdock/fit/domains.hpp"

namespace sixdock::flex {

/// A model that lies at moved(reshaped(*model, pieces), motion). It has at least one piece.
struct Subunit {
  const Structure* model = nullptr;
  Pieces pieces;
  Motion motion;
  const PredictedErrors* errors = nullptr;
};

/// Residues in no piece are put back if one is near along the chain, and follow the pieces on
/// either side.
Atoms atoms_of(const std::vector<Subunit>& subunits);

}  // namespace sixdock::flex
