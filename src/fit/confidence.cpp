#include "fit/confidence.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "judge/fit_limits.hpp"

namespace sixdock::fitting {

std::size_t equal_sites(const std::vector<ScoredPose>& poses, const RigidBody& body) {
  std::size_t count = std::min<std::size_t>(poses.size(), 1);
  for (; count < poses.size(); ++count) {
    const ScoredPose& next = poses[count];
    const auto is_in_the_way = [&](const ScoredPose& other) {
      return clash(body, other.pose, body, next.pose);
    };
    if (next.score < judging::least_copy_gain * poses.front().score ||
        std::ranges::any_of(std::span(poses).first(count), is_in_the_way)) {
      break;
    }
  }
  return count;
}

// The last of them keeps its rank, for the case that it is wrong after all.
WrongPoses wrong_poses_after(std::size_t right, const std::vector<ScoredPose>& poses) {
  std::vector<double> scores;
  for (std::size_t i = std::max<std::size_t>(right, 1) - 1; i < poses.size(); ++i) {
    scores.push_back(poses[i].score);
  }
  return WrongPoses::among(scores);
}

// A further site is a rival only if the best is a like fold that has outscored it. The farther both
// stand above the wrong poses, the less likely it is that two folds come so close.
Confidence confidence_in(const std::vector<ScoredPose>& poses, std::size_t copies,
                         const WrongPoses& wrong, const RigidBody& body, const WorkingMap& map) {
  if (poses.empty()) return {};
  const double best = poses.front().score;
  double against = std::exp(-wrong.log_odds(best));
  for (std::size_t i = 1; i < poses.size(); ++i) {
    const double odds = std::exp(-wrong.lead(best - poses[i].score));
    const double lead =
        std::max((poses[i].score - wrong.even()) / (wrong.even() - wrong.reach), 1.0);
    against += i < copies ? odds / (lead * lead) : odds;
  }
  // A pose that overlaps its own mates is at most one of several. That is not so of a map, which
  // may well hold a part of its neighbours.
  const bool is_map = body.model.atoms.front().residue_name == pseudo_residue;
  const auto overlaps = std::ranges::count_if(map.symmetry.motions, [&](const Motion& motion) {
    const Pose mate = product(motion, poses.front().pose);
    return !is_map && !body.shape.coincide(mate, poses.front().pose, map.resolution / 2) &&
           clash(body, mate, body, poses.front().pose);
  });
  const double next = copies < poses.size() ? poses[copies].score : wrong.reach;
  Confidence made{.copies = static_cast<int>(copies),
                  .gap = std::max((best - next) / wrong.width, 0.0),
                  .share_in_density = map.share_in_density(body.shape, poses.front().pose),
                  .probability = 1 / (1 + against) / static_cast<double>(1 + overlaps),
                  .by_chance = wrong.expected_above(best)};
  made.is_sure = made.probability >= judging::sure_probability;
  return made;
}

// Poses that score alike because none is right are no copies. So the last copy must itself be sure,
// against the poses that follow it.
SearchResult weighed(std::vector<ScoredPose> poses, const RigidBody& body, const WorkingMap& map,
                     std::optional<WrongPoses> known) {
  const auto wrong_after = [&](std::size_t right) {
    return known ? *known : wrong_poses_after(right, poses);
  };
  std::size_t copies = equal_sites(poses, body);
  while (copies > 1 &&
         wrong_after(copies).log_odds(poses[copies - 1].score) < judging::sure_log_odds()) {
    --copies;
  }
  const WrongPoses wrong = wrong_after(copies);
  const Confidence confidence = confidence_in(poses, copies, wrong, body, map);
  return {std::move(poses), confidence, wrong};
}

}  // namespace sixdock::fitting
