#include "fit/candidates.hpp"

#include <algorithm>
#include <iterator>

#include "fit/refine.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {
namespace {

constexpr std::size_t least_candidates = 50;

/// Two for each copy that the density has room for, and enough more to find a rival.
std::size_t peaks_to_take(const DensityProblem& problem, const WorkingMap& map) {
  const double room = map.envelope_volume() / problem.model_volume;
  return static_cast<std::size_t>(std::min(least_candidates + 2 * room, 1000.0));
}

}  // namespace

// A voxel keeps one rotation, so a site's other orientations show only beside its peak.
std::vector<ScoredPose> candidates_of(const DensityProblem& problem, const DensityPartial& partial,
                                      const Shape& model, const WorkingMap& map) {
  Grid<float> scores(problem.target.shape);
  for (std::size_t i = 0; i < partial.best.size(); ++i) {
    scores.values[problem.candidates[i]] = partial.best[i].squared_score;
  }
  std::vector<ScoredPose> peaks;
  std::vector<ScoredPose> others;
  for (std::size_t i = 0; i < partial.best.size(); ++i) {
    const float square = partial.best[i].squared_score;
    if (square <= 0) continue;
    const Int3 t = scores.point(problem.candidates[i]);
    bool is_peak = true;
    const Bounds around = widened({t, t}, 1, all_of(scores.shape));
    for_each_point(around.low, around.high, [&](const Int3& u) { is_peak &= scores[u] <= square; });
    const Pose pose{problem.rotations.matrix(partial.best[i].rotation),
                    problem.lattice.position(t)};
    (is_peak ? peaks : others).push_back({pose, std::sqrt(square)});
  }
  keep_those_in_density(peaks, model, map);
  const auto best_of = [&](std::vector<ScoredPose>& poses, std::size_t most) {
    return distinct(std::move(poses), model, map.resolution, most);
  };
  std::vector<ScoredPose> chosen = best_of(peaks, peaks_to_take(problem, map));
  std::ranges::copy(best_of(others, least_candidates), std::back_inserter(chosen));
  return best_of(chosen, chosen.size());
}

void keep_those_in_density(std::vector<ScoredPose>& poses, const Shape& model,
                           const WorkingMap& map) {
  const auto share = [&](const ScoredPose& one) { return map.share_in_density(model, one.pose); };
  double best = 0;
  for (const ScoredPose& one : poses) best = std::max(best, share(one));
  std::erase_if(poses, [&](const ScoredPose& one) { return share(one) < best / 2; });
}

}  // namespace sixdock::fitting
