// The few poses that stand best for a posterior.
#pragma once

#include <vector>

#include "judge/links/posterior.hpp"

namespace sixdock::judging {

struct LikelyPose {
  DockedPose docked;  ///< Without its clash and contact.
  const Answer* answer = nullptr;
};

/// At most ten, the likeliest first, and `site_radius` or more apart. Two neighbours can both be
/// right, so their probabilities need not add up to 1 or less.
std::vector<LikelyPose> likely_poses(const Posterior& posterior, const InteractionProblem& problem);

}  // namespace sixdock::judging
