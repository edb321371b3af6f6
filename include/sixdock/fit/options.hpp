// What shapes a refined fit, a screen and an assembly.
#pragma once

#include <optional>
#include <vector>

#include "sixdock/density/options.hpp"
#include "sixdock/fit/domains.hpp"
#include "sixdock/map.hpp"
#include "sixdock/restraints.hpp"
#include "sixdock/scan.hpp"

namespace sixdock {

/// How to search. An empty `std::optional` means "automatic".
struct SearchOptions {
  std::optional<double> angle;  ///< Degrees. Automatic: by the model's size and the resolution.
  std::optional<RotationSet> rotations;  ///< Your own, in place of `angle`.
  /// For the cc that is reported. Automatic: on, unless placed subunits are subtracted.
  std::optional<bool> laplace;
  bool core_weighted = DensityOptions().core_weighted;
  bool legacy_weights = DensityOptions().legacy_weights;

  /// If not, stop at the scan, unless another option needs refined poses. Only for one model's fit.
  bool refine = true;
  /// The map's mirror image is always weighed. This takes it for as likely as the map itself, and
  /// keeps the better hand even if that is not sure.
  bool flip_hand = false;

  int threads = 0;  ///< 0 for all the cores that this process may use.
  /// Hears of each scan. While poses are refined it is called too, with all rotations done, so that
  /// it can stop that.
  Progress progress;

  /// Trim what is predicted badly, and let a model's domains move against one another.
  bool domains = false;
  /// With `domains`: end by refining all atoms. If not, the domains stay rigid and the hinges open.
  bool refine_atoms = true;
  /// Use the voxel size at which the largest model fits best, even if the map's is not surely
  /// wrong.
  bool refine_voxel_size = false;
};

/// A ball, in Å.
struct Region {
  Vec3 centre;
  double radius = 0;
};

/// What else is known of where the models go.
struct Constraints {
  std::optional<Map> mask;       ///< On any grid. A model goes where it is above half its maximum.
  std::optional<Region> region;  ///< Holds a model's centre.
  /// Subunits that are already placed. Their density is subtracted, and no model may clash with
  /// them.
  std::vector<Structure> fixed;
  /// Their ends number the models to be fitted first, and then the fixed subunits. A link holds if
  /// any of its pairs does, in any copies of its models. A screen takes none.
  std::vector<Restraint> links;
  /// Of a model's links to placed subunits, the part that must hold. Without it none must, and each
  /// adds its likelihood.
  std::optional<double> link_fraction{};
  /// For the models in order, to draw their domains by. A model without one is split by its shape.
  std::vector<PredictedErrors> predicted_errors{};
};

}  // namespace sixdock
