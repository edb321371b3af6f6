#include "sixdock/fit/voxel_size.hpp"

#include <cmath>
#include <map>

#include "fit/likelihood.hpp"
#include "fit/prepared_map.hpp"

namespace sixdock {

// An enlarged model reads the map as if its voxels were smaller by as much. The likelihood goes by
// the spacing of helices and sheets more than by the outline, which a micelle or a blur would
// swell.
VoxelScale best_voxel_scale(const PreparedMap& map, const Structure& placed) {
  using namespace fitting;
  constexpr double step = 0.015;
  constexpr int most_steps = 9;
  const RigidBody body(placed);
  const double resolution = map.data().resolution;
  // Weights that favour the core would make the model look smaller than it is.
  const Likelihood given(map.data().whitened(1), body, false);
  const auto refined = [&](int steps, const Pose& start) {
    const Likelihood enlarged = given.stretched(std::exp(steps * step));
    return maximised([&](const Pose& pose) { return enlarged.at(pose); }, start, body.shape,
                     {resolution / 4, resolution / 100});
  };
  std::map<int, ScoredPose> tried{{0, refined(0, {identity_matrix, body.shape.centre()})}};
  const auto next_to = [&](int from, int way) {
    if (!tried.contains(from + way)) tried[from + way] = refined(from + way, tried.at(from).pose);
    return tried.at(from + way).score;
  };
  int best = 0;
  for (const int way : {-1, 1}) {
    while (std::abs(best) < most_steps && next_to(best, way) > tried.at(best).score) best += way;
  }
  // The top of the parabola through the best step and its neighbours.
  const double top = tried.at(best).score;
  const double below = top - next_to(best, -1);
  const double above = top - next_to(best, 1);
  const double offset = below > 0 && above > 0 ? (below - above) / (below + above) / 2 : 0;
  return {std::exp(-(best + offset) * step), top - tried.at(0).score};
}

}  // namespace sixdock
