// What a user says of where a table's proteins are in the structures.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sixdock::links {

/// Where a protein of the table is in the structures.
struct ProteinChain {
  std::string protein;  ///< Its whole name, or a part: P08518 or Rpb2 for sp|P08518|Rpb2.
  std::string chain;
  int body = 0;    ///< Only links between bodies are kept, with the lower body's end first.
  int offset = 0;  ///< Added to the table's residue numbers.
};

struct MappingOptions {
  /// What the user says. A body of -1 stands for any that has the chain.
  std::vector<ProteinChain> chains{};
  std::optional<std::string> atom{};
  int max_move = 0;  ///< An end that is not modelled may move by this many residues.
};

}  // namespace sixdock::links
