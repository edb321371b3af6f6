// What a PreparedMap holds.
#pragma once

#include "fit/masks.hpp"
#include "fit/rigid_body.hpp"
#include "sixdock/detail/spheres.hpp"
#include "sixdock/fit/prepared_map.hpp"

namespace sixdock {

struct PreparedMap::Data {
  Map map;  ///< Resampled, in parts of its maximum. It goes beyond `box` where the map does.
  detail::Bounds box;  ///< What trimming leaves, and so what a scan covers.
  double resolution = 1;
  /// The map's value for each unit of the subtracted subunits' density; 0 if there are none.
  double scale = 0;
  Vec3 first, last;  ///< The corner voxels of the map as it was given, in Å.

  /// The voxels of the box that hold density.
  fitting::Mask envelope() const;
  /// In Å³.
  double envelope_volume() const;
  /// The part of a posed model's atoms that lies in density.
  double share_in_density(const fitting::Shape& model, const fitting::Pose& pose) const;
  /// The map's value for each unit of the model's density, by least squares.
  double scale_of(const Structure& model) const;
  /// The correlation of the model's density with the whole map, taken about zero.
  double global_correlation(const Structure& model) const;
  /// The density that the placed atoms leave unexplained.
  Data without(const Structure& placed) const;
};

namespace fitting {
using WorkingMap = PreparedMap::Data;
}

}  // namespace sixdock
