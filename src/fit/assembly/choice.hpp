// Choosing the rest of an assembly as a whole, from the poses in its models' pools.
//
// A pose gains what it scores above its pool's floor, which is the density that it explains. The
// best choice is the one without a clash that gains most, less its missed links. A pose's margin is
// what the best choice without it falls short by. So of two models that look alike, each is
// measured against the two changing places.
#pragma once

#include <cstddef>
#include <vector>

#include "fit/assembly/pool.hpp"

namespace sixdock::fitting {

struct Chosen {
  std::size_t model = 0;
  Pose pose;
  double margin = 0;             ///< In sigma.
  bool has_spare_sites = false;  ///< It might as well have gone to one of them.
};

/// The poses of the best choice that gain enough to be sure, the widest margin first. There is a
/// pool for each model.
std::vector<Chosen> best_choice(const PartialAssembly& assembly, const std::vector<Pool>& pools);

/// The pool's solutions that the placed subunits allow, the best first, links included.
std::vector<Solution> still_possible(const PartialAssembly& assembly, std::size_t model,
                                     const Pool& pool);

}  // namespace sixdock::fitting
