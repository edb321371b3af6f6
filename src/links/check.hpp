// How far apart the ends of each link are in a model.
#pragma once

#include <string>
#include <vector>

#include "links/mapping.hpp"

namespace sixdock::links {

struct MeasuredLink {
  Link link;
  std::string left_out{};  ///< Why it cannot be tested in this model. The rest is then empty.
  double distance = 0;     ///< Å, between the nearest copies. It is infinite if an end is buried.
  double bound = 0;        ///< Å. It is longer than the link's own if an end has moved.
  double chance = 0;       ///< The share of random pairs of such residues that are within it.
  std::string atoms{};     ///< Such as "A LYS 27 CA - B LYS 18 CA".
  std::array<Vec3, 2> ends{};
  bool is_between_chains = false;  ///< No single chain has both ends.
};

/// Those whose proteins are in the model. It fills in the account of all rows.
std::vector<MeasuredLink> measure_links(const LinkTable& table, const Structure& model,
                                        const MappingOptions& options, bool through_solvent,
                                        const Log& log, Account& account);

/// The pairs of alpha carbons, of different chains, that are closer than any two atoms can be.
std::size_t clashes_between_chains(const Structure& model);

}  // namespace sixdock::links
