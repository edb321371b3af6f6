#include "fit/scan_setup.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "fit/constraints.hpp"
#include "fit/map_statistics.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/density/template.hpp"
#include "sixdock/scan.hpp"

namespace sixdock {
namespace detail {

namespace {

void describe(const RotationSet& rotations, const Int3& box, double spacing, std::size_t places,
              const Log& log) {
  detail::describe(rotations, log);
  inform(log, "Box: " + shape_text(box) + " voxels of " + short_text(spacing) + " Å, with " +
                  std::to_string(places) + " places for the model's centre");
}

std::vector<float> highest_squares(std::vector<float> values, std::size_t count) {
  for (float& value : values) value *= value;
  const auto end = values.begin() + static_cast<std::ptrdiff_t>(std::min(count, values.size()));
  std::ranges::nth_element(values, end, std::greater{});
  values.erase(end, values.end());
  std::ranges::sort(values, std::greater{});
  return values;
}

/// Over empty space, single precision leaves a variance of up to about half of this. Some of that
/// is noise, which thins out in a large box. The rest is faint copies of the highest sum of w^2
/// T^2, which do not. No such sum is above that which pairs the highest w with the highest T.
double least_variance(const DensityProblem& problem, double squared_weights, double usual_square) {
  const auto count = static_cast<std::size_t>(problem.mask_size);
  const std::vector<float> map = highest_squares(problem.target.values, count);
  const std::vector<float> weights = highest_squares(problem.weights.grid.values, map.size());
  const double highest = std::inner_product(weights.begin(), weights.end(), map.begin(), 0.0);
  return std::max(3e-6 * problem.mask_size * squared_weights * usual_square,
                  3e-7 * problem.mask_size * highest);
}

bool has_empty_centre(const Template& model) {
  return model.weights.at({}) == 0 && model.centre_density <= candidate_level;
}

/// A ring's or a horseshoe's centre lies in empty space. So it is also tried wherever the model's
/// innermost atoms reach density, within the map's own box.
void add_empty_centres(Target& target, const TargetMap& map, const Structure& model) {
  fitting::Envelope centres{fitting::Mask(map.map.grid.shape), map.map.lattice};
  for (const std::uint32_t one : target.candidates) centres.voxels[target.grid.point(one)] = 1;
  centres = fitting::centres_near(std::move(centres), fitting::Shape(model), map.resolution);
  target.candidates.clear();
  for_each_point(centres.voxels.shape, [&](const Int3& t) {
    if (centres.voxels[t] != 0) target.candidates.push_back(target.grid.index(t));
  });
}

}  // namespace

void describe(const DensityProblem& problem, const Log& log) {
  describe(problem.rotations, problem.target.shape, problem.lattice.spacing,
           problem.candidates.size(), log);
}

void describe(const ScoredProblem& problem, const Log& log) {
  describe(problem.rotations, problem.shape(), problem.lattice.spacing, problem.places.size(), log);
}

}  // namespace detail

bool fitting::is_hollow(const DensityProblem& problem, const Structure& model) {
  const Lattice centred{problem.model_centre, problem.lattice.spacing};
  return problem.weights.at({}) == 0 &&
         has_empty_centre(make_template(model, centred, problem.resolution, {}));
}

TargetMap target_map(const Map& map, double resolution, const MapOptions& options, const Log& log) {
  MapOptions own = options;
  const std::optional<Map> mended = fitting::mended_for_plain_scan(map, own, log);
  return {detail::resampled_and_trimmed(mended ? *mended : map, resolution, own, log), resolution};
}

DensityProblem density_problem(const TargetMap& map, const Structure& model,
                               const DensityOptions& options, const Log& log) {
  return density_problem_for(nullptr, map, model, options, log);
}

DensityProblem density_problem_for(const Backend* backend, const TargetMap& map,
                                   const Structure& model, const DensityOptions& options,
                                   const Log& log) {
  using namespace detail;
  const auto& [prepared, resolution] = map;
  require_atoms(model, "model");
  DensityProblem problem;
  problem.rotations = options.rotations ? *options.rotations : rotation_set(options.angle);
  problem.lattice = prepared.lattice;
  problem.resolution = resolution;
  problem.model_centre = centre(model);

  const double spacing = prepared.lattice.spacing;
  const double width =
      std::ceil(2 * (farthest_atom(model, problem.model_centre) + mask_radius) / spacing);
  require_room_for_box({width, width, width});
  Template made = make_template(model, {problem.model_centre, spacing}, resolution, options);
  // The box holds the whole mask however it is turned, so none of the model is cut off.
  const int least_length = 2 * static_cast<int>(std::ceil(made.radius)) + 1;
  if (backend != nullptr) {
    problem.target.shape = box_for(prepared.grid.shape, least_length);  // All that it looks at.
    require_memory(scan_memory(*backend, problem, 1), DensityProblem::ways_to_save_memory());
  }
  Target target = make_target(prepared.grid, least_length, options.laplace);
  if (has_empty_centre(made)) add_empty_centres(target, map, model);

  problem.target = std::move(target.grid);
  problem.candidates = std::move(target.candidates);
  problem.pattern = std::move(made.pattern);
  problem.weights = std::move(made.weights);
  problem.mask_size = made.mask_size;
  problem.least_variance = least_variance(problem, made.squared_weights, target.usual_square);
  problem.model_volume = made.volume;
  describe(problem, log);
  return problem;
}

}  // namespace sixdock
