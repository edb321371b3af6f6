#include "sixdock/plddt.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sixdock/detail/moments.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/detail/validate.hpp"
#include "structure/atoms.hpp"
#include "structure/trace.hpp"

namespace sixdock {
namespace detail {
namespace {

// AlphaFold's own bands: under 70 is low, and under 50 should not be interpreted.
constexpr double confident_plddt = 70;
constexpr double meaningless_plddt = 50;

/// Where a residue's atoms have values of their own, a pLDDT falls along the side chain, by 5 or
/// more on average. A B-factor rises, or is flat if it was restrained.
bool side_chains_have_b_factors(const Trace& trace, double scale) {
  constexpr double least_fall = 1;
  std::vector<double> falls;
  for (std::size_t i = 0; i < trace.size(); ++i) {
    if (!is_alpha_carbon(*trace.atoms[i])) continue;
    for (const Atom* atom : heavy_atoms(trace.residues[trace.indices[i]])) {
      if (!is_in_backbone(*atom)) falls.push_back(trace.atoms[i]->b_factor - atom->b_factor);
    }
  }
  const bool is_by_atom = 2 * std::ranges::count(falls, 0.0) < std::ssize(falls);
  return is_by_atom && scale * moments(falls).mean < least_fall;
}

/// Of each residue's value with its number of contacts.
double correlation_with_burial(const std::vector<double>& values, const ContactLists& contacts) {
  std::vector<double> burial;
  burial.reserve(contacts.size());
  for (const auto& list : contacts) burial.push_back(static_cast<double>(list.size()));
  const Moments of_values = moments(values);
  const double spread = of_values.deviation * moments(burial).deviation;
  double sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i) sum += (values[i] - of_values.mean) * burial[i];
  return spread > 0 ? sum / (spread * static_cast<double>(values.size())) : 0;
}

/// A pLDDT is highest in the core, where a B-factor is lowest. In a model that is confident
/// throughout that hardly shows, but its values then crowd under 100, with a tail downwards.
bool varies_as_plddt(std::vector<double> values, const ContactLists& contacts) {
  constexpr double clear_correlation = 0.2;
  constexpr double confident_median = 80;
  constexpr double least_highest = 30;  // Even a chain without any fold gets more somewhere.
  const double correlation = correlation_with_burial(values, contacts);
  std::ranges::sort(values);
  const double median = values[values.size() / 2];
  const bool crowds_under_100 = median >= confident_median && moments(values).mean < median;
  return values.back() >= least_highest &&
         correlation > (crowds_under_100 ? -clear_correlation : clear_correlation);
}

std::vector<double> scaled_b_factors(const Trace& trace, double scale) {
  std::vector<double> values;
  values.reserve(trace.size());
  for (const Atom* atom : trace.atoms) values.push_back(scale * atom->b_factor);
  return values;
}

/// What takes the B-factor column to pLDDT from 0 to 100, or 0 if it holds none. Some programs
/// write 0 to 1. Ligands and hydrogens may have been added later, and are not looked at.
double plddt_scale(const Trace& trace, const ContactLists& contacts) {
  float highest = 0;
  for (const std::size_t i : trace.indices) {
    for (const Atom* atom : heavy_atoms(trace.residues[i])) {
      if (atom->b_factor < 0 || atom->b_factor > 100) return 0;
      highest = std::max(highest, atom->b_factor);
    }
  }
  if (highest == 0) return 0;
  const double scale = highest <= 1 ? 100 : 1;
  if (side_chains_have_b_factors(trace, scale)) return 0;
  return varies_as_plddt(scaled_b_factors(trace, scale), contacts) ? scale : 0;
}

double plddt_scale(const Structure& model) {
  const Trace trace(model);
  return plddt_scale(trace, contacts_of(trace));
}

/// The mean of the values of the residues within `reach` of residue i, in its chain.
double mean_about(const Trace& trace, const std::vector<double>& values, std::size_t i,
                  std::size_t reach) {
  double sum = 0;
  double count = 0;
  for (std::size_t j = i - std::min(i, reach); j < std::min(i + reach + 1, trace.size()); ++j) {
    if (!trace.in_one_chain(i, j)) continue;
    sum += values[j];
    count += 1;
  }
  return sum / count;
}

}  // namespace

// A stretch of low confidence is kept if it packs against a confident part: it is then usually
// near its place. Whole stretches are judged, so that a loop is not cut into crumbs.
std::vector<bool> badly_predicted(const Trace& trace, const ContactLists& contacts) {
  constexpr std::size_t turn_and_a_half = 6;  // Of a helix. Nearer residues touch in any shape.
  const double scale = plddt_scale(trace, contacts);
  std::vector<bool> bad(trace.size());
  if (scale == 0) return bad;
  const std::vector<double> plddt = scaled_b_factors(trace, scale);
  std::vector<double> packing(trace.size());
  for (std::size_t i = 0; i < trace.size(); ++i) {
    packing[i] = static_cast<double>(std::ranges::count_if(contacts[i], [&](std::size_t j) {
      return std::max(i, j) - std::min(i, j) > turn_and_a_half && plddt[j] >= confident_plddt;
    }));
  }
  std::vector<double> doubts(trace.size());
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const double smooth = mean_about(trace, plddt, i, 2);
    const bool is_loose = mean_about(trace, packing, i, 2) < 1;
    doubts[i] = smooth < (is_loose ? confident_plddt : meaningless_plddt) ? 1 : 0;
  }
  for (std::size_t i = 0; i < trace.size(); ++i) bad[i] = mean_about(trace, doubts, i, 3) > 0.5;
  return bad;
}

}  // namespace detail

Structure select_by_plddt(const Structure& model, double least, const Log& log) {
  using namespace detail;
  if (!(least >= 0 && least <= 100) || (least > 0 && least <= 1)) {
    throw Error(option("min_plddt") +
                " is on the scale of 0 to 100, where 70 is usual; it cannot be " +
                short_text(least));
  }
  if (least == 0) return model;
  require_atoms(model, "model");
  const double scale = plddt_scale(model);
  if (scale == 0) {
    warn(log, model.source + " holds no pLDDT, so " + option("min_plddt") + " leaves it whole");
    return model;
  }
  const std::vector<Residue> all = residues(model);
  Structure kept = model;
  kept.atoms.clear();
  std::size_t dropped = 0;
  for (const Residue& residue : all) {
    const AtomList heavy = heavy_atoms(residue);
    double sum = 0;
    for (const Atom* atom : heavy) sum += atom->b_factor;
    const double plddt = scale * sum / static_cast<double>(std::max<std::size_t>(heavy.size(), 1));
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
  inform(log, line + " and are left out");
  return kept;
}

Structure without_badly_predicted(const Structure& model, const Log& log) {
  using namespace detail;
  constexpr std::size_t least_left = 20;  // Residues. Fewer make no fold.
  const Trace trace(model);
  const ContactLists contacts = contacts_of(trace);
  const std::vector<bool> bad = badly_predicted(trace, contacts);
  const std::size_t dropped = std::ranges::count(bad, true);
  if (dropped == 0 || bad.size() < dropped + least_left) return model;
  const auto scale = static_cast<float>(plddt_scale(trace, contacts));
  Structure kept = model;
  kept.atoms.clear();
  for (std::size_t r = 0, i = 0; r < trace.residues.size(); ++r) {
    const bool is_traced = i < trace.size() && trace.indices[i] == r;
    if (is_traced && bad[i]) {
      kept.dropped.emplace_back(*trace.atoms[i]).b_factor *= scale;
    } else {
      kept.atoms.insert(kept.atoms.end(), trace.residues[r].begin(), trace.residues[r].end());
    }
    if (is_traced) ++i;
  }
  inform(log, model.source + ": " + std::to_string(dropped) + " of " + std::to_string(bad.size()) +
                  " residues are badly predicted and are left out; " + option("min_plddt=0") +
                  " keeps them");
  return kept;
}

// By way of the error that a pLDDT stands for: Oeffner and others, Acta Cryst. D78:1303 (2022).
Structure with_plddt_as_b_factors(Structure model, const Log& log) {
  const double scale = detail::plddt_scale(model);
  if (scale == 0) {
    detail::warn(log, model.source + " holds no pLDDT, so its B-factors stay as they are");
    return model;
  }
  for (Atom& atom : model.atoms) {
    const double error = 1.5 * std::exp(4 * (0.7 - scale * atom.b_factor / 100));
    const double b_factor = 8 * std::numbers::pi * std::numbers::pi / 3 * error * error;
    atom.b_factor = static_cast<float>(std::min(b_factor, 999.99));
  }
  return model;
}

}  // namespace sixdock
