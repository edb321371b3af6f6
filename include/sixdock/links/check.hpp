// Measuring a table's links in models, and ranking the models.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "sixdock/assessment.hpp"
#include "sixdock/links/mapping.hpp"
#include "sixdock/links/table.hpp"
#include "sixdock/result_files.hpp"
#include "sixdock/structure.hpp"

namespace sixdock::links {

/// In Å, for TableOptions::usual_bound. A path round the surface is longer than the straight line,
/// most often by a sixth or less.
inline constexpr double usual_solvent_bound = 35;

struct CheckOptions {
  MappingOptions mapping{};
  bool through_solvent = false;  ///< Along the shortest path outside the model.
  int threads = 0;               ///< 0 for all the cores.
};

/// A link as the table gives it.
struct ListedLink {
  std::string end1;  ///< Such as "Rpb2 12".
  std::string end2;
  std::string linker;
  std::string score;
  std::string fdr;
  std::string rows;  ///< Where it is in the table.
};

/// A link in one model.
struct MeasuredLink {
  std::string left_out{};  ///< Why it cannot be tested in this model. The rest is then empty.
  double distance = 0;     ///< Å, between the nearest copies. It is infinite if an end is buried.
  double bound = 0;        ///< Å. It is longer than the link's own if an end has moved.
  double chance = 0;       ///< The share of random pairs of such residues that are within it.
  std::string atoms{};     ///< Such as "A LYS 27 CA - B LYS 18 CA".
  std::array<Vec3, 2> ends{};
  bool is_between_chains = false;  ///< No single chain has both ends.

  bool is_tested() const { return left_out.empty(); }
  bool holds() const { return is_tested() && distance <= bound; }
  /// "holds", "too long", "buried", or why it is left out.
  std::string state() const;
};

struct LinkCounts {
  int held = 0;
  int tested = 0;
  double by_chance = 0;  ///< How many would hold, were their ends picked at random.
};

struct CheckedModel {
  std::string name;
  std::vector<MeasuredLink> links{};  ///< One for each of the check's.
  LinkCounts all{};
  LinkCounts between_chains{};
  std::size_t clashes = 0;  ///< Pairs of alpha carbons, of different chains, that are too close.
  bool interpenetrates = false;
  int rank = 0;    ///< From 1. Models that the links cannot tell apart share a rank.
  int behind = 0;  ///< The best model's lead, in the links that both have the residues for.
};

struct Check {
  std::vector<ListedLink> links;     ///< Those whose proteins some model has.
  std::vector<CheckedModel> models;  ///< The best first.
  Structure best;
  std::string account;  ///< What has become of the table's rows, in the best model.
  Assessment assessment;
};

/// A model that is read when its turn comes, on any thread, so that few are in memory at once.
struct ModelToCheck {
  std::string name;
  std::function<Structure()> read;
};

/// A model that is bad input is left out, which leaves the answer in doubt.
Check check(const LinkTable& table, const std::vector<ModelToCheck>& models,
            const CheckOptions& options = {}, const Log& log = {});
Check check(const LinkTable& table, const std::vector<std::filesystem::path>& models,
            const CheckOptions& options = {}, const Log& log = {});

/// Adds models.csv and distances.csv. With no delimiter, commas part the columns.
void add_results(ResultFiles& files, const Check& check, const std::string& delimiter = "");

}  // namespace sixdock::links
