// Counting the pairs of atoms of different bodies that are too close.
#pragma once

#include <cstddef>
#include <vector>

#include "sixdock/clash.hpp"
#include "structure/atoms.hpp"

namespace sixdock::detail {

/// Between each two bodies, of which one is among the first `tested`. `distance` is in Å.
std::vector<Clash> clashes_among(const std::vector<AtomList>& bodies, double distance,
                                 std::size_t tested = -1);

/// Of their heavy atoms, at Clash::distance.
std::vector<Clash> clashes_among(const std::vector<Structure>& subunits, std::size_t tested);

}  // namespace sixdock::detail
