// What a map's values say of its solvent, its noise and its faults.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "sixdock/density/options.hpp"
#include "sixdock/map.hpp"

namespace sixdock::fitting {

/// A voxel far beyond all real density, which its neighbours do not bear out.
struct Outlier {
  std::size_t index = 0;
  float replacement = 0;  ///< The median of its neighbours.
};

/// None of it changes if the map is scaled or offset, but for its units.
struct MapStatistics {
  double background = 0;  ///< The solvent's value: the commonest.
  double peak = 0;        ///< How far the highest voxel that is no outlier lies above that.
  bool looks_inverted = false;
  std::vector<Outlier> outliers;
};

MapStatistics statistics_of(const Grid<float>& grid);

/// The deviation of the noise about zero, in a map whose background is zero. It is 0 if most of
/// the map is masked.
double noise_of(const Grid<float>& grid);

/// Refuses a single image, and warns of outliers and of inverted contrast. Gives the map without
/// its outliers, if it has any.
std::optional<Map> without_faults(const Map& map, const MapStatistics& statistics, const Log& log);

/// The same for a plain scan, whose cutoffs are parts of the map's maximum. A background below zero
/// would put much of the molecule under them, so that is raised to zero, and the options' cutoff
/// with it.
std::optional<Map> mended_for_plain_scan(const Map& map, MapOptions& options, const Log& log);

}  // namespace sixdock::fitting
