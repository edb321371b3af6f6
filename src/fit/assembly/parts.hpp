// Models of several chains, which stay whole unless the map has their chains arranged otherwise.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fit/assembly/partial_assembly.hpp"

namespace sixdock::fitting {

/// One chain of a model that is broken up.
struct Part {
  std::string chain;
  Pieces atoms;  ///< With the ligands and short chains that lie on it.
  /// Where the model's own arrangement puts it, for each copy of the model that was found.
  std::vector<Pose> expected;
};

/// None if the model stays whole. So many copies of it are sought.
std::vector<Part> parts_of(const Structure& model, std::size_t copies, const AssemblyTask& task,
                           const std::shared_ptr<const Backend>& backend);

}  // namespace sixdock::fitting
