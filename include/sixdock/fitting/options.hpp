// The choices that shape a refined fit, a screen and an assembly.
#pragma once

#include <optional>
#include <vector>

#include "sixdock/density/options.hpp"
#include "sixdock/fitting/links.hpp"
#include "sixdock/map.hpp"
#include "sixdock/scan.hpp"

namespace sixdock {

struct RefineOptions {
  DensityOptions density;
  bool choose_angle = true;  ///< From each model's size, in place of `density.angle`.
  bool choose_filter =
      true;         ///< Off once neighbours are subtracted, in place of `density.laplace`.
  int threads = 0;  ///< 0 for all the cores that this process may use.

  std::vector<Link> links;
  /// Of the links to placed subunits, how many must hold. In measured sets a fifth or more can be
  /// false, and a subunit's own few may be unluckier than that.
  double link_fraction = 0.6;

  /// Hears of each scan of a screen or an assembly. While poses are refined it is called too, with
  /// all rotations done, so that it can stop that.
  Progress progress;

  // A value other than the default in `density` is the caller's own choice, and is obeyed.
  bool chooses_angle() const { return choose_angle && density.angle == DensityOptions{}.angle; }
  bool chooses_filter() const {
    return choose_filter && density.laplace == DensityOptions{}.laplace;
  }
};

/// A ball, in Å.
struct Region {
  Vec3 centre;
  double radius = 0;
};

/// In `links`, model 0 is the one to fit, and the fixed subunits follow.
struct FitOptions : RefineOptions {
  bool refine = true;       ///< `flip_hand` and `fixed` refine in any case.
  bool flip_hand = false;   ///< Try the map's mirror image too, and keep the better hand.
  std::optional<Map> mask;  ///< On any grid. The model goes where it is above half its maximum.
  std::optional<Region> region;  ///< Holds the model's centre.
  std::vector<Structure> fixed;  ///< Subunits that are already placed in the map.
};

}  // namespace sixdock
