// From a built assembly to a row for each copy.
#pragma once

#include <memory>
#include <vector>

#include "fit/assembly/builder.hpp"

namespace sixdock::fitting {

/// It has its placements and missed links. `domains` gets those of each placed subunit.
Assembly finished(const AssemblyTask& task, Built built,
                  const std::shared_ptr<const Backend>& backend,
                  std::vector<std::vector<DomainFit>>& domains);

}  // namespace sixdock::fitting
