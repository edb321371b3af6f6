// One map's fit into another: the smaller becomes atoms, and is searched for as any model is.
#include <algorithm>
#include <cmath>
#include <utility>

#include "fit/low_pass.hpp"
#include "fit/map_statistics.hpp"
#include "fit/score.hpp"
#include "judge/superposition.hpp"
#include "rigid/climb.hpp"
#include "sixdock/density/target.hpp"
#include "superposition/pseudo_atoms.hpp"
#include "superposition/transform.hpp"

namespace sixdock {
namespace fitting {
namespace {

/// One of the two maps, at the resolution that they share.
struct Side {
  PreparedMap prepared;
  std::vector<Vec3> molecule = molecule_of(prepared.data());

  double volume() const {
    return static_cast<double>(molecule.size()) * std::pow(prepared.data().map.lattice.spacing, 3);
  }
};

/// A map is blurred only if its detail is too fine for the voxels of a search.
PreparedMap prepared_at(const Map& map, double own, double shared, const MapOptions& options,
                        const Log& log) {
  if (shared < 2 * own) return {map, shared, options, log};
  require_finite(map);
  const auto background = static_cast<float>(statistics_of(map.grid).background);
  Map blurred = low_passed(map, background, own, shared);
  for (float& value : blurred.grid.values) value += background;
  return {blurred, shared, options, log};
}

/// Takes a point of a map to where it is once a search has corrected the hand and the voxel size.
Motion correction(const WorkingMap& given, const WorkingMap& corrected) {
  const double factor = corrected.calibration.voxel_size / given.calibration.voxel_size;
  const Motion stretch{identity_matrix, corrected.first - given.first * factor};
  const Motion scaled = product(stretch, {{{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}}, {}});
  return corrected.calibration.flipped ? product(corrected.mirror(), scaled) : scaled;
}

/// The correlation of the two maps themselves, in which pseudo-atoms have no part.
class Overlap {
 public:
  Overlap(const Side& moving, const Structure& atoms, const WorkingMap& fixed)
      : shape_(atoms),
        map_(fixed.map),
        points_(InterpolatedMap(moving.prepared.data().map), subsample(moving.molecule, 50'000),
                shape_.centre()),
        resolution_(fixed.resolution) {}

  /// The peak beside a motion, with the correlation there.
  std::pair<Motion, double> polished(const Motion& motion) const {
    const Pose start = shape_.pose(motion);
    const auto score = [&](const Pose& at) { return points_.correlation_and_gradient(map_, at); };
    const auto [peak, cc] =
        climb(start, score, shape_.radius(), {resolution_ / 8, resolution_ / 500});
    if (shape_.rmsd(peak, start) < resolution_ / 4) return {shape_.motion(peak), cc};
    return measured(motion);
  }

  std::pair<Motion, double> measured(const Motion& motion) const {
    return {motion, points_.correlation(map_, shape_.pose(motion))};
  }

 private:
  Shape shape_;
  InterpolatedMap map_;
  TemplatePoints points_;
  double resolution_;
};

/// The pseudo-atoms are exactly symmetric, and the map that they stand for may not be.
std::pair<Motion, double> best_of_mates(const Overlap& overlap, const Motion& motion,
                                        const Symmetry& symmetry) {
  std::pair<Motion, double> best = overlap.measured(motion);
  for (std::size_t i = 1; i < symmetry.motions.size() && !symmetry.is_helical(); ++i) {
    const auto other = overlap.measured(product(motion, symmetry.motions[i]));
    if (other.second > best.second) best = other;
  }
  return overlap.polished(best.first);
}

void require_no_atoms(const SuperpositionOptions& options) {
  const Constraints& constraints = options.constraints;
  if (options.search.domains || !constraints.fixed.empty() || !constraints.links.empty()) {
    throw Error("a model that is a map has no domains, and takes no links or fixed subunits");
  }
}

/// What is said of the model names it, since the same is said of the map.
template <class Make>
auto about_the_model(const Log& log, const Make& make) {
  const std::string lead = "In the model: ";
  try {
    return make([&](Severity severity, const std::string& line) {
      if (log) log(severity, lead + line);
    });
  } catch (const Error& error) {
    throw Error("in the model: " + std::string(error.what()));
  }
}

}  // namespace
}  // namespace fitting

Superposition superpose(const Map& map, double resolution, const Map& model,
                        const SuperpositionOptions& options,
                        const std::shared_ptr<const Backend>& backend, const Log& log,
                        const FirstScan& first_scan) {
  using namespace fitting;
  require_no_atoms(options);
  require_positive(resolution, "the resolution");
  const double own = about_the_model(log, [&](const Log&) {
    return options.model_resolution ? *options.model_resolution : estimated_resolution(model);
  });
  require_positive(own, "the model's resolution (" + option("model_resolution") + ")");
  Superposition made{.resolution = std::max(resolution, own)};
  Side fixed{prepared_at(map, resolution, made.resolution, options.map, log)
                 .with_symmetry(options.symmetry, log)};
  Side moving{about_the_model(log, [&](const Log& its_log) {
    return prepared_at(model, own, made.resolution, {}, its_log).with_symmetry({}, its_log);
  })};
  made.is_map_inverted = fixed.prepared.calibration().inverted;
  made.is_model_inverted = moving.prepared.calibration().inverted;
  // A search expects all of its model to lie in density.
  const bool is_swapped = moving.volume() > 1.5 * fixed.volume() && !options.constraints.mask &&
                          !options.constraints.region;
  inform(log, "The model, of " + short_text(own) + " Å, fills " +
                  short_text(std::round(moving.volume())) + " Å³, and the map " +
                  short_text(std::round(fixed.volume())) + " Å³");
  if (is_swapped) std::swap(fixed, moving);

  const Structure atoms = pseudo_atoms(moving.prepared.data(), moving.volume());
  SearchOptions search = options.search;
  search.refine = true;
  const FitResult fit = search_and_refine(fixed.prepared, atoms, search, options.constraints,
                                          backend, log, first_scan);
  if (fit.map && !fit.solutions.empty()) {
    const Overlap overlap(moving, atoms, fit.map->data());
    const Motion back = undone(correction(fixed.prepared.data(), fit.map->data()));
    for (const Solution& one : fit.solutions) {
      const bool is_site = std::ssize(made.placements) < fit.confidence.copies;
      const auto [motion, cc] = is_site
                                    ? best_of_mates(overlap, one.motion, moving.prepared.symmetry())
                                    : overlap.measured(one.motion);
      const Motion transform = product(back, motion);
      made.placements.push_back({is_swapped ? undone(transform) : transform, cc, one.llg});
    }
    made.is_mirrored = fit.map->calibration().flipped;
    if (fit.map->calibration().given_voxel_size)
      made.scale = scale_of(made.placements[0].transform);
  }
  made.confidence = fit.confidence;
  made.assessment = judging::assessment_of(made, fit, is_swapped);
  made.confidence.is_sure = made.assessment.tone == Tone::sure;
  return made;
}

}  // namespace sixdock
