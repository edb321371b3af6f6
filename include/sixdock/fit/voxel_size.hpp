// Checking a map's voxel size against a model that fits it.
#pragma once

#include "sixdock/fit/prepared_map.hpp"
#include "sixdock/structure.hpp"

namespace sixdock {

struct VoxelScale {
  double factor = 1;  ///< The voxel size that suits the model, as a multiple of the map's.
  double gain = 0;    ///< In nats: what the model gains by that.
};

/// For a model that is already placed. It looks up to 14% either way.
VoxelScale best_voxel_scale(const PreparedMap& map, const Structure& placed);

}  // namespace sixdock
