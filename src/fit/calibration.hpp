// What models can tell of the map itself: its voxel size and its hand. The largest are tried
// first, since they show the most.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "sixdock/fit/fit.hpp"

namespace sixdock::fitting {

/// A refined search without constraints, which is neither validated nor judged.
FitResult trial_fit(const PreparedMap& map, const Structure& model, const SearchOptions& options,
                    const std::shared_ptr<const Backend>& backend);

/// Refuses this option, which moves the map, if a constraint already has a place in it.
void require_movable_map(const Constraints& constraints, const std::string& moving_option);

/// With the voxel size that suits the first model that fits surely. If none does, it warns.
PreparedMap with_best_voxel_size(const PreparedMap& map, std::vector<const Structure*> models,
                                 const SearchOptions& options,
                                 const std::shared_ptr<const Backend>& backend, const Log& log);

/// In the hand that the first model to settle it prefers, and that hand's lead in sigma. If no
/// model settles it, the map stays as it is, and the lead is the widest that any gave.
std::pair<PreparedMap, double> in_better_hand(const PreparedMap& map,
                                              std::vector<const Structure*> models,
                                              const SearchOptions& options,
                                              const std::shared_ptr<const Backend>& backend);

/// Warns if a model that is surely in its place is of another size than its density.
void check_voxel_size(const PreparedMap& map, const Structure& placed, const Log& log);

}  // namespace sixdock::fitting
