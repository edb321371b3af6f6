// Docking every pair of subunits that a table's links join.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/backend.hpp"
#include "sixdock/interaction/result.hpp"
#include "sixdock/links/mapping.hpp"
#include "sixdock/links/table.hpp"
#include "sixdock/result_files.hpp"
#include "sixdock/work.hpp"

namespace sixdock::links {

struct NetworkOptions {
  MappingOptions mapping{};
  InteractionOptions search{};  ///< Its analyses are always docking and the interface.
  bool by_chain = false;        ///< Each chain is a subunit, as it is in a single structure.
  bool full_scan = false;       ///< Count complexes at the search's spacing, even if under 4 Å.
  std::shared_ptr<const Backend> backend{};  ///< By default `cpu`.
  int threads = 0;                           ///< 0 for all the cores.
  Log details{};                             ///< Takes the log of each pair's search.
  /// As for select_by_plddt(). Without it, predicted models lose what is badly predicted.
  std::optional<double> min_plddt{};
};

struct LinkedPair {
  std::string receptor;  ///< The name of the larger subunit.
  std::string ligand;
  std::vector<std::string> links;  ///< Each with its proteins, linker, score and row.
  // A pair with a single link is not searched, and has none of the rest.
  std::string folder{};           ///< That of its files, such as "01-Rpb1-Rpb2".
  std::string restraints_file{};  ///< Its text.
  InteractionResult result{};
  double angle = 0;  ///< That of the rotations, in degrees.
  std::vector<std::string> warnings{};

  std::string name() const { return receptor + " - " + ligand; }
  std::size_t kept() const;
  /// Its assessment's headline, and the first doubt.
  std::string answer() const;
};

struct Network {
  std::vector<std::string> subunits;  ///< Their names, without copies that another stands for.
  std::vector<LinkedPair> pairs;      ///< Those that were searched, the largest first.
  std::vector<LinkedPair> single_links;
  std::string account;  ///< What has become of the table's rows.
  Assessment assessment;
};

/// Each structure is a rigid subunit. Of one in several copies, only the most complete is paired
/// with others. It is paired with its next copy by the links that it cannot meet alone.
/// Each pair is a unit of work. One that cannot be searched ends the call with an error.
Network network(const LinkTable& table, std::vector<Structure> structures,
                const NetworkOptions& options = {}, const Log& log = {},
                const WorkStore& store = {});

/// Adds pairs.csv, verdicts.csv, and a folder for each pair.
void add_results(ResultFiles& files, const Network& network, const std::string& delimiter = "");

}  // namespace sixdock::links
