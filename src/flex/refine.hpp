// Refining all atoms of placed models: flexible fitting.
#pragma once

#include <optional>

#include "fit/prepared_map.hpp"
#include "flex/atoms.hpp"
#include "flex/start.hpp"
#include "sixdock/density/result.hpp"
#include "sixdock/fit/refinement.hpp"

namespace sixdock::flex {

struct Refined {
  /// For each subunit, its new pieces. The motion that placed the old ones places these.
  std::vector<Pieces> pieces;
  Refinement refinement;
};

/// Refines the subunits together, in a map from which nothing has been subtracted. It gives nothing
/// if one of them is a trace or a model of beads, which has no bonds to go by.
std::optional<Refined> refine_atoms(const fitting::WorkingMap& map,
                                    const std::vector<Subunit>& subunits,
                                    const Surroundings& surroundings);

/// A model whose `solution` is a pose of reshaped(*model, *pieces).
struct Placed {
  const Structure* model = nullptr;
  Pieces* pieces = nullptr;
  Solution* solution = nullptr;
  const PredictedErrors* errors = nullptr;
};

/// The same, among fixed subunits. It changes the pieces, and the solutions' positions with them.
std::optional<Refinement> refine_placed(const fitting::WorkingMap& map,
                                        const std::vector<Placed>& placed,
                                        const std::vector<Structure>& fixed);

}  // namespace sixdock::flex
