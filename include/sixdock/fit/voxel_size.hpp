// Checking a map's voxel size against a model that fits it.
#pragma once

#include "sixdock/fit/options.hpp"
#include "sixdock/fit/prepared_map.hpp"

namespace sixdock {

struct VoxelScale {
  double factor = 1;  ///< The voxel size that suits the model, as a multiple of the map's.
  double gain = 0;    ///< In sigma: how clearly that differs from 1.
};

/// For a model that is already placed. It looks up to 12% either way.
VoxelScale best_voxel_scale(const PreparedMap& map, const Structure& placed,
                            const SearchOptions& options = {});

}  // namespace sixdock
