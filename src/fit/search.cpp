#include "fit/search.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "fit/candidates.hpp"
#include "fit/refine.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {
namespace {

/// The turn that moves the model's atoms by about the resolution, from where refinement finds its
/// way back. Sets coarser than 20 degrees save little; 10 is what an unrefined search relies on.
double automatic_angle(const Shape& model, double resolution) {
  return std::clamp(resolution / model.radius() * 180 / std::numbers::pi, 10.0, 20.0);
}

/// The voxels that the model's mask can reach, and `extra` Å more, from any of the centres.
Bounds reach_from(const Bounds& centres, const SearchInput& input, double extra,
                  const Bounds& limits) {
  const RigidBody& body = input.body;
  const double reach = farthest_atom(body.model, body.shape.centre()) + mask_radius + extra;
  return widened(centres, static_cast<int>(reach / input.map.map.lattice.spacing) + 2, limits);
}

Mask centres_to_try(const SearchInput& input) {
  const WorkingMap& map = input.map;
  const Mask& allowed = input.allowed_centres;
  const Mask near = centres_near(map.envelope(), input.body.shape, map);
  Mask centres(near.shape);
  for_each_point(map.box.low, map.box.high, [&](const Int3& t) {
    centres[t] = near[t] != 0 && (allowed.values.empty() || allowed[t] != 0) &&
                 input.constraints.within_reach(map.map.lattice.position(t));
  });
  return centres;
}

/// A back end never asks whether a matrix is a proper rotation, so one scan can try both hands.
void add_mirror_images(RotationSet& set) {
  for (std::size_t i = 0, count = set.bases.size(); i < count; ++i) {
    set.bases.push_back(-set.bases[i]);
    set.weights.push_back(set.weights[i]);
  }
}

}  // namespace

DensityOptions scoring_for(const SearchOptions& options, const Shape& model, double resolution,
                           bool laplace) {
  return {.angle = options.angle.value_or(automatic_angle(model, resolution)),
          .laplace = options.laplace.value_or(laplace),
          .core_weighted = options.core_weighted,
          .legacy_weights = options.legacy_weights,
          .rotations = options.rotations};
}

void require_refined_in_one_hand(const SearchOptions& options, const std::string& job) {
  if (options.angle) require_positive(*options.angle, "the angle (-a)");
  if (!options.refine) throw Error(job + " always refines");
  if (options.flip_hand) throw Error(job + " can't try the other hand; flip the map first");
}

std::vector<Solution> refined(const SearchInput& input, std::vector<ScoredPose> poses,
                              const Bounds& centres, std::size_t scanned) {
  const WorkingMap& map = input.map;
  const Bounds near = reach_from(centres, input, map.resolution, all_of(map.map.grid.shape));
  const Refiner refiner(part_of(map.map, near), map.resolution, input.body, input.scoring,
                        input.constraints);
  const SearchOptions& options = input.options;
  poses = refiner.refine(std::move(poses), options.threads, [&] {
    if (options.progress && !options.progress(scanned, scanned)) throw Cancelled();
  });
  keep_those_in_density(poses, input.body.shape, map);
  if (!input.allowed_centres.values.empty()) {
    const Mask nearby = dilated(input.allowed_centres, std::numbers::sqrt2);
    std::erase_if(poses, [&](const ScoredPose& one) {
      return nearest_value(nearby, map.map.lattice, one.pose.shift) == 0;
    });
  }
  std::vector<Solution> solutions;
  solutions.reserve(poses.size());
  for (const ScoredPose& one : poses) solutions.push_back(refiner.solution(one));
  return solutions;
}

Search::Search(SearchInput input) : input_(std::move(input)) {
  const WorkingMap& map = input_.map;
  const Mask centres = centres_to_try(input_);
  centres_ = bounds_where(centres, [](std::uint8_t in) { return in != 0; });
  if (centres_.high.x < 0) return;
  const Bounds box = reach_from(centres_, input_, 0, map.box);
  problem_ = density_problem(TargetMap{part_of(map.map, box), map.resolution}, input_.body.model,
                             input_.scoring);
  problem_.candidates.clear();
  for_each_point(centres_.low, centres_.high, [&](const Int3& t) {
    if (centres[t] != 0) problem_.candidates.push_back(problem_.target.index(t - box.low));
  });
  if (input_.options.flip_hand) add_mirror_images(problem_.rotations);
  problem_.vetoes = input_.constraints.vetoes(problem_, input_.options.threads);
}

std::vector<Solution> Search::solutions(const DensityPartial& partial) const {
  return refined(input_, candidates_of(problem_, partial, input_.body.shape, input_.map), centres_,
                 problem_.rotations.size());
}

std::vector<Solution> Search::run(std::shared_ptr<const Backend> backend) const {
  if (has_nowhere_to_look()) return {};
  const SearchOptions& options = input_.options;
  return solutions(scan(problem_, std::move(backend), {options.threads, options.progress}));
}

}  // namespace sixdock::fitting
