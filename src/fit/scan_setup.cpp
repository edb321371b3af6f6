#include <cmath>
#include <string>
#include <utility>

#include "fit/map_statistics.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/density/template.hpp"
#include "sixdock/scan.hpp"

namespace sixdock {
namespace detail {

void describe(const DensityProblem& problem, const Log& log) {
  describe(problem.rotations, log);
  inform(log, "Box: " + shape_text(problem.target.shape) + " voxels of " +
                  short_text(problem.lattice.spacing) + " Å, with " +
                  std::to_string(problem.candidates.size()) + " places for the model's centre");
}

namespace {

void warn_if_hollow(const Template& model, const Log& log) {
  if (model.weights.at({}) > 0 || model.centre_density > candidate_level) return;
  warn(log,
       "the model's centre lies in empty space, as a ring's or a horseshoe's does. The search puts "
       "the centre only where the map has density, so it may miss the right fit; " +
           option("refine()", "--refine") + " tries such places too");
}

}  // namespace
}  // namespace detail

TargetMap target_map(const Map& map, double resolution, const MapOptions& options, const Log& log) {
  TargetMap made{detail::resampled_and_trimmed(map, resolution, options, log), resolution};
  fitting::warn_of_faults(map, fitting::statistics_of(map.grid), false, log);
  return made;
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
  warn_if_hollow(made, log);

  problem.target = std::move(target.grid);
  problem.candidates = std::move(target.candidates);
  problem.pattern = std::move(made.pattern);
  problem.weights = std::move(made.weights);
  problem.mask_size = made.mask_size;
  // Over empty space, single precision leaves a variance of up to about a sixth of this.
  problem.least_variance = 3e-6 * made.mask_size * made.squared_weights * target.usual_square;
  problem.model_volume = made.volume;
  describe(problem, log);
  return problem;
}

}  // namespace sixdock
