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

/// A correlation takes no account of how strong the density is, and so can be high in solvent. This
/// drops the poses with under half as many atoms in density as the best has. The bar is relative
/// because the map may show only part of the model.
void keep_those_in_density(std::vector<ScoredPose>& poses, const Shape& model,
                           const WorkingMap& map);

}  // namespace sixdock::fitting
