// Building an assembly subunit by subunit, with a few alternatives kept side by side.
#pragma once

#include <memory>
#include <vector>

#include "fit/partial_assembly.hpp"

namespace sixdock::fitting {

/// The assemblies to which nothing more can be added with confidence, the best first. If none is
/// credible, the one that is returned has no subunits.
std::vector<PartialAssembly> beam_search(const AssemblyTask& task,
                                         std::shared_ptr<const Backend> backend, const Log& log);

}  // namespace sixdock::fitting
