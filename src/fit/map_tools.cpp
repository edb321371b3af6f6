#include "sixdock/map_tools.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <vector>

#include "fit/map_statistics.hpp"
#include "fit/prepared_map.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/density/template.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock {
namespace detail {
namespace {

/// With a Gaussian of `sigma` voxels, cut at 4 sigma, and zeros outside the grid.
Grid<float> blurred(Grid<float> grid, double sigma) {
  if (sigma == 0) return grid;
  const int longest = std::max({grid.shape.x, grid.shape.y, grid.shape.z});
  std::vector<double> bell(static_cast<std::size_t>(std::min(4 * sigma, 4.0 * longest)) + 2);
  for (int i = 0; i < std::ssize(bell); ++i) bell[i] = std::exp(-i * (i / (2 * sigma * sigma)));
  const double area = 2 * std::accumulate(bell.begin(), bell.end(), 0.0) - 1;
  const int reach = static_cast<int>(bell.size()) - 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Grid<float> before = grid;
    const std::ptrdiff_t stride = stride_of(grid, axis);
    for_each_point(grid.shape, [&](const Int3& t) {
      const float* const here = &before[t];
      const int last = std::min(reach, grid.shape[axis] - 1 - t[axis]);
      double sum = 0;
      for (int i = -std::min(reach, t[axis]); i <= last; ++i) {
        sum += bell[std::abs(i)] * here[i * stride];
      }
      grid[t] = static_cast<float>(sum / area);
    });
  }
  return grid;
}

void require_room_for_map(const Vec3& shape, const std::string& remedy) {
  const double voxels = shape.x * shape.y * shape.z;
  if (!(voxels < 4e9 && std::max({shape.x, shape.y, shape.z}) < 65536)) {
    throw Error("the map would have " + shape_text(shape) + " voxels, which is too many; " +
                remedy);
  }
  require_memory(static_cast<std::size_t>(voxels) * (sizeof(float) + sizeof(double)), remedy);
}

}  // namespace
}  // namespace detail

Map with_voxel_size(const Map& map, double voxel_size) {
  detail::require_positive(voxel_size, "the new voxel size");
  const double factor = map.lattice.spacing / voxel_size;
  detail::require_room_for_map(to_vec3(map.grid.shape) * factor, "use larger voxels");
  if (!map.is_placed_by_index) return detail::resampled(map, factor);
  // Its file can say where it lies only if that is a whole number of the new voxels from zero.
  Vec3 origin;
  for (int a = 0; a < 3; ++a)
    origin[a] = std::round(map.lattice.origin[a] / voxel_size) * voxel_size;
  return detail::resampled(map, factor, (origin - map.lattice.origin) / map.lattice.spacing);
}

Map trimmed_map(const Map& map, std::optional<double> cutoff) {
  detail::require_valid(map);
  return detail::trimmed(map, cutoff);
}

Map at_resolution(const Map& map, double resolution, double target, double rate) {
  using namespace detail;
  require_positive(resolution, "the resolution");
  require_positive(rate, "the resampling rate (" + option("resampling_rate", "-rr") + ")");
  if (!(target >= resolution && std::isfinite(target))) {
    throw Error("a map of " + short_text(resolution) + " Å can't be blurred to the finer " +
                short_text(target) + " Å");
  }
  const double sigma = sigma_of(std::sqrt(target * target - resolution * resolution));
  return with_voxel_size(
      {blurred(map.grid, sigma / map.lattice.spacing), map.lattice, map.is_placed_by_index},
      target / (2 * rate));
}

Map simulated_map(const Structure& model, double resolution) {
  using namespace detail;
  require_atoms(model, "model");
  require_positive(resolution, "the resolution");
  const double spacing = resolution / 4;
  const double margin = 4 * sigma_of(resolution);
  const auto [low, high] = extent(model);
  Lattice lattice{{}, spacing};
  Vec3 shape;
  for (int a = 0; a < 3; ++a) {
    const double first = std::floor((low[a] - margin) / spacing);
    lattice.origin[a] = first * spacing;  // Every program can read such an origin.
    shape[a] = std::ceil((high[a] + margin) / spacing) - first + 1;
  }
  require_room_for_map(shape, "use a coarser resolution");
  Map map{Grid<float>(to_int3(shape)), lattice, true};
  const Grid<double> density = model_density(model, lattice, resolution, all_of(map.grid.shape));
  std::ranges::transform(density.values, map.grid.values.begin(),
                         [](double value) { return static_cast<float>(value); });
  return map;
}

Map without_model(Map map, double resolution, const Structure& placed) {
  using namespace detail;
  require_finite(map);
  require_positive(resolution, "the resolution");
  require_atoms(placed, "model");
  const auto background = static_cast<float>(fitting::statistics_of(map.grid).background);
  for (float& value : map.grid.values) value -= background;
  if (fitting::subtract(map.grid, fitting::density_on(map, resolution, placed)) == 0) {
    throw Error(placed.source + " lies outside the map's density");
  }
  for (float& value : map.grid.values) value += background;
  return map;
}

Map flipped(Map map) {
  fitting::flip_in_z(map.grid);
  return map;
}

Map calibrated(Map given, const Calibration& calibration) {
  if (calibration.inverted) {
    for (float& value : given.grid.values) value = -value;
  }
  Lattice& lattice = given.lattice;
  if (given.is_placed_by_index) {
    lattice.origin = lattice.origin * (calibration.voxel_size / lattice.spacing);
  }
  lattice.spacing = calibration.voxel_size;
  if (calibration.flipped) fitting::flip_in_z(given.grid);
  return given;
}

}  // namespace sixdock
