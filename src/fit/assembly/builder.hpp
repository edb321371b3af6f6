// Building an assembly: which model to search when, and what to place.
#pragma once

#include <memory>
#include <vector>

#include "fit/assembly/pool.hpp"

namespace sixdock::fitting {

/// Why the further copies of a model have no place, and where they may be.
struct Leftover {
  std::vector<Solution> likely;  ///< The best first. They may clash with one another.
  double gap = 0;                ///< Of the first.
  bool is_faint = false;         ///< It would be sure, but for its weak density.
};

struct Built {
  PartialAssembly assembly;
  std::vector<Leftover> leftovers;  ///< For each model.
};

/// The assemblies to which nothing more can be added with confidence, the best first. There are
/// several only if they began with guesses.
std::vector<Built> build(const AssemblyTask& task, const std::shared_ptr<const Backend>& backend,
                         const Log& log);

}  // namespace sixdock::fitting
