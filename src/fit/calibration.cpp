#include "fit/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include "fit/likelihood.hpp"
#include "judge/fit_limits.hpp"
#include "sixdock/fit/voxel_size.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::fitting {
namespace {

/// A size that is printed in full gives the same map when a user types it.
double to_four_digits(double size) {
  const double scale = std::pow(10, 3 - std::floor(std::log10(size)));
  return std::round(size * scale) / scale;
}

/// Chains that lie farther apart than the map has them would pass for larger voxels. So the largest
/// must show at least half of the change by itself.
bool holds_within_a_chain(const PreparedMap& map, Structure placed, double factor) {
  std::map<std::string, std::size_t> sizes;
  for (const Atom& atom : placed.atoms) ++sizes[chain_name(atom)];
  const auto by_size = [](const auto& one) { return one.second; };
  const std::string largest = std::ranges::max_element(sizes, {}, by_size)->first;
  if (std::erase_if(placed.atoms, [&](const Atom& one) { return chain_name(one) != largest; }) ==
      0) {
    return true;
  }
  return (best_voxel_scale(map, placed).factor - 1) / (factor - 1) > 0.5;
}

/// A small model can't earn so wide a lead in the wrong hand. A large one can, from its outline and
/// its helices, but the map's finer detail then hardly correlates with it.
bool shows_its_hand(const SearchResult& found, const RigidBody& posed, const SearchInput& input) {
  const auto& [pose, best] = found.poses.front();
  if (found.wrong.log_odds(best) < 5 * judging::sure_log_odds()) return false;
  const bool core_weighted = input.options.core_weighted;
  const Likelihood outline(input.map.whitened(first_level(input)), posed, core_weighted, true);
  const double from_detail = best - std::max(outline.at(pose).value, 0.0);
  const double terms = Likelihood(input.map.whitened(1), posed, core_weighted, true).terms();
  return from_detail > judging::wrong_hand_gain * terms;
}

}  // namespace

bool is_movable(const Constraints& constraints) {
  return constraints.fixed.empty() && !constraints.mask && !constraints.region;
}

void require_movable_map(const SearchOptions& options, const Constraints& constraints) {
  if (is_movable(constraints) || !(options.flip_hand || options.refine_voxel_size)) return;
  throw Error(option(options.flip_hand ? "flip_hand=True" : "refine_voxel_size=True") +
              " moves the map, so it can't go with " + option("fixed") + ", " + option("mask") +
              " or " + option("region") + "; use it in a search of the whole map first");
}

double weigh_other_hand(SearchResult& found, const RigidBody& posed, const Search& search,
                        const SearchInput& input, const std::shared_ptr<const Backend>& backend) {
  if (!input.options.flip_hand && (!has_shape(input) || shows_its_hand(found, posed, input)))
    return 0;
  // What makes a pose sure in the wrong hand is its own mirror image, so only its site is searched.
  const Constraints site{.region =
                             Region{found.poses.front().pose.shift, input.body.shape.radius()}};
  const std::vector<ScoredPose> mirrored =
      found.confidence.is_sure && !input.options.flip_hand
          ? Search({input.map, input.body, input.options, site, input.constraints})
                .mirror_images(backend)
          : search.mirror_images(backend);
  if (mirrored.empty()) return 0;
  const double prior = input.options.flip_hand ? 1 : judging::wrong_hand_odds;
  const double best = found.poses.front().score;
  Confidence& own = found.confidence;
  const double other = judging::probability_of((mirrored.front().score - best) / found.wrong.width +
                                               std::log(prior * own.probability));
  own.probability *= 1 - other;
  own.is_sure = own.probability >= judging::sure_probability;
  return other;
}

// In a blurred map only the outline shows a size, and that is unsure by a part of the resolution.
std::optional<double> better_voxel_size(const PreparedMap& map, const Structure& placed,
                                        const SearchResult& found, const SearchOptions& options) {
  const VoxelScale scale = best_voxel_scale(map, placed);
  const double tolerance =
      std::max(judging::voxel_tolerance, map.data().resolution / (8 * Shape(placed).radius()));
  const double cost = judging::nudge_cost;
  const double gain = (scale.gain - cost) / found.wrong.width;
  const double odds = found.wrong.log_odds(found.poses.front().score) + std::max(gain, 0.0);
  // The map is whitened for a protein of the right size, so a wrong one is at first measured short.
  const bool may_be_off = std::abs(scale.factor - 1) > tolerance * 2 / 3 &&
                          gain >= judging::sure_log_odds() &&
                          holds_within_a_chain(map, placed, scale.factor);
  if (odds < judging::sure_log_odds() || !(may_be_off || options.refine_voxel_size)) return {};
  double size = map.calibration().voxel_size * scale.factor;
  for (int round = 0; round < 2; ++round) {
    const PreparedMap resized = map.with_voxel_size(size);
    const Vec3 middle = centre(placed);
    const Vec3 there =
        resized.data().first + (middle - map.data().first) * (size / map.calibration().voxel_size);
    size *= best_voxel_scale(resized, moved(placed, {identity_matrix, there - middle})).factor;
  }
  const bool is_off = std::abs(size / map.calibration().voxel_size - 1) > tolerance;
  if (!is_off && !options.refine_voxel_size) return {};
  return to_four_digits(size);
}

// Shells without signal lower the gain, so it rises only while there is more.
PreparedMap at_resolution_of(const PreparedMap& map, const Structure& placed) {
  constexpr double step = 0.8;
  constexpr double clear_rise = 1.15;
  constexpr double ample = 200;  // In nats: with this, more signal would place nothing more.
  const RigidBody body(placed);
  const auto gain_in = [&](const PreparedMap& one) {
    const Likelihood likelihood(one.data().whitened(1), body, true);
    const double resolution = one.data().resolution;
    return maximised([&](const Pose& pose) { return likelihood.at(pose); },
                     {identity_matrix, body.shape.centre()}, body.shape,
                     {resolution / 4, resolution / 50})
        .score;
  };
  const double finer = step * map.data().resolution;
  const double gain = gain_in(map);
  if (gain > ample || finer < 2.2 * map.data().map.lattice.spacing) return map;
  const PreparedMap sharper(map.data().taken_at(finer));
  return gain_in(sharper) > clear_rise * gain ? at_resolution_of(sharper, placed) : map;
}

FitResult surest_trial(const PreparedMap& map, std::vector<const Structure*> models,
                       const SearchOptions& options,
                       const std::shared_ptr<const Backend>& backend) {
  constexpr std::size_t most_trials = 3;
  std::ranges::stable_sort(models, std::greater{},
                           [](const Structure* one) { return one->atoms.size(); });
  FitResult first = trial_fit(map, *models.front(), options, backend);
  for (std::size_t i = 1; i < std::min(models.size(), most_trials) && !first.confidence.is_sure;
       ++i) {
    FitResult next = trial_fit(map, *models[i], options, backend);
    if (next.confidence.is_sure) return next;
  }
  return first;
}

}  // namespace sixdock::fitting
