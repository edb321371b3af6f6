// Where in a map the molecule is.
#pragma once

#include "fit/masks.hpp"

namespace sixdock::fitting {

struct Envelope {
  Mask voxels;
  Lattice lattice;
  double contour = 0;  ///< The value of the smoothed map that it was drawn at.

  bool holds(const Vec3& point) const { return nearest_value(voxels, lattice, point) != 0; }
  /// In Å³.
  double volume() const;
};

/// That of a map of this resolution (Å), less its background. Specks of noise are left out.
Envelope envelope_of(const Map& map, double background, double resolution);

/// What is left of an envelope in a map from which subunits have been subtracted.
Envelope remainder_of(Envelope whole, const Map& rest, double resolution);

}  // namespace sixdock::fitting
