// What the optional analyses of an interaction-space search have found.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sixdock/complexes.hpp"
#include "sixdock/interaction/partial.hpp"
#include "sixdock/interaction/verdict.hpp"

namespace sixdock {

/// Restraints that some complex meets together, and with which no other can be met.
struct CompatibleSet {
  std::vector<int> members;  ///< Indices of restraints, in rising order.
  double count = 0;          ///< Complexes, each counted as its rotation's weight.
  /// Moves the ligand, as its file has it, to a well-packed one of a sample of those complexes.
  Motion pose;
  double spread = 0;  ///< The sample's RMS distance from that pose, in Å.
  // [i]: by how many Å the complexes miss restraint i: the least of all, and the sample's median.
  std::vector<double> least_miss;
  std::vector<double> median_miss;
};

/// The complexes that meet these restraints and no others.
struct ExactSet {
  std::vector<std::uint16_t> members;  ///< Indices of restraints, in rising order.
  WeightSum weight = 0;                ///< Their number, times `RotationSet::weight_unit`.
};

/// How many selected residues of the other molecule lie within 10 Å of a selected one.
struct ResidueContacts {
  std::size_t atom = 0;  ///< The index of its CA or O3' atom.
  /// [j]: the mean over the complexes that meet cutoff + j restraints or more; 0 if there are none.
  std::vector<double> mean;
  /// The mean over those that meet the most; 0 if that is below the cutoff.
  double at_best = 0;

  bool in_interface() const { return at_best > 0.5; }
};

/// What was not asked for is empty.
struct Findings {
  Structure receptor;
  Structure ligand;
  std::vector<Restraint> restraints;
  int cutoff = 1;

  std::vector<CompatibleSet> sets;  ///< The largest first, and of those the most populous.
  std::vector<Verdict> verdicts;    ///< What the sets say of each restraint.
  /// [j]: of the complexes that meet cutoff + j restraints or more, the fraction in which the
  /// ligand covers each point.
  std::vector<Grid<float>> occupancy;
  std::vector<ResidueContacts> receptor_contacts;
  std::vector<ResidueContacts> ligand_contacts;
  std::optional<ComplexList> complexes;

  /// For exact_sets.out. Every set with `complete_from` members or more is here; of many
  /// restraints, smaller sets may be missing.
  std::vector<ExactSet> exact_sets;
  int complete_from = 0;
};

/// The pair of atoms that comes nearest to meeting the restraint, with the ligand moved by `pose`.
/// Of several that meet it, the shortest.
AtomPair nearest_pair(const Restraint& restraint, const Motion& pose);

/// From an exact_sets.out: how many complexes would meet at least k restraints, had those with the
/// given indices been left out. With many restraints, the lower k may be missing.
std::map<int, double> complexes_without(const std::filesystem::path& exact_sets,
                                        const std::set<int>& dropped);

}  // namespace sixdock
