// Merging poses that are one and the same answer.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "rigid/shape.hpp"

namespace sixdock::rigid {

struct PoseGroup {
  std::size_t best = 0;  ///< Its index among the poses.
  std::size_t size = 0;
};

/// Which poses count as the same.
struct Sameness {
  double reach = 0;  ///< In Å. Poses whose centres are farther apart never do.
  std::function<bool(const Pose& pose, const Pose& better)> holds;
};

/// Within that RMSD, in Å. The model must outlive it.
Sameness within_rmsd(const Shape& model, double tolerance);

/// From the best score down, each pose joins the first group whose best is the same, or starts a
/// new one. It stops at `most` groups.
std::vector<PoseGroup> grouped(const std::vector<ScoredPose>& poses, const Sameness& same,
                               std::size_t most = -1);

/// The best pose of each such group.
std::vector<ScoredPose> merged(const std::vector<ScoredPose>& poses, const Sameness& same,
                               std::size_t most = -1);

}  // namespace sixdock::rigid
