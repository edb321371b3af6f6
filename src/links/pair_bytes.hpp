// A network's searched pair as the bytes of a unit of work.
#pragma once

#include <string>
#include <string_view>

#include "sixdock/links/network.hpp"

namespace sixdock::links {

/// What its search has found. Its molecules and restraints are not part of that.
std::string pair_bytes(LinkedPair pair);

/// The pair's findings must hold its molecules and restraints.
void read_pair_bytes(std::string_view bytes, LinkedPair& pair);

}  // namespace sixdock::links
