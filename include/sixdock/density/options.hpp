// The choices that shape a density fit.
#pragma once

#include <optional>

#include "sixdock/rotation_set.hpp"

namespace sixdock {

/// How a map is made ready for a search.
struct MapOptions {
  bool resample = true;        ///< Coarsen a map whose voxels are finer than the resolution needs.
  double resampling_rate = 2;  ///< The new voxel is resolution / (2 rate).
  bool trim = true;            ///< Cut the map down to the box of what is above the cutoff.
  std::optional<double> trimming_cutoff;  ///< A tenth of the map's maximum if not given.
};

struct DensityOptions {
  double angle = 10;            ///< Degrees; picks the rotation set.
  bool laplace = true;          ///< Filter both map and model, which brings out their surfaces.
  bool core_weighted = true;    ///< Count the model's buried points more.
  bool legacy_weights = false;  ///< PowerFit's own core weights, with three slabs taken as surface.
  std::optional<RotationSet> rotations;  ///< Your own, in place of `angle`.
};

}  // namespace sixdock
