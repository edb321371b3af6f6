// One model's density fit, refined off the grid and guided by what else is known.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/fitting/confidence.hpp"
#include "sixdock/fitting/mirror.hpp"
#include "sixdock/fitting/options.hpp"
#include "sixdock/fitting/search.hpp"

namespace sixdock {

struct FitResult : DensityResult {
  Confidence confidence;  ///< Only for refined solutions.
  bool flipped = false;   ///< If so, the solutions and `lcc` lie in flipped(map).
  double hand_gap = 0;    ///< With `flip_hand`: the lead in sigma over the other hand's best.
  int links_met = 0;      ///< Of Fit::links(), by the best solution.
};

namespace detail {

/// The voxels of the terrain where the mask and the region let the model's centre go.
inline Voxels zone_of(const FitOptions& options, const Terrain& terrain, const Shape& model) {
  if (!options.mask && !options.region) return {};
  const Lattice& lattice = terrain.map.lattice;
  Voxels zone(terrain.map.grid.shape);
  std::ranges::fill(zone.values, 1);
  if (const auto& mask = options.mask) {
    const float level = mask->grid.values.empty() ? 0 : maximum(mask->grid) / 2;
    if (!(level > 0)) throw Error("the mask (--mask) has nothing above zero");
    for_each_point(zone.shape, [&](const Int3& t) {
      zone[t] = nearest_value(mask->grid, mask->lattice, lattice.position(t)) > level;
    });
    zone = within_reach_of(std::move(zone), model, terrain);
  }
  if (const auto& region = options.region) {
    require_positive(region->radius, "the radius of --region");
    // So wide that even the least region has a voxel.
    const double radius = std::max(region->radius, lattice.spacing * std::numbers::sqrt3 / 2);
    for_each_point(zone.shape, [&](const Int3& t) {
      if (!(length(lattice.position(t) - region->centre) <= radius)) zone[t] = 0;
    });
  }
  return zone;
}

inline Structure fixed_atoms(const std::vector<Structure>& fixed, const Terrain& terrain,
                             const Log& log) {
  Structure all;
  for (const Structure& one : fixed) {
    require_atoms(one, "fixed subunit");
    const Shape shape(one);
    const double overlap = terrain.overlap(shape, {identity_matrix, shape.centre()});
    const std::string advice = "; --fixed takes a subunit that is already placed in this map";
    if (overlap == 0) throw Error(one.source + " lies outside the map's density" + advice);
    if (overlap < 0.5) {
      warn(log, "only " + fixed_text(100 * overlap, 0) + "% of " + one.source +
                    " lies in the map's density" + advice);
    }
    all.atoms.insert(all.atoms.end(), one.atoms.begin(), one.atoms.end());
  }
  return all;
}

}  // namespace detail

/// Scan its problem(), on any back end and in any shares, and hand the whole to result().
class Fit {
 public:
  /// The resolution is in Å.
  Fit(const Map& map, double resolution, const Structure& model, const FitOptions& options = {},
      const Log& log = {})
      : Fit(detail::make_terrain(map, resolution, options.density, log), model, options, log) {}

  Fit(detail::Terrain terrain, const Structure& model, const FitOptions& options, const Log& log)
      : refine_(options.refine || options.flip_hand || !options.fixed.empty()),
        how_{options.threads, options.progress},
        terrain_(std::move(terrain)),
        subunit_(model),
        zone_(detail::zone_of(options, terrain_, subunit_.shape)) {
    if (options.flip_hand) mirror_ = detail::mirror_between(terrain_.first, terrain_.last);
    build_on_fixed(options, log);
    DensityOptions density = detail::scoring(options, subunit_, terrain_, options.fixed.empty());
    if (!refine_) density.angle = options.density.angle;
    search_.emplace(terrain_, subunit_, density, rules_, options.threads, zone_, options.flip_hand);
    if (search_->has_nowhere_to_look()) {
      throw Error(
          "there is no place to try the model: no free density lies where --mask, --region and "
          "--restraints allow; the map spans " +
          point_text(terrain_.first) + " to " + point_text(terrain_.last));
    }
    detail::describe(problem(), log);
  }
  Fit(const Fit&) = delete;
  Fit& operator=(const Fit&) = delete;

  const DensityProblem& problem() const { return search_->problem(); }
  /// How many of the options' links join the model to a fixed subunit.
  int links() const { return links_; }

  FitResult result(const DensityPartial& partial) const {
    FitResult result{density_result(problem(), partial)};
    if (!refine_) return result;
    std::vector<Solution>& solutions = result.solutions;
    solutions = search_->refined(partial, how_);
    drop_those_that_left_the_zone(solutions);
    if (solutions.empty()) return result;
    if (mirror_) settle_hand(result);
    result.confidence = detail::confidence_in(solutions, subunit_);
    result.links_met = links_ - static_cast<int>(rules_.links.size()) +
                       rules_.links_met(detail::pose_of(solutions.front()));
    return result;
  }

 private:
  static std::string point_text(const Vec3& p) {
    return detail::short_text(p.x) + " " + detail::short_text(p.y) + " " + detail::short_text(p.z);
  }

  void build_on_fixed(const FitOptions& options, const Log& log) {
    if (options.fixed.empty()) {
      if (options.links.empty()) return;
      throw Error("--restraints needs --fixed: the links tie the model to subunits already placed");
    }
    if (options.flip_hand) throw Error("--flip-hand can't go with --fixed, which settles the hand");
    const Structure fixed = detail::fixed_atoms(options.fixed, terrain_, log);
    terrain_ = detail::without(std::move(terrain_), fixed);
    rules_.obstacle = std::make_shared<detail::Body>(fixed);
    std::vector<detail::PlacedCopy> placed;
    while (placed.size() < options.fixed.size()) placed.push_back({placed.size() + 1});
    links_ = rules_.tie(options.links, options.link_fraction, 0, subunit_.shape, placed);
    if (links_ == 0 && !options.links.empty()) {
      detail::warn(log, "no restraint joins the model to a fixed subunit; check the chains' names");
    }
  }

  void drop_those_that_left_the_zone(std::vector<Solution>& solutions) const {
    if (zone_.values.empty()) return;
    const detail::Voxels near = detail::dilated(zone_, std::numbers::sqrt2);
    std::erase_if(solutions, [&](const Solution& one) {
      return detail::nearest_value(near, terrain_.map.lattice, one.position) == 0;
    });
  }

  /// A mirrored model in the map is the model itself in the flipped map.
  void settle_hand(FitResult& result) const {
    std::vector<Solution>& solutions = result.solutions;
    result.flipped = detail::pose_of(solutions.front()).is_mirrored();
    const auto of_other_hand = [&](const Solution& one) {
      return detail::pose_of(one).is_mirrored() != result.flipped;
    };
    const auto rival = std::find_if(solutions.begin(), solutions.end() - 1, of_other_hand);
    result.hand_gap = solutions.front().rel_z - rival->rel_z;
    std::erase_if(solutions, of_other_hand);
    if (!result.flipped) return;
    result.lcc = detail::mirrored(result.lcc, *mirror_);
    for (Solution& one : solutions) {
      one = detail::make_solution(problem(), one.cc, (*mirror_)(one.position),
                                  detail::product(mirror_->rotation, one.rotation));
    }
  }

  bool refine_;
  ScanOptions how_;
  detail::Terrain terrain_;
  detail::Subunit subunit_;
  detail::Voxels zone_;
  std::optional<Motion> mirror_;
  detail::Rules rules_;
  int links_ = 0;
  std::optional<detail::Search> search_;
};

/// The model's score where it stands, with zeros outside the map.
inline Solution score_in_place(const Map& map, double resolution, const Structure& model,
                               const DensityOptions& options = {}, const Log& log = {}) {
  const detail::Terrain terrain = detail::make_terrain(map, resolution, options, log);
  const detail::Subunit subunit(model);
  const detail::Pose pose{identity_matrix, subunit.shape.centre()};
  if (terrain.overlap(subunit.shape, pose) == 0) {
    detail::warn(log, model.source + " lies outside the map's density");
  }
  const detail::Rules none;
  const detail::Refiner refiner(terrain.map, resolution, subunit, options, none);
  return refiner.solution({pose, refiner.score(pose)});
}

}  // namespace sixdock
