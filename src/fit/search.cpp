#include "fit/search.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "fit/candidates.hpp"
#include "fit/confidence.hpp"
#include "fit/funnel.hpp"
#include "fit/low_pass.hpp"
#include "fit/symmetry/groups.hpp"
#include "fit/symmetry/mates.hpp"
#include "judge/fit_limits.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/density/template.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {
namespace {

// The work of a scan is its voxels times its rotations. A core does about 1e9 of that a second.
/// So little that there is no point in saving it by a coarser level.
constexpr double trifling_work = 4e7;
/// A search in doubt always tries one finer level, unless that takes more than `most_work`. It goes
/// on to further ones only if they take less than `modest_work`.
constexpr double modest_work = 3e8;
constexpr double most_work = 3e9;

constexpr double widest_angle = 20;
constexpr double fewest_cubes = 7;  ///< See first_level().

/// The turn, in degrees, that moves the model's atoms by about the resolution.
double turn_of_one_resolution(const Shape& model, double resolution) {
  return resolution / model.radius() * 180 / std::numbers::pi;
}

// Refinement finds its way back from one resolution away, but a pose must also outscore the wrong
// ones on the grid. On a level's coarse voxels that takes steps of under half as much. Sets coarser
// than 20 degrees miss even round models; those finer than 12 gain less than they cost.
double automatic_angle(const SearchInput& input, int level) {
  const double turn = turn_of_one_resolution(input.body.shape, input.map.resolution_at(level));
  return level == 0 ? std::clamp(turn, 10.0, widest_angle)
                    : std::clamp(0.42 * turn, 12.0, widest_angle);
}

/// For the scans that follow the first: a third of its rotations, unless the user has chosen them.
/// Those scans try other orientations than it did, so that together they cover more.
double later_angle(const SearchInput& input, double first_angle) {
  return input.options.angle.value_or(std::min(1.35 * first_angle, widest_angle));
}

/// About that of a scan at this level, for a model that is `width` Å across.
Vec3 box_shape(const WorkingMap& map, int level, double width) {
  const double spacing = map.map.lattice.spacing;
  const Vec3 box = max_each(to_vec3(map.box.shape()) * spacing, {width, width, width});
  return box / low_pass_spacing(spacing, map.resolution_at(level));
}

double width_of(const RigidBody& body) {
  return 2 * body.shape.reach();
}

/// An estimate, made before there is a problem.
double work_of(const Vec3& box, double angle) {
  const double rotations = 7416 * std::pow(10 / angle, 3);  // The set of 10 degrees has 7416.
  return box.x * box.y * box.z * rotations;
}

double work_at(const SearchInput& input, int level, double angle) {
  return work_of(box_shape(input.map, level, width_of(input.body)), angle);
}

/// The finest level that a search goes on to if its doubt remains.
int last_level(const SearchInput& input, int first, double first_angle) {
  const double angle = later_angle(input, first_angle);
  int level = first;
  while (level > 1 &&
         work_at(input, level - 1, angle) <= (level == first ? most_work : modest_work)) {
    --level;
  }
  return level;
}

/// On one thread. A back end's estimate goes by the shape alone.
void require_room_for_scan(const Vec3& box, const Backend& backend) {
  require_room_for_box(box);
  ScoredProblem problem{.channels = {{}}};
  problem.channels[0].field.shape = scored_box(to_int3(box));
  require_memory(scan_memory(backend, problem, 1) + 2 * volume(problem.shape()) * sizeof(float),
                 "use a lower " + option("resampling_rate", "-rr") + " or a higher " +
                     option("trimming_cutoff", "-tc") + ", or crop the map");
}

/// That at which the model is as large as so many cubes with the resolution for their edge.
int level_with_cubes(const SearchInput& input, double cubes) {
  // Beyond 20 Å a map shows only the outline of a whole complex.
  return input.map.level_at(std::min(std::cbrt(input.body.shape.volume() / cubes), 20.0));
}

/// The voxels of that map where the model's centre is tried.
Mask centres_to_try(const SearchInput& input, int level, const Map& scanned) {
  const WorkingMap& map = input.map;
  const Shape& shape = input.body.shape;
  const Envelope near = centres_near(map.envelope, shape, map.resolution_at(level));
  const Envelope allowed = allowed_centres(input.places, shape, map, level);
  const Bounds box = map.box_in(scanned);
  Mask centres(scanned.grid.shape);
  for_each_point(box.low, box.high, [&](const Int3& t) {
    const Vec3 place = scanned.lattice.position(t);
    centres[t] = near.holds(place) && (allowed.voxels.values.empty() || allowed.holds(place)) &&
                 input.constraints.within_reach(place);
  });
  return centres;
}

/// Turns the model first, a different way for each count, so that the set tries other orientations
/// than it did before. The set covers them all as well as ever.
void stagger(RotationSet& set, int count) {
  const Mat3 turn = stepped({}, {}, Vec3{0.3, 0.5, 0.7} * count).rotation;
  for (Mat3& base : set.bases) base = product(base, turn);
}

/// Round the centres, as far as the model reaches and so many Å more. Empty if there are none.
Bounds box_round(const Mask& centres, const SearchInput& input, const Map& map, double margin) {
  const Bounds tried = bounds_where(centres, [](std::uint8_t in) { return in != 0; });
  if (tried.high.x < 0) return {};
  const double reach = input.body.shape.reach() + margin;
  return widened(tried, static_cast<int>(reach / map.lattice.spacing) + 2, input.map.box_in(map));
}

/// Leaves out the poses that meet too few links. Their gain is too small to weigh against density.
void require_links(ScoredProblem& problem, const PoseConstraints& constraints) {
  if (constraints.needed <= 0) return;
  constexpr double gain = 1e-6;
  for (const Restraint& link : constraints.links) {
    problem.links.push_back(
        {{}, link.min_distance, link.max_distance, problem.lattice.spacing, gain});
    for (const auto& [place, offset] : link.pairs) {
      problem.links.back().pairs.push_back({place, offset});
    }
  }
  problem.least_link_gain = (constraints.needed - 0.5) * gain;
}

/// It has no places if there is nowhere to look. A scan costs by its box, in which a model reaches
/// far beyond its centre's wedge. So a point group's unit is one of rotations, and only a helix's
/// one of places.
ScoredProblem problem_at(const SearchInput& input, Funnel& funnel, int level, double angle,
                         bool one_unit = false) {
  const Map& map = input.map.whitened(level).whitened;
  const Symmetry& symmetry = input.map.symmetry;
  Mask centres = centres_to_try(input, level, map);
  if (one_unit && symmetry.is_helical()) keep_one_rise(centres, map.lattice, symmetry);
  const Bounds box = box_round(centres, input, map, 0);
  if (box.high.x < 0) return {};
  ScoredProblem problem = correlation_scan(input, funnel.refiner(level).density(), centres, box);
  problem.rotations = input.options.rotations ? *input.options.rotations : rotation_set(angle);
  if (one_unit && !symmetry.is_helical()) {
    problem.rotations = in_asymmetric_unit(problem.rotations, symmetry);
  }
  if (input.earlier_searches > 0 && !input.options.rotations) {
    stagger(problem.rotations, -input.earlier_searches);
  }
  require_links(problem, input.constraints);
  return problem;
}

/// On as many of the threads as there is memory for, which changes no result.
ScoredPartial scan_all(const SearchInput& input, const ScoredProblem& problem,
                       const std::shared_ptr<const Backend>& backend) {
  int threads = input.options.threads == 0 ? available_cores() : input.options.threads;
  const std::size_t spare = spare_memory();
  while (threads > 1 && scan_memory(*backend, problem, threads) > spare) --threads;
  return scan(problem, backend, {threads, input.options.progress});
}

/// Refines one in so many of the usual number of the scan's poses.
void refine_best(Funnel& funnel, const SearchInput& input, int level, const ScoredProblem& problem,
                 const ScoredPartial& partial, std::size_t one_in = 1) {
  funnel.add(candidates_of(problem, partial, input, funnel.refiner(level).sample(), one_in), level,
             problem.rotations.size());
}

// Links come after the density has been searched alone, since only then do wrong poses show what a
// nat of density is worth. A voxel keeps only its best rotation, so a further scan tries just the
// poses that meet half of the links.
SearchResult with_links(const SearchResult& alone, SearchInput input, int level, double angle,
                        const std::shared_ptr<const Backend>& backend) {
  SearchInput guided = input;
  const auto half = static_cast<int>(input.constraints.links.size() + 1) / 2;
  guided.constraints.needed = std::max(input.constraints.needed, half);
  input.constraints.link_weight = alone.wrong.width;
  Funnel funnel(input);
  funnel.add(alone.poses, 1);
  if (!input.seeds.empty()) funnel.add(input.seeds, 1);
  if (const ScoredProblem problem = problem_at(guided, funnel, level, angle);
      !problem.places.empty()) {
    refine_best(funnel, input, level, problem, scan_all(input, problem, backend));
  }
  return funnel.result(alone.wrong);
}

}  // namespace

// Two resolutions across, a model has just enough shape to put its right pose among the best few
// hundred. At three it does so for nearly all its copies, which is taken where it costs next to
// nothing.
int first_level(const SearchInput& input) {
  if (input.map.is_for_full_scan) return 0;
  int level = level_with_cubes(input, fewest_cubes);
  while (level > level_with_cubes(input, 27) &&
         work_at(input, level - 1, automatic_angle(input, level - 1)) < trifling_work) {
    --level;
  }
  return level;
}

bool has_shape(const SearchInput& input) {
  return input.body.shape.volume() > 2 * fewest_cubes * std::pow(input.map.resolution, 3);
}

DensityProblem plain_problem(const SearchInput& input) {
  const Map& map = input.map.map;
  const Mask centres = centres_to_try(input, 0, map);
  const Bounds box = box_round(centres, input, map, mask_radius);
  if (box.high.x < 0) return {};
  DensityOptions scoring = scoring_for(input.options, true);
  scoring.angle = input.options.angle.value_or(scoring.angle);
  DensityProblem problem = density_problem(TargetMap{part_of(map, box), input.map.resolution},
                                           input.body.model, scoring);
  problem.candidates.clear();
  for_each_point(box.shape(), [&](const Int3& t) {
    if (centres[t + box.low] != 0) problem.candidates.push_back(problem.target.index(t));
  });
  return problem;
}

Map scores_of(const ScoredProblem& problem, const ScoredPartial& partial) {
  if (partial.peaks.size() != problem.places.size()) {
    throw Error("the partial result belongs to another problem");
  }
  require_complete(problem, partial.units);
  // The scan only estimates a correlation, and may put it above 1.
  Map scores{Grid<float>(problem.shape()), problem.lattice};
  for (std::size_t i = 0; i < problem.places.size(); ++i) {
    scores.grid.values[problem.places[i]] = std::tanh(std::max(partial.peaks[i].score, 0.0F));
  }
  return scores;
}

bool has_more_to_scan(const SearchInput& input) {
  const int first = first_level(input);
  const double angle = input.options.angle.value_or(automatic_angle(input, first));
  return input.is_symmetric() || last_level(input, first, angle) < first;
}

void require_room_for_any_model(const WorkingMap& map, const SearchOptions& options,
                                const Backend& backend) {
  int level = map.is_for_full_scan ? 0 : 1;
  const double angle = options.angle.value_or(widest_angle);
  while (level > 0 && work_of(box_shape(map, level, 0), angle) > most_work) ++level;
  require_room_for_scan(box_shape(map, level, 0), backend);
}

DensityOptions scoring_for(const SearchOptions& options, bool laplace) {
  return {.laplace = options.laplace.value_or(laplace),
          .core_weighted = options.core_weighted,
          .legacy_weights = options.legacy_weights,
          .rotations = options.rotations};
}

void require_refined_in_one_hand(const SearchOptions& options, const std::string& job) {
  if (options.angle) require_positive(*options.angle, option("the angle", "the angle (-a)"));
  if (!options.refine) throw Error(job + " always refines");
  if (options.flip_hand) throw Error(job + " can't try the other hand; flip the map first");
  if (options.refine_voxel_size) {
    throw Error(job + " can't take " + option("refine_voxel_size=True") +
                ", which moves the map; " + "find the size by a search first, and give it with " +
                option("voxel_size"));
  }
}

// With only the widest angle and few poses, a model must show more than its outline. Helices begin
// to show at about 12 Å, which is taken if the model is from 7 to 14 cubes there.
std::optional<ScoredPose> glance(const SearchInput& input,
                                 const std::shared_ptr<const Backend>& backend) {
  const WorkingMap& map = input.map;
  const int level = map.is_for_full_scan
                        ? 0
                        : std::clamp(map.level_at(12), level_with_cubes(input, 2 * fewest_cubes),
                                     level_with_cubes(input, fewest_cubes));
  // A set without the cube's symmetry costs twice as much for each rotation.
  const bool one_unit = input.is_symmetric() && map.symmetry.motions.size() > 2;
  Funnel funnel(input);
  ScoredProblem problem =
      problem_at(input, funnel, level, input.options.angle.value_or(widest_angle), one_unit);
  if (problem.places.empty()) return {};
  problem.is_one_of_many = true;
  return funnel.best_of(candidates_of(problem, scan_all(input, problem, backend), input,
                                      funnel.refiner(level).sample(), 6),
                        level);
}

bool SearchInput::is_symmetric() const {
  // A model's envelope is larger than the model, so this leaves room for one that is partly there.
  return map.asymmetric_volume < body.shape.volume() / 2 && options.refine && !options.rotations &&
         !places.mask && !places.region && constraints.links.empty();
}

Search::Search(SearchInput input)
    : input_(std::move(input)),
      level_(first_level(input_)),
      angle_(input_.options.angle.value_or(automatic_angle(input_, level_))) {
  if (input_.earlier_searches > 0 && work_at(input_, level_, angle_) > modest_work) {
    angle_ = later_angle(input_, angle_);
  }
  const auto funnel = std::make_shared<Funnel>(input_);
  problem_ = problem_at(input_, *funnel, level_, angle_, input_.is_symmetric());
  first_funnel_ = funnel;
}

void Search::require_room(const Backend& backend) const {
  if (const int last = last_level(input_, level_, angle_); last < level_) {
    require_room_for_scan(box_shape(input_.map, last, width_of(input_.body)), backend);
  }
}

SearchResult Search::finish(const ScoredPartial& partial,
                            const std::shared_ptr<const Backend>& backend,
                            bool may_go_finer) const {
  Funnel funnel = *first_funnel_;
  const auto scan_too = [&](int level, double angle) {
    ScoredProblem more = problem_at(input_, funnel, level, angle);
    if (more.places.empty()) return;
    if (!input_.options.rotations) stagger(more.rotations, level_ - level);
    refine_best(funnel, input_, level, more, scan_all(input_, more, backend));
  };
  refine_best(funnel, input_, level_, problem_, partial);
  if (!input_.seeds.empty()) funnel.add(input_.seeds, 1);
  SearchResult result = funnel.result();
  // A map that is only nearly symmetric may hold the model in one unit alone.
  if (may_go_finer && input_.is_symmetric() && !result.confidence.is_sure) {
    scan_too(level_, angle_);
    result = funnel.result();
  }
  const int last = may_go_finer ? last_level(input_, level_, angle_) : level_;
  const double angle = later_angle(input_, angle_);
  int level = level_;
  for (; level > last && !result.confidence.is_sure; --level) {
    // A likely pose is seldom overtaken, and is challenged only by cheap scans. Level 1 shows so
    // little beyond level 2 that it never counts as cheap.
    const bool is_cheap = level > 2 && work_at(input_, level - 1, angle) < modest_work;
    if (!is_cheap && result.confidence.probability > 0.9) break;
    scan_too(level - 1, angle);
    result = funnel.result();
  }
  if (input_.weighs_links && !input_.constraints.links.empty())
    result = with_links(result, input_, level_, angle_, backend);
  result.finest_scan = input_.map.resolution_at(level);
  return result;
}

SearchResult Search::run(const std::shared_ptr<const Backend>& backend, bool may_go_finer) const {
  if (has_nowhere_to_look()) return {};
  return finish(first_scan(backend), backend, may_go_finer);
}

ScoredPartial Search::first_scan(const std::shared_ptr<const Backend>& backend) const {
  require_room(*backend);
  return scan_all(input_, problem_, backend);
}

// A back end never asks whether a matrix is a proper rotation, so it can try the other hand too.
std::vector<ScoredPose> Search::mirror_images(const std::shared_ptr<const Backend>& backend) const {
  if (has_nowhere_to_look()) return {};
  ScoredProblem mirrored = problem_;
  if (!input_.options.rotations && !input_.options.flip_hand) {
    mirrored.rotations = rotation_set(later_angle(input_, angle_));
    if (input_.is_symmetric() && !input_.map.symmetry.is_helical()) {
      mirrored.rotations = in_asymmetric_unit(mirrored.rotations, input_.map.symmetry);
    }
  }
  for (Mat3& base : mirrored.rotations.bases) base = -base;
  mirrored.links.clear();
  mirrored.least_link_gain = 0;
  Funnel funnel = *first_funnel_;
  refine_best(funnel, input_, level_, mirrored, scan_all(input_, mirrored, backend), 3);
  return funnel.result().poses;
}

}  // namespace sixdock::fitting
