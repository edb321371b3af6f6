// Building an assembly: which model to search when, and what to place.
#pragma once

#include <memory>
#include <vector>

#include "fit/assembly/pool.hpp"

namespace sixdock::fitting {

/// Where the further copies of a model may be.
struct Leftover {
  std::vector<ScoredPose> likely;  ///< The best first. They may clash with one another.
  double log_odds = 0;             ///< On the first.
};

struct Built {
  PartialAssembly assembly;
  std::vector<Leftover> leftovers;  ///< For each model.
};

/// The assembly to which nothing more can be added.
Built build(const AssemblyTask& task, const std::shared_ptr<const Backend>& backend,
            const Log& log);

}  // namespace sixdock::fitting
