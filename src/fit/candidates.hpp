// From a scan's scores to the poses that are worth refining.
#pragma once

#include <vector>

#include "fit/prepared_map.hpp"
#include "sixdock/density/partial.hpp"

namespace sixdock::fitting {

/// How many copies of the model the density has room for, at the most.
std::size_t room_for(const RigidBody& body, const WorkingMap& map);

/// The highest peaks of the scan, and the highest poses beside them, the best first.
std::vector<ScoredPose> candidates_of(const DensityProblem& problem, const DensityPartial& partial,
                                      const RigidBody& body, const WorkingMap& map,
                                      std::size_t one_in = 1);

}  // namespace sixdock::fitting
