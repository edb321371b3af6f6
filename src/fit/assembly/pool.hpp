// What an assembly keeps of a model's last search.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "fit/assembly/partial_assembly.hpp"
#include "fit/confidence.hpp"

namespace sixdock::fitting {

struct Pool {
  std::vector<Solution> solutions;  ///< The best first, links included.
  std::size_t sites = 0;            ///< How many of the first are equal sites.
  /// The rel-z of a typical wrong pose, less what its missed links cost. A pose that the search did
  /// not keep is taken to reach that, so a pose can't become sure just by outlasting the others.
  double floor = 0;
  double sigma = 1;
  int searches = 0;  ///< How many have gone into it.
};

/// How a model is sought.
struct Effort {
  bool laplace = true;
  bool may_go_finer = false;
};

/// Searches the density that the assembly leaves, and refines the earlier pool's poses there too.
/// The task's store may know the answer already.
Pool searched(const PartialAssembly& assembly, std::size_t model, const Effort& effort,
              const Pool& earlier, const std::shared_ptr<const Backend>& backend);

/// If not, an effort that may go finer would only repeat the one that may not.
bool can_go_finer(const PartialAssembly& assembly, std::size_t model);

/// The model's domains, in the shape in which it fits best by itself.
PlacedDomains best_shape(const AssemblyTask& task, std::size_t model,
                         const std::shared_ptr<const Backend>& backend);

}  // namespace sixdock::fitting
