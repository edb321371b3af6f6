// Choosing the rest of an assembly as a whole, from the poses in its models' pools.
//
// A pose gains what it scores above even odds. The best choice is the one without a clash that
// gains most, less its missed links. The odds on a pose are by how much the best choice without it
// falls short. So of two models that look alike, each is measured against the two changing places.
#pragma once

#include <cstddef>
#include <vector>

#include "fit/assembly/pool.hpp"
#include "judge/fit_limits.hpp"

namespace sixdock::fitting {

inline double placing_log_odds() {
  return judging::log_odds_of(judging::placing_probability);
}

struct Chosen {
  std::size_t model = 0;
  Pose pose;
  double log_odds = 0;
  bool has_spare_sites = false;  ///< It might as well have gone to one of them.
};

/// The poses of the best choice that gain enough to be placed, the surest first. There is a
/// pool for each model.
std::vector<Chosen> best_choice(const PartialAssembly& assembly, const std::vector<Pool>& pools);

}  // namespace sixdock::fitting
