// Which of a file's atoms make one body, and which of those make each chain.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "sixdock/ensemble.hpp"

namespace sixdock::detail {

/// Where a file says that something ends. Each is the index of the next atom, in rising order.
struct Boundaries {
  std::vector<std::size_t> models;
  std::vector<std::size_t> chains;  ///< TER and END records.
};

/// Gives out chain ids that are not in use: single characters while they last.
class SpareChainIds {
 public:
  void avoid(const std::vector<Atom>& atoms);
  std::string next();

 private:
  std::set<std::string> used_;
  std::size_t tried_ = 0;
};

/// Gives each chain an id of its own. Unless `all_models`, it drops the atoms from the first model,
/// or copy of a chain, that lies on top of those before it. `locations` has a letter for each atom.
void settle_chains(std::vector<Atom>& atoms, const std::string& locations,
                   const Boundaries& boundaries, bool all_models, const std::string& source,
                   const Log& log);

}  // namespace sixdock::detail
