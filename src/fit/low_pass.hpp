// Blurring a map onto coarser voxels.
#pragma once

#include <algorithm>

#include "sixdock/map.hpp"

namespace sixdock::fitting {

/// The voxel of a map that is blurred to this resolution: a third of it, unless the old is larger.
/// With fewer voxels, aliasing makes a scan miss right poses.
inline double low_pass_spacing(double old_spacing, double resolution) {
  return std::max(resolution / 3, old_spacing);
}

/// In Å: the sigma of the Gaussian by which low_passed() blurs.
double low_pass_blur(double old_spacing, double resolution, double worse);

/// By a Gaussian whose sigma is so many voxels, with zeros outside.
Grid<float> blurred(const Grid<float>& grid, double sigma);

/// A map of the given resolution, less its background, as it would be at a worse one. Both are in
/// Å. It reaches beyond the map as far as the blur does.
Map low_passed(const Map& map, double background, double resolution, double worse);

}  // namespace sixdock::fitting
