// The rest of an assembly as one sum, and the probability of each pose in it.
//
// A pose gains what its density and its links to placed subunits score above even odds. Two poses
// gain by their links and by how they pack, and can't both be taken if they clash. A pose's
// probability is its share of all the assemblies that the pools allow, so subunits that look alike
// are weighed against changing places, and those that are unsure alone may be sure together.
#pragma once

#include <vector>

#include "fit/assembly/pool.hpp"

namespace sixdock::fitting {

struct Posterior {
  /// The likeliest poses that fit together: one for each copy to come, if there is room, and one
  /// for each further site that nothing else takes. The likeliest is first.
  std::vector<PlacedSubunit> guess;
  std::vector<PlacedSubunit> others;  ///< All other distinct poses, likewise.
};

/// There is a pool for each model, which is empty if it has not been searched.
Posterior posterior_of(const PartialAssembly& assembly, const std::vector<Pool>& pools);

}  // namespace sixdock::fitting
