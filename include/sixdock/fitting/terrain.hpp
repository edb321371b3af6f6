// A map made ready for any number of searches, and the places in it that are worth trying.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "sixdock/density/template.hpp"
#include "sixdock/fitting/body.hpp"

namespace sixdock::detail {

using Voxels = Grid<std::uint8_t>;  ///< A set of them.

/// The value of the nearest voxel, and 0 outside the grid.
template <class T>
T nearest_value(const Grid<T>& grid, const Lattice& lattice, const Vec3& point) {
  Int3 t;
  for (int a = 0; a < 3; ++a) {
    const double place = (point[a] - lattice.origin[a]) / lattice.spacing + 0.5;
    if (!(place >= 0 && place < grid.shape[a])) return {};
    t[a] = static_cast<int>(place);
  }
  return grid[t];
}

/// With all voxels within `radius` voxels of one of the set. Squared distances add up axis by axis.
inline Voxels dilated(Voxels set, double radius) {
  const int reach = static_cast<int>(radius);
  if (reach == 0) return set;
  Grid<float> squares(set.shape);
  std::ranges::transform(set.values, squares.values.begin(),
                         [](std::uint8_t in) { return in != 0 ? 0 : INFINITY; });
  for (int axis = 0; axis < 3; ++axis) {
    const Grid<float> before = squares;
    const std::ptrdiff_t stride = stride_of(set, axis);
    for_each_point(set.shape, [&](const Int3& t) {
      const float* const here = &before[t];
      float least = *here;
      const int last = std::min(reach, set.shape[axis] - 1 - t[axis]);
      for (int step = -std::min(reach, t[axis]); step <= last && least > 0; ++step) {
        least = std::min(least, here[step * stride] + static_cast<float>(step * step));
      }
      squares[t] = least;
    });
  }
  std::ranges::transform(squares.values, set.values.begin(),
                         [&](float square) { return square <= radius * radius; });
  return set;
}

struct Terrain {
  Map map;     ///< Resampled, in parts of its maximum. It goes beyond `box` where the map does.
  Bounds box;  ///< What trimming leaves, and so what a scan covers.
  double resolution = 1;
  double scale = 0;  ///< The map for each unit of model_density(); 0 until something is subtracted.
  Vec3 first, last;  ///< The corner voxels of the map as it was given, in Å.

  Voxels dense() const {
    Voxels set(map.grid.shape);
    for_each_point(box.low, box.high,
                   [&](const Int3& t) { set[t] = map.grid[t] > candidate_level; });
    return set;
  }

  /// The part of a posed model's atoms that lies in density.
  double overlap(const Shape& model, const Pose& pose) const {
    const auto in_density = std::ranges::count_if(model.arms(), [&](const Vec3& arm) {
      return nearest_value(map.grid, map.lattice, pose(arm)) > candidate_level;
    });
    return static_cast<double>(in_density) / static_cast<double>(model.arms().size());
  }

  Grid<double> density_of(const Structure& model) const {
    return model_density(model, map.lattice, resolution, all_of(map.grid.shape));
  }
};

inline Terrain make_terrain(const Map& map, double resolution, const DensityOptions& options,
                            const Log& log = {}) {
  // A model's mask reaches beyond the density, and should meet the map there, not a cut edge.
  Terrain terrain{prepared_map(map, resolution, options, log, mask_radius), {}, resolution};
  terrain.first = map.lattice.origin;
  terrain.last = map.lattice.position(map.grid.shape - Int3{1, 1, 1});
  const Grid<float>& grid = terrain.map.grid;
  terrain.box = options.trim ? trimming_bounds(grid, options.trimming_cutoff) : all_of(grid.shape);
  const float highest = maximum(grid);
  for (float& value : terrain.map.grid.values) value /= highest;
  return terrain;
}

/// The factor that takes a model's density nearest to the map, by least squares.
inline double best_scale(const Grid<double>& density, const Grid<float>& map) {
  double product = 0;
  double squares = 0;
  for (std::size_t i = 0; i < map.values.size(); ++i) {
    product += density.values[i] * map.values[i];
    squares += density.values[i] * density.values[i];
  }
  return product > 0 ? product / squares : 0;
}

/// The density that the placed atoms leave unexplained. None of it is negative: the trough of too
/// deep a subtraction would pass for the edge of a subunit.
inline Terrain without(Terrain terrain, const Structure& placed) {
  const Grid<double> density = terrain.density_of(placed);
  std::vector<float>& values = terrain.map.grid.values;
  terrain.scale = best_scale(density, terrain.map.grid);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = std::max(static_cast<float>(values[i] - terrain.scale * density.values[i]), 0.0F);
  }
  return terrain;
}

/// How far the model's centre is from its bulk, in Å: a few for a globule, tens for a ring. The
/// innermost 1% of the atoms is passed over, since a loose tail may have no density.
inline double hollow_radius(const Shape& model) {
  std::vector<double> distances;
  for (const Vec3& arm : model.arms()) distances.push_back(length(arm));
  std::ranges::sort(distances);
  return distances[distances.size() / 100];
}

}  // namespace sixdock::detail
