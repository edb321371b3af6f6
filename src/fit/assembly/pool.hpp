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
  // Of the last.
  std::size_t among = 0;   ///< How many subunits were placed.
  double room = INFINITY;  ///< In Å³: the density that was left.
  double room_when_finer = INFINITY;
};

/// Searches the density that the assembly leaves, and refines the earlier pool's poses there too.
/// The task's store may know the answer already.
Pool searched(const PartialAssembly& assembly, std::size_t model, bool may_go_finer,
              const Pool& earlier, const std::shared_ptr<const Backend>& backend);

/// Whether searched() would have too little that is new to work with.
bool is_searched(const PartialAssembly& assembly, const Pool& pool, bool may_go_finer);

/// Adds the best poses that the model has in `guessed`, as they score in `assembly`.
void add_poses_among(const PartialAssembly& guessed, const PartialAssembly& assembly,
                     std::size_t model, Pool& pool, const std::shared_ptr<const Backend>& backend);

/// If not, a search that may go finer would only repeat one that may not.
bool can_go_finer(const PartialAssembly& assembly, std::size_t model);

/// The model's domains, in the shape in which it fits best by itself.
PlacedDomains best_shape(const AssemblyTask& task, const Domains& domains,
                         const std::shared_ptr<const Backend>& backend);

}  // namespace sixdock::fitting
