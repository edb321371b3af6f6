// What an assembly keeps of a model's last search.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "fit/assembly/partial_assembly.hpp"
#include "fit/confidence.hpp"

namespace sixdock::fitting {

struct Pool {
  std::vector<ScoredPose> poses;  ///< The best first. They are scored without their links.
  std::size_t sites = 0;          ///< How many of the first are equal sites.
  /// A pose that the search did not keep is taken to score as these do, so a pose can't become sure
  /// just by outlasting the others.
  WrongPoses wrong;
  int searches = 0;  ///< How many have gone into it.
};

/// Searches the density that the assembly leaves, and refines the earlier pool's poses there too.
/// The task's store may know the answer already.
Pool searched(const PartialAssembly& assembly, std::size_t model, bool may_go_finer,
              const Pool& earlier, const std::shared_ptr<const Backend>& backend);

/// The pool's poses in their order, with the gain of their links to the placed subunits. Those that
/// the assembly does not allow are `ruled_out`.
std::vector<ScoredPose> still_possible(const PartialAssembly& assembly, std::size_t model,
                                       const Pool& pool);

/// If not, a search that may go finer would only repeat one that may not.
bool can_go_finer(const PartialAssembly& assembly, std::size_t model);

/// The model's domains, in the shape in which it fits best by itself.
PlacedDomains best_shape(const AssemblyTask& task, std::size_t model,
                         const std::shared_ptr<const Backend>& backend);

}  // namespace sixdock::fitting
