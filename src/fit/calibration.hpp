// What a fit can tell of the map itself. Another hand or voxel size is a hypothesis like any pose,
// which pays for its freedom by its prior.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "fit/search.hpp"

namespace sixdock::fitting {

/// Whether the map may be mirrored or stretched. It may not if anything already has a place in it.
bool is_movable(const Constraints& constraints);
/// Refuses the options that move the map, if it may not move.
void require_movable_map(const SearchOptions& options, const Constraints& constraints);

/// Weighs what the search has found against the model's mirror image, and lowers its probability
/// to suit. Returns that of the mirror image's best pose. The poses are those of `posed`, whose
/// domains may have moved. The input's body is what is mirrored, since a map of the wrong hand
/// moves them wrongly.
double weigh_other_hand(SearchResult& found, const RigidBody& posed, const Search& search,
                        const SearchInput& input, const std::shared_ptr<const Backend>& backend);

/// The voxel size that suits the placed model, if it is surely better than the map's, or if the
/// options ask for the best whatever it gains.
std::optional<double> better_voxel_size(const PreparedMap& map, const Structure& placed,
                                        const SearchResult& found, const SearchOptions& options);

/// The same map, taken for sharper if the placed model shows that it holds finer signal.
PreparedMap at_resolution_of(const PreparedMap& map, const Structure& placed);

/// A refined search without constraints, which is neither validated nor judged. If it is sure, its
/// map has the hand, voxel size and resolution that the model shows.
FitResult trial_fit(const PreparedMap& map, const Structure& model, const SearchOptions& options,
                    const std::shared_ptr<const Backend>& backend);

/// The trial fit of the first of the largest models that is sure, or else that of the largest.
FitResult surest_trial(const PreparedMap& map, std::vector<const Structure*> models,
                       const SearchOptions& options, const std::shared_ptr<const Backend>& backend);

}  // namespace sixdock::fitting
