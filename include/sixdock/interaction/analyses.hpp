// The optional analyses of an interaction-space search: what is asked, and what a scan tallies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sixdock/grid.hpp"
#include "sixdock/structure.hpp"

namespace sixdock {

/// A number of complexes, each counted as its rotation's fixed-point weight. 64 bits would
/// overflow on a large grid with the finest sets.
__extension__ using WeightSum = unsigned __int128;

/// Residues of both molecules, each as the index of its CA or O3' atom, in rising order.
struct ResidueSelection {
  std::vector<std::size_t> receptor;
  std::vector<std::size_t> ligand;
};

/// Which complexes to list.
struct ComplexListing {
  double percent = 75;       ///< Those that meet this share of the most restraints that any meets.
  std::size_t most = 50000;  ///< Of more than this, a sample is listed. 0 for all.

  bool operator==(const ComplexListing&) const = default;
};

/// Compatible sets of restraints are always found; the rest is on request.
struct Analyses {
  bool occupancy = false;
  std::optional<ResidueSelection> selection;  ///< Whose contacts to count.
  /// Occupancy and contacts are of complexes that meet this many of the N restraints, or more.
  /// It is max(N - 3, 1) unless given.
  std::optional<int> cutoff;
  std::optional<ComplexListing> listing;
  bool dock = false;  ///< List the likeliest poses. Any analysis docks, for its verdicts.
};

namespace detail {

inline constexpr double contact_distance = 10;  // Å

/// The analyses, with their cutoff filled in, and the molecules that their results speak of.
struct AnalysisProblem : Analyses {
  Structure receptor;
  Structure ligand;
};

/// A complex's *level* is the number of restraints that it meets.
struct FoundComplex {
  std::uint64_t point = 0;  ///< The translation's index in the grid.
  std::uint32_t rotation = 0;
  std::uint32_t level = 0;

  bool operator==(const FoundComplex&) const = default;
};

/// The complexes that meet these restraints and no others.
struct SetTally {
  std::vector<std::uint16_t> members;  ///< In rising order.
  WeightSum weight = 0;
  // These two are kept only of a maximal set: one that is not part of a larger set.
  std::vector<FoundComplex> sample;  ///< The complexes of lowest hash, in the hash's order.
  std::vector<double> misses;  ///< [i]: in Å, the least that a complex misses restraint i by.

  bool operator==(const SetTally&) const = default;
};

/// The complexes for complexes.out. Both vectors are empty if no list is asked for.
struct ListingTally {
  ComplexListing options;
  std::vector<std::uint64_t> count;     ///< [k]: all complexes of level k, not weighted.
  std::vector<FoundComplex> complexes;  ///< Those that may yet be listed, in their hash's order.

  bool operator==(const ListingTally&) const = default;
};

/// What is not asked for stays empty. Row j of occupancy and contacts is for level cutoff + j.
struct AnalysisPartial {
  std::uint64_t rotations = 0;  ///< How many were analysed.
  /// The largest first. With many restraints, only the largest sets of each restraint are here.
  std::vector<SetTally> sets;
  /// [j]: the weight of the ligands that cover each point; an empty grid if there is none.
  std::vector<Grid<std::uint64_t>> occupancy;
  /// [j S + s], for S selected residues, the receptor's first: their contacts, weighted.
  std::vector<WeightSum> contacts;
  ListingTally listing;

  bool operator==(const AnalysisPartial&) const = default;
};

/// `restraints` is their number.
void merge(AnalysisPartial& into, const AnalysisPartial& other, std::size_t restraints);

}  // namespace detail
}  // namespace sixdock
