#include "fit/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>

#include "fit/low_pass.hpp"
#include "fit/refine.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {

std::size_t room_for(const RigidBody& body, const WorkingMap& map) {
  return static_cast<std::size_t>(std::min(map.envelope.volume() / body.shape.volume(), 500.0)) + 1;
}

// The likelihood divides by the map's deviation at the model's atoms, which would take a second
// correlation. In its stead the map is first levelled, over a part of the model's size, so that no
// rotation gains by reaching into stronger density. What variance is left round a place scales it.
ScoredProblem correlation_scan(const SearchInput& input, const Likelihood& likelihood,
                               const Mask& centres, const Bounds& box) {
  // As parts of the molecule's variance. They keep the solvent's noise from being raised to it.
  constexpr float least_to_level = 0.3F;
  constexpr float least_to_scale = 0.1F;
  const WhitenedMap& map = likelihood.map();
  const double spacing = map.whitened.lattice.spacing;
  const double radius = input.body.shape.radius() / spacing;
  // The box holds the whole model however it is turned.
  const double width = 2 * input.body.shape.reach() / spacing + 2;
  const Vec3 least = max_each(to_vec3(box.shape()), {width, width, width});
  require_room_for_box(least);

  ScoredProblem problem{.channels = {{Grid<float>(scored_box(to_int3(least)))}},
                        .lattice = {map.whitened.lattice.position(box.low), spacing}};
  const WeightedPoints& beads = likelihood.beads();
  for (std::size_t i = 0; i < beads.size(); ++i) {
    problem.channels[0].points.push_back({beads.offset(i), beads.weight(i)});
  }
  Grid<float>& field = problem.channels[0].field;
  Grid<float> variance(box.shape());
  for_each_point(box.shape(),
                 [&](const Int3& t) { variance[t] = map.voxels[t + box.low].variance; });
  const Grid<float> nearby = blurred(variance, 0.3 * radius);
  for_each_point(box.shape(), [&](const Int3& t) {
    field[t] = map.voxels[t + box.low].matched / std::sqrt(nearby[t] + least_to_level);
    variance[t] /= nearby[t] + least_to_level;
  });
  variance = blurred(variance, radius / std::numbers::sqrt3);
  const double chance = likelihood.deviation() * std::sqrt(likelihood.terms());
  for_each_point(box.shape(), [&](const Int3& t) {
    if (centres[t + box.low] == 0) return;
    problem.places.push_back(field.index(t));
    problem.scales.push_back(
        static_cast<float>(1 / (chance * std::sqrt(variance[t] + least_to_scale))));
  });
  return problem;
}

// A voxel keeps one rotation, so a site's other orientations show only beside its peak.
std::vector<ScoredPose> candidates_of(const ScoredProblem& problem, const ScoredPartial& partial,
                                      const SearchInput& input, const Likelihood& sample,
                                      std::size_t one_in) {
  const WorkingMap& map = input.map;
  const RigidBody& body = input.body;
  const std::size_t peaks_wanted = (300 + 2 * room_for(body, map)) / one_in;
  const std::size_t others_wanted = 300 / one_in;
  std::vector<ScoredPose> peaks;
  std::vector<ScoredPose> others;
  // Several times as many as are wanted, since some lie in solvent and many repeat a better one.
  for (const RankedPeak& one : best_peaks(problem, partial, 3 * peaks_wanted, 8 * others_wanted)) {
    const double gain = sample.at(one.pose).value;
    if (!(gain > 0)) continue;
    // Wrong poses score highest at the molecule's surface, with half of the model in the solvent.
    const double share = map.share_in_density(body.shape, one.pose);
    (one.is_summit ? peaks : others).push_back({one.pose, std::sqrt(gain) * share});
  }
  const auto best_of = [&](std::vector<ScoredPose>& poses, std::size_t most) {
    return distinct(poses, body.shape, sample.map().resolution, most);
  };
  std::vector<ScoredPose> chosen = best_of(peaks, peaks_wanted);
  std::ranges::copy(best_of(others, others_wanted), std::back_inserter(chosen));
  return best_of(chosen, chosen.size());
}

}  // namespace sixdock::fitting
