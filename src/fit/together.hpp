// Refining a placed body among its neighbours.
#pragma once

#include "fit/refine.hpp"

namespace sixdock::fitting {

/// Its best pose nearby: against the map less the neighbours' density, and with their atoms pushing
/// back. The constraints that it does not meet at the start are given up, since pulling on them
/// would take it out of its density. Bodies that take turns at this reach their joint optimum, and
/// only one's part of the map is in memory at a time. One that may not move is only scored.
Solution refined_among(const Structure& neighbours, const WorkingMap& map, const RigidBody& body,
                       const Pose& start, const SearchOptions& options, bool laplace,
                       PoseConstraints constraints, bool may_move = true);

}  // namespace sixdock::fitting
