// How clearly the best poses stand out.
#pragma once

#include <cstddef>
#include <vector>

#include "fit/prepared_map.hpp"
#include "sixdock/fit/fit.hpp"

namespace sixdock::fitting {

/// So many poses besides the copies are refined to the end, to show what wrong poses reach.
inline constexpr std::size_t rivals_wanted = 20;

/// What is known of the scores of wrong poses in this map, in rel-z.
struct WrongPoses {
  double reach = 0;  ///< What a search would find them to reach, though it has none to show.
  double sigma = 1;  ///< The unit of a gap.

  /// In sigma: by how much a rel-z leads all that follows the first `count` solutions.
  double lead(double rel_z, const std::vector<Solution>& solutions, std::size_t count) const;
};

/// From the scores of poses picked without regard to the map. If the search has rivals of its own
/// from a scan at the map's resolution, those show what wrong poses reach.
WrongPoses wrong_poses(const std::vector<double>& random_rel_z, bool has_rivals);

/// The solutions are in order, the best first.
Confidence confidence_in(const std::vector<Solution>& solutions, const WrongPoses& wrong,
                         const RigidBody& body, const WorkingMap& map);

}  // namespace sixdock::fitting
