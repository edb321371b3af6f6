#include "fit/envelope.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fit/low_pass.hpp"
#include "fit/map_statistics.hpp"
#include "sixdock/density/target.hpp"

namespace sixdock::fitting {
namespace {

/// At 8 Å helices and sheets still stand out, even in a map that was sharpened until a protein's
/// mean density is the solvent's, and most of the noise is gone.
constexpr double smoothing_resolution = 8;
/// In Å: how far side chains reach from the density that shows at that resolution.
constexpr double side_chain_reach = 3;

Map smoothed(const Map& map, double background, double resolution) {
  if (resolution < smoothing_resolution) {
    return low_passed(map, background, resolution, smoothing_resolution);
  }
  Map same = map;
  for (float& value : same.grid.values) value -= static_cast<float>(background);
  return same;
}

}  // namespace

double Envelope::volume() const {
  return static_cast<double>(
             std::accumulate(voxels.values.begin(), voxels.values.end(), std::uint32_t{0})) *
         std::pow(lattice.spacing, 3);
}

// The envelope is the connected regions above three deviations of the noise that somewhere reach
// twice that, which noise does not do even among a billion voxels. In a box with little solvent the
// noise is overestimated, so the contour is at most 30% of the peak.
Envelope envelope_of(const Map& map, double background, double resolution) {
  const Map smooth = smoothed(map, background, resolution);
  const double peak = maximum(smooth.grid);
  if (!(peak > 0)) return {};
  const double contour = std::clamp(3 * noise_of(smooth.grid), candidate_level * peak, 0.3 * peak);
  Mask voxels(smooth.grid.shape);
  for (std::size_t i = 0; i < voxels.values.size(); ++i) {
    if (smooth.grid.values[i] < 2 * contour || voxels.values[i] != 0) continue;
    flood(smooth.grid, contour, voxels.point(i), voxels);
  }
  return {dilated(std::move(voxels), side_chain_reach / smooth.lattice.spacing), smooth.lattice,
          contour};
}

Envelope remainder_of(Envelope whole, const Map& rest, double resolution) {
  const Map smooth = smoothed(rest, 0, resolution);
  const Grid<float> left =
      nearest_values<float>(smooth.grid, smooth.lattice, whole.voxels.shape, whole.lattice);
  for (std::size_t i = 0; i < left.values.size(); ++i) {
    whole.voxels.values[i] = whole.voxels.values[i] != 0 && left.values[i] > whole.contour ? 1 : 0;
  }
  whole.voxels = dilated(std::move(whole.voxels), side_chain_reach / whole.lattice.spacing);
  return whole;
}

}  // namespace sixdock::fitting
