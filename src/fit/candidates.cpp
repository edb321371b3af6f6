#include "fit/candidates.hpp"

#include <algorithm>
#include <iterator>

#include "fit/refine.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {

std::size_t room_for(const RigidBody& body, const WorkingMap& map) {
  return static_cast<std::size_t>(std::min(map.envelope.volume() / body.shape.volume(), 500.0)) + 1;
}

// A voxel keeps one rotation, so a site's other orientations show only beside its peak.
std::vector<ScoredPose> candidates_of(const DensityProblem& problem, const DensityPartial& partial,
                                      const RigidBody& body, const WorkingMap& map,
                                      std::size_t one_in) {
  const std::size_t peaks_wanted = (300 + 2 * room_for(body, map)) / one_in;
  const std::size_t others_wanted = 300 / one_in;
  Grid<float> scores(problem.target.shape);
  std::vector<std::size_t> ranked;
  for (std::size_t i = 0; i < partial.best.size(); ++i) {
    scores.values[problem.candidates[i]] = partial.best[i].squared_score;
    if (partial.best[i].squared_score > 0) ranked.push_back(i);
  }
  std::ranges::stable_sort(ranked, std::greater{},
                           [&](std::size_t i) { return partial.best[i].squared_score; });
  // Several times as many as are wanted, since some lie in solvent and many repeat a better one.
  std::vector<ScoredPose> peaks;
  std::vector<ScoredPose> others;
  for (const std::size_t i : ranked) {
    if (peaks.size() == 3 * peaks_wanted) break;
    const float square = partial.best[i].squared_score;
    const Int3 t = scores.point(problem.candidates[i]);
    bool is_peak = true;
    const Bounds around = widened({t, t}, 1, all_of(scores.shape));
    for_each_point(around.low, around.high, [&](const Int3& u) { is_peak &= scores[u] <= square; });
    if (!is_peak && others.size() == 8 * others_wanted) continue;
    const Pose pose{problem.rotations.matrix(partial.best[i].rotation),
                    problem.lattice.position(t)};
    // Wrong poses score highest at the molecule's surface, with half of the model in the solvent.
    const double share = map.share_in_density(body.shape, pose);
    (is_peak ? peaks : others).push_back({pose, std::sqrt(square) * share});
  }
  const auto best_of = [&](std::vector<ScoredPose>& poses, std::size_t most) {
    return distinct(poses, body.shape, problem.resolution, most);
  };
  std::vector<ScoredPose> chosen = best_of(peaks, peaks_wanted);
  std::ranges::copy(best_of(others, others_wanted), std::back_inserter(chosen));
  return best_of(chosen, chosen.size());
}

}  // namespace sixdock::fitting
