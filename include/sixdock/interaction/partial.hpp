// What a scan of some units of an interaction-space problem has found.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "sixdock/interaction/problem.hpp"
#include "sixdock/units.hpp"

namespace sixdock {

namespace detail {

/// Tallies of the right sizes, with nothing in them.
inline AnalysisPartial nothing_analysed(const InteractionProblem& problem) {
  AnalysisPartial partial;
  if (!problem.analyses) return partial;
  const auto& [occupancy, selection, cutoff, listing, dock] = Analyses(*problem.analyses);
  const std::size_t levels = problem.restraints.size() + 1;
  const std::size_t residues =
      selection ? selection->receptor.size() + selection->ligand.size() : 0;
  partial.occupancy.resize(occupancy ? levels - *cutoff : 0);
  partial.contacts.resize((levels - *cutoff) * residues);
  partial.listing.options = listing.value_or(ComplexListing{});
  partial.listing.count.resize(listing ? levels : 0);
  return partial;
}

}  // namespace detail

struct InteractionPartial {
  Units units;
  std::vector<WeightSum> count;  ///< [k]: complexes that meet exactly k of the N restraints.
  std::vector<WeightSum> met;    ///< [k N + i]: those of them that meet restraint i.
  Grid<std::int16_t> space;      ///< The most restraints met by a complex at each translation.
  detail::AnalysisPartial analyses;

  /// The result of no work.
  explicit InteractionPartial(const InteractionProblem& problem)
      : count(problem.restraints.size() + 1),
        met(count.size() * problem.restraints.size()),
        space(problem.shape),
        analyses(detail::nothing_analysed(problem)) {}

  bool operator==(const InteractionPartial&) const = default;
};

/// Exact, so the order of merging does not show.
inline void merge(InteractionPartial& into, const InteractionPartial& other) {
  if (into.count.size() != other.count.size() || into.space.shape != other.space.shape) {
    throw Error("cannot merge partial results of different problems");
  }
  into.units = detail::join(into.units, other.units);
  detail::merge(into.analyses, other.analyses, into.count.size() - 1);
  const auto combine = [](auto& a, const auto& b, auto operation) {
    std::transform(a.begin(), a.end(), b.begin(), a.begin(), operation);
  };
  combine(into.count, other.count, std::plus{});
  combine(into.met, other.met, std::plus{});
  combine(into.space.values, other.space.values, [](auto a, auto b) { return std::max(a, b); });
}

}  // namespace sixdock
