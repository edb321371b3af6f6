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

/// Restraints that some complex meets together.
struct CompatibleSet {
  std::vector<int> members;  ///< Indices of restraints, in rising order.
  /// Complexes on the grid, each counted as its rotation's weight. It is 0 for a set that holds
  /// only between the grid's points.
  double count = 0;
  /// Moves the ligand, as its file has it, to a well-packed complex of the set.
  Motion pose;
  double spread = 0;  ///< The RMS distance of a sample of its complexes from that pose, in Å.
  // [i]: by how many Å the complexes miss restraint i: the least of all, and the sample's median.
  std::vector<double> least_miss;
  std::vector<double> median_miss;
  bool is_second_site = false;  ///< It probably holds at another site than the first set.
};

/// The likeliest of a cluster of refined poses.
struct DockedPose {
  Motion pose;              ///< Moves the ligand from where its file has it.
  double score = 0;         ///< Its packing, in nats: shape, charge and desolvation.
  double clash = 0;         ///< Å³
  double contact = 0;       ///< Å³
  std::size_t members = 0;  ///< How many refined poses are in its cluster.
  double probability = 0;   ///< That the ligand binds there.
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
  /// The mean over all poses, each weighted by its probability.
  double at_best = 0;

  static constexpr double interface_threshold = 0.5;
  bool in_interface() const { return at_best > interface_threshold; }
};

/// What was not asked for is empty.
struct Findings {
  Structure receptor;
  Structure ligand;
  std::vector<Restraint> restraints;
  int cutoff = 1;

  /// The kept restraints, or if there are none those of the likeliest pose. Then those of any
  /// second site, and the grid's largest sets, the most populous first.
  std::vector<CompatibleSet> sets;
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

  std::vector<DockedPose> poses{};  ///< At most ten, the likeliest first.
  bool pose_is_fixed = false;       ///< Whether the first set's pose is sure.
  std::string pose_basis{};         ///< A sentence on why it is, or is not.
  /// The share of random pairs of residues, like the linked ones, that would have been kept.
  std::optional<double> kept_by_chance{};
};

/// The pair of atoms that comes nearest to meeting the restraint, with the ligand moved by `pose`.
/// Of several that meet it, the shortest.
AtomPair nearest_pair(const Restraint& restraint, const Motion& pose);

/// In Å, between the atoms of that pair.
double distance_in_pose(const Restraint& restraint, const Motion& pose);

/// From an exact_sets.out: how many complexes would meet at least k restraints, had those with the
/// given numbers, less 1, been left out. With many restraints, the lower k may be missing.
std::map<int, double> complexes_without(const std::filesystem::path& exact_sets,
                                        const std::set<int>& dropped);

}  // namespace sixdock
