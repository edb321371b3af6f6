// Building an assembly: which model to search when, and what to place.
#pragma once

#include <memory>

#include "fit/assembly/posterior.hpp"

namespace sixdock::fitting {

struct Built {
  PartialAssembly assembly;  ///< It may have more copies of a model than were asked for.
  Posterior rest;
};

/// The assembly to which more search adds nothing.
Built build(const AssemblyTask& task, const std::shared_ptr<const Backend>& backend,
            const Log& log);

}  // namespace sixdock::fitting
