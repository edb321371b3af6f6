// How likely the best of a search's poses is to be right.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "fit/prepared_map.hpp"
#include "judge/odds.hpp"
#include "sixdock/fit/fit.hpp"

namespace sixdock::fitting {

using judging::WrongPoses;

/// The residue name of atoms that only stand for a map's density.
inline constexpr const char* pseudo_residue = "(map)";

/// What a search has found.
struct SearchResult {
  std::vector<ScoredPose> poses;  ///< Distinct, and the best first.
  Confidence confidence;
  WrongPoses wrong;
  double finest_scan = 0;  ///< The resolution of the last level that was scanned, in Å.
};

/// How many of the first poses could all be there at once, and gain about as much as the best.
std::size_t equal_sites(const std::vector<ScoredPose>& poses, const RigidBody& body);

/// Of a search whose first so many poses may be right.
WrongPoses wrong_poses_after(std::size_t right, const std::vector<ScoredPose>& poses);

/// In the first pose. Those that follow it up to `copies` are further sites, and the rest rivals.
Confidence confidence_in(const std::vector<ScoredPose>& poses, std::size_t copies,
                         const WrongPoses& wrong, const RigidBody& body, const WorkingMap& map);

/// Tells the copies among a search's poses from the wrong ones, and weighs the best against those,
/// unless another search has already measured wrong poses.
SearchResult weighed(std::vector<ScoredPose> poses, const RigidBody& body, const WorkingMap& map,
                     std::optional<WrongPoses> known = {});

}  // namespace sixdock::fitting
