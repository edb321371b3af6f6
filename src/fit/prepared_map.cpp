#include "fit/prepared_map.hpp"

#include <algorithm>
#include <cmath>

#include "sixdock/density/target.hpp"
#include "sixdock/density/template.hpp"

namespace sixdock {
namespace fitting {
namespace {

Grid<double> density_on(const WorkingMap& map, const Structure& model) {
  return model_density(model, map.map.lattice, map.resolution, all_of(map.map.grid.shape));
}

double least_squares_scale(const Grid<double>& density, const Grid<float>& map) {
  double product = 0;
  double squares = 0;
  for (std::size_t i = 0; i < map.values.size(); ++i) {
    product += density.values[i] * map.values[i];
    squares += density.values[i] * density.values[i];
  }
  return product > 0 ? product / squares : 0;
}

WorkingMap prepare(const Map& map, double resolution, const MapOptions& options, const Log& log) {
  // A model's mask reaches beyond the density, and should meet the map there, not a cut edge.
  WorkingMap made{
      resampled_and_trimmed(map, resolution, options, log, mask_radius), {}, resolution};
  made.first = map.lattice.origin;
  made.last = map.lattice.position(map.grid.shape - Int3{1, 1, 1});
  Grid<float>& grid = made.map.grid;
  made.box = options.trim ? trimming_bounds(grid, options.trimming_cutoff) : all_of(grid.shape);
  const float highest = maximum(grid);
  for (float& value : grid.values) value /= highest;
  return made;
}

}  // namespace
}  // namespace fitting

PreparedMap::PreparedMap(const Map& map, double resolution, const MapOptions& options,
                         const Log& log)
    : data_(std::make_shared<Data>(fitting::prepare(map, resolution, options, log))) {}

fitting::Mask PreparedMap::Data::envelope() const {
  fitting::Mask set(map.grid.shape);
  detail::for_each_point(box.low, box.high,
                         [&](const Int3& t) { set[t] = map.grid[t] > detail::candidate_level; });
  return set;
}

double PreparedMap::Data::envelope_volume() const {
  return static_cast<double>(std::ranges::count(envelope().values, 1)) *
         std::pow(map.lattice.spacing, 3);
}

double PreparedMap::Data::share_in_density(const fitting::Shape& model,
                                           const fitting::Pose& pose) const {
  const auto inside = std::ranges::count_if(model.offsets(), [&](const Vec3& offset) {
    return fitting::nearest_value(map.grid, map.lattice, pose(offset)) > detail::candidate_level;
  });
  return static_cast<double>(inside) / static_cast<double>(model.offsets().size());
}

double PreparedMap::Data::scale_of(const Structure& model) const {
  return fitting::least_squares_scale(fitting::density_on(*this, model), map.grid);
}

double PreparedMap::Data::global_correlation(const Structure& model) const {
  const Grid<double> density = fitting::density_on(*this, model);
  double product = 0;
  double model_squares = 0;
  double map_squares = 0;
  for (std::size_t i = 0; i < density.values.size(); ++i) {
    const double value = std::max(map.grid.values[i], 0.0F);
    product += value * density.values[i];
    model_squares += density.values[i] * density.values[i];
    map_squares += value * value;
  }
  return product > 0 ? product / std::sqrt(model_squares * map_squares) : 0;
}

// What is left is never negative: where too much was taken, the pit's edge would look to the score
// like the edge of a subunit.
PreparedMap::Data PreparedMap::Data::without(const Structure& placed) const {
  Data rest = *this;
  const Grid<double> density = fitting::density_on(*this, placed);
  std::vector<float>& values = rest.map.grid.values;
  rest.scale = fitting::least_squares_scale(density, map.grid);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = std::max(static_cast<float>(values[i] - rest.scale * density.values[i]), 0.0F);
  }
  return rest;
}

}  // namespace sixdock
