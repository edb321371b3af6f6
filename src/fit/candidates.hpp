// The scan of a level, and the poses that it finds worth refining.
#pragma once

#include <vector>

#include "fit/likelihood.hpp"
#include "fit/search.hpp"

namespace sixdock::fitting {

/// How many copies of the model the density has room for, at the most.
std::size_t room_for(const RigidBody& body, const WorkingMap& map);

/// Scores about the correlation that the likelihood rests on, with the model's centre at each of
/// `centres` and its map cut to `box`. It has no rotations yet.
ScoredProblem correlation_scan(const SearchInput& input, const Likelihood& likelihood,
                               const Mask& centres, const Bounds& box);

/// The highest peaks of the scan of a level, and the highest poses beside them, the best first.
/// They are ranked by the likelihood at that level, of which a sample will do.
std::vector<ScoredPose> candidates_of(const ScoredProblem& problem, const ScoredPartial& partial,
                                      const SearchInput& input, const Likelihood& sample,
                                      std::size_t one_in = 1);

}  // namespace sixdock::fitting
