// What each atom brings to an interface.
#pragma once

#include <vector>

#include "sixdock/structure.hpp"

namespace sixdock::docking {

struct AtomWeights {
  /// How surely it is where the file has it: 1, but for the exposed ends of side chains.
  float firmness = 1;
  float charge = 0;
  /// 1 in a greasy side chain, and less than 0 in a charged group that holds on to its water.
  float hydrophobicity = 0;
  /// Of a main chain's N or O, the share of its surface that water touches.
  float bare_main_chain = 0;
};

/// One for each atom. The molecule must have no hydrogens.
std::vector<AtomWeights> atom_weights(const Structure& molecule);

}  // namespace sixdock::docking
