// Dropping the floppy parts of predicted models.
#pragma once

#include <algorithm>
#include <string>

#include "sixdock/detail/residues.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/detail/validate.hpp"

namespace sixdock {
namespace detail {

/// What takes the B-factor column to the scale of 0 to 100. Some programs write 0 to 1.
inline double plddt_factor(const Structure& model) {
  const auto by_value = [](const Atom& a, const Atom& b) { return a.b_factor < b.b_factor; };
  const auto [low, high] = std::minmax_element(model.atoms.begin(), model.atoms.end(), by_value);
  if (low->b_factor >= 0 && high->b_factor > 0 && high->b_factor <= 100) {
    return high->b_factor <= 1 ? 100 : 1;
  }
  throw Error(model.source + " holds no pLDDT: its B-factor column runs from " +
              short_text(low->b_factor) + " to " + short_text(high->b_factor) + "; " +
              option("min_plddt") + " is for predicted models");
}

}  // namespace detail

/// The residues whose pLDDT, the mean of their B-factor column, is `least` or more on the scale of
/// 0 to 100. With 0, that is all of any structure.
inline Structure select_by_plddt(const Structure& model, double least, const Log& log = {}) {
  using namespace detail;
  if (!(least >= 0 && least <= 100) || (least > 0 && least <= 1)) {
    throw Error(option("min_plddt") +
                " is on the scale of 0 to 100, where 70 is usual; it cannot be " +
                short_text(least));
  }
  if (least == 0) return model;
  require_atoms(model, "model");
  const double factor = plddt_factor(model);
  const std::vector<Residue> all = residues(model);
  Structure kept = model;
  kept.atoms.clear();
  std::size_t dropped = 0;
  for (const Residue& residue : all) {
    double sum = 0;
    for (const Atom& atom : residue) sum += atom.b_factor;
    const double plddt = factor * sum / static_cast<double>(residue.size());
    if (plddt < least - 1e-4) {  // As a float, 0.70 is a hair less.
      ++dropped;
      kept.dropped.emplace_back(residue.front()).b_factor = static_cast<float>(plddt);
    } else {
      kept.atoms.insert(kept.atoms.end(), residue.begin(), residue.end());
    }
  }
  const std::string line = model.source + ": " + std::to_string(dropped) + " of " +
                           std::to_string(all.size()) + " residues have a pLDDT below " +
                           short_text(least);
  if (kept.atoms.empty()) throw Error(line + "; lower " + option("min_plddt"));
  if (2 * dropped > all.size()) {
    warn(log, line + " and are left out; check that its B-factor column holds pLDDT");
  } else {
    inform(log, line + " and are left out");
  }
  return kept;
}

}  // namespace sixdock
