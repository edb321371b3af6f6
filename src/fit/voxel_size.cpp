#include "sixdock/fit/voxel_size.hpp"

#include <cmath>
#include <map>

#include "fit/refine.hpp"
#include "fit/search.hpp"

namespace sixdock {

// A pose whose matrix is scaled reads the map as if its voxels were smaller by as much. The score
// is the filtered one, which goes by the spacing of helices and sheets. The unfiltered one goes by
// the outline, and so by how blurred the map is.
VoxelScale best_voxel_scale(const PreparedMap& map, const Structure& placed,
                            const SearchOptions& options) {
  using namespace fitting;
  constexpr double step = 0.01;
  constexpr int most_steps = 12;
  // Proteins scatter strongly at 10 Å and at 4.7 Å. If a map is cut off within such a band, a model
  // gains by swelling until all of its own band is inside. A little blur takes that gain away.
  const int level = map.data().resolution <= 12 ? 3 : 0;
  const RigidBody body(placed);
  const PoseConstraints none;
  DensityOptions scoring = scoring_for(options, true);
  scoring.laplace = true;
  const Refiner refiner(map.data(), level, body, scoring, none);
  const auto rel_z = [&](const ScoredPose& one) { return refiner.solution(one).rel_z; };
  std::map<int, ScoredPose> tried{{0, refiner.polished({identity_matrix, body.shape.centre()})}};
  const auto next_to = [&](int from, int way) {
    if (!tried.contains(from + way)) {
      const auto& [turn, shift] = tried.at(from).pose;
      const double by = std::exp(way * step);
      tried[from + way] = refiner.polished({{turn.x * by, turn.y * by, turn.z * by}, shift});
    }
    return rel_z(tried.at(from + way));
  };
  int best = 0;
  for (const int way : {-1, 1}) {
    while (std::abs(best) < most_steps && next_to(best, way) > rel_z(tried.at(best))) best += way;
  }
  // The top of the parabola through the best step and its neighbours.
  const double top = rel_z(tried.at(best));
  const double below = top - next_to(best, -1);
  const double above = top - next_to(best, 1);
  const double offset = below > 0 && above > 0 ? (below - above) / (below + above) / 2 : 0;
  // Half the square of a z-score is a log-likelihood.
  const double before = std::max(rel_z(tried.at(0)), 0.0);
  return {std::exp(-(best + offset) * step), std::sqrt(std::max(top * top - before * before, 0.0))};
}

}  // namespace sixdock
