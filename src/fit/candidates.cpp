#include "fit/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>

#include "fit/likelihood.hpp"
#include "fit/low_pass.hpp"
#include "fit/refine.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {

static double knob(const char* name, double usual) {
  const char* text = std::getenv(name);
  return text ? std::atof(text) : usual;
}

std::size_t room_for(const RigidBody& body, const WorkingMap& map) {
  return static_cast<std::size_t>(std::min(map.envelope.volume() / body.shape.volume(), 500.0)) + 1;
}

// The likelihood takes the map's variance at the model's atoms. Its mean over all rotations about a
// place stands in for that, and so one correlation is left.
ScoredProblem correlation_scan(const WhitenedMap& map, const RigidBody& body, bool core_weighted,
                               const Mask& centres, const Bounds& box) {
  const Likelihood likelihood(map, body, core_weighted);
  const double spacing = map.whitened.lattice.spacing;
  // The box holds the whole model however it is turned.
  const double width = knob("K_WIDTH", 2) * body.shape.reach() / spacing + 2;
  const Vec3 least = max_each(to_vec3(box.shape()), {width, width, width});
  require_room_for_box(least);
  const Int3 shape = scored_box(to_int3(least));

  ScoredProblem problem{.channels = {{Grid<float>(shape)}},
                        .lattice = {map.whitened.lattice.position(box.low), spacing}};
  auto& [matched, points] = problem.channels.front();
  for (const auto& [offset, weight] : likelihood.beads()) {
    points.push_back({{offset[0], offset[1], offset[2]}, weight});
  }
  Grid<float> variance(box.shape());
  for_each_point(box.low, box.high, [&](const Int3& t) {
    matched[t - box.low] = map.voxels[t].matched;
    variance[t - box.low] = map.voxels[t].variance;
  });
  const double floor = knob("K_FLOOR", 0.1);
  if (const double sigma = knob("K_PRE", 0); sigma > 0) {
    const Grid<float> local = blurred(variance, sigma * body.shape.radius() / spacing);
    const double pre_floor = knob("K_PREFLOOR", 0.3);
    for_each_point(box.shape(), [&](const Int3& t) {
      matched[t] /= std::sqrt(local[t] + pre_floor);
      variance[t] /= local[t] + pre_floor;
    });
  }
  variance = blurred(variance, knob("K_SIGMA", 0.58) * body.shape.radius() / spacing);
  const double power = knob("K_POWER", 0.5);
  for_each_point(box.shape(), [&](const Int3& t) {
    if (centres[t + box.low] == 0) return;
    problem.places.push_back(matched.index(t));
    problem.scales.push_back(
        static_cast<float>(1 / (likelihood.deviation() * std::sqrt(likelihood.terms()) *
                                std::pow(variance[t] + floor, power))));
  });
  return problem;
}

// A voxel keeps one rotation, so a site's other orientations show only beside its peak.
std::vector<ScoredPose> candidates_of(const ScoredProblem& problem, const ScoredPartial& partial,
                                      const RigidBody& body, const WorkingMap& map, int level,
                                      std::size_t one_in) {
  const std::size_t peaks_wanted = (300 + 2 * room_for(body, map)) / one_in;
  const std::size_t others_wanted = 300 / one_in;
  std::vector<ScoredPose> peaks;
  std::vector<ScoredPose> others;
  std::optional<Likelihood> exact;
  if (knob("K_EXACT", 0) > 0) exact = Likelihood(map.whitened(level), body, true).subsampled(1000);
  const double share_power = knob("K_SHARE", 1);
  // Several times as many as are wanted, since some lie in solvent and many repeat a better one.
  for (const auto& [pose, score, is_summit] :
       best_peaks(problem, partial, 3 * peaks_wanted, 8 * others_wanted)) {
    // Wrong poses score highest at the molecule's surface, with half of the model in the solvent.
    const double share = std::pow(map.share_in_density(body.shape, pose), share_power);
    const double value = exact ? std::sqrt(std::max(exact->at(pose).value, 0.0)) : score;
    if (value > 0) (is_summit ? peaks : others).push_back({pose, value * share});
  }
  const auto best_of = [&](std::vector<ScoredPose>& poses, std::size_t most) {
    return distinct(poses, body.shape, map.resolution_at(level), most);
  };
  std::vector<ScoredPose> chosen = best_of(peaks, peaks_wanted);
  std::ranges::copy(best_of(others, others_wanted), std::back_inserter(chosen));
  return best_of(chosen, chosen.size());
}

}  // namespace sixdock::fitting
