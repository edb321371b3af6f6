// What two subunits that lie side by side mean to each other.
//
// The gains of two subunits add only if their densities, as the likelihood filters them, have
// nothing in common. Where they overlap, both have counted the same density. And the filter digs a
// moat round each, which costs a neighbour gain that is due to it. So in a blurred map subunits
// that pack closely gain more together than apart.
#pragma once

#include "fit/rigid_body.hpp"
#include "fit/whitened_map.hpp"

namespace sixdock::fitting {

/// About a half just outside the volume, and fading over some 6 Å. It is 0 inside.
InterpolatedMap halo_of(const ExcludedVolume& volume);

/// What a model takes up and what it adds to the matched map, about its own centre. The body must
/// outlive it.
class Footprint {
 public:
  Footprint(const WhitenedMap& map, const RigidBody& body);

  struct Contact {
    double overlap = 0;      ///< The part of the other's atoms that lies inside this one.
    double touch = 0;        ///< The mean of this one's halo at them.
    double correlation = 0;  ///< Of their filtered densities.
  };
  /// The other's pose is relative to this one's.
  Contact with(const Footprint& other, const Pose& pose) const;

 private:
  struct Voxel {
    float inside = 0;
    float halo = 0;
    float density = 0;
  };

  const Shape* shape_;
  Grid<Voxel> voxels_;  ///< So fine that the nearest will do.
  Lattice lattice_;
  double own_ = 1;  ///< The mean density at the model's own atoms.
};

}  // namespace sixdock::fitting
