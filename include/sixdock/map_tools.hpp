// Making maps from models and from other maps.
#pragma once

#include <optional>

#include "sixdock/density/options.hpp"
#include "sixdock/map.hpp"
#include "sixdock/structure.hpp"

namespace sixdock {

/// Trilinear, from the same origin. A map that is placed by index starts from the nearest whole
/// number of new voxels instead.
Map with_voxel_size(const Map& map, double voxel_size);

/// The box of the voxels above the cutoff, which is a tenth of the maximum if not given, with a
/// margin of two.
Map trimmed_map(const Map& map, std::optional<double> cutoff = {});

/// Blurred from its own resolution to the target, in Å, on voxels of target / (2 rate).
Map at_resolution(const Map& map, double resolution, double target,
                  double rate = MapOptions().resampling_rate);

/// The density that a search expects of the model, on voxels of a quarter of the resolution.
Map simulated_map(const Structure& model, double resolution);

/// Less the density of a placed model, which is scaled to the map by least squares. Subtraction
/// stops at the map's background.
Map without_model(Map map, double resolution, const Structure& placed);

/// The map mirrored in z, within its own box.
Map flipped(Map map);

}  // namespace sixdock
