#include "fit/low_pass.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "fit/pose.hpp"
#include "sixdock/density/template.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {
namespace {

/// The old voxels along an axis that make one new one, from `first` on.
struct Taps {
  int first = 0;
  std::vector<float> weights;
};

/// `step` and `sigma` are in old voxels, and `margin` in new ones.
std::vector<Taps> gaussian_taps(int length, double step, double sigma, int margin) {
  std::vector<Taps> all(static_cast<int>((length - 1) / step) + 1 + 2 * margin);
  for (int i = 0; i < std::ssize(all); ++i) {
    const double centre = (i - margin) * step;
    const int low = static_cast<int>(std::ceil(centre - 3.5 * sigma));
    double sum = 0;
    all[i].first = std::clamp(low, 0, length - 1);
    for (int old = low; old <= centre + 3.5 * sigma; ++old) {
      const double weight = std::exp(-std::pow((old - centre) / sigma, 2) / 2);
      sum += weight;
      if (old >= 0 && old < length) all[i].weights.push_back(static_cast<float>(weight));
    }
    for (float& weight : all[i].weights) weight /= static_cast<float>(sum);
  }
  return all;
}

Grid<float> filtered_along(int axis, const Grid<float>& grid, const std::vector<Taps>& taps,
                           float background) {
  Int3 shape = grid.shape;
  shape[axis] = static_cast<int>(taps.size());
  Grid<float> filtered(shape);
  // A run is what lies together in memory for one index along the axis: a voxel, a row or a
  // section.
  const std::ptrdiff_t run = stride_of(grid, axis);
  float* to = filtered.values.data();
  for (const float* line = grid.values.data(); to != filtered.values.data() + volume(shape);
       line += run * grid.shape[axis]) {
    for (const auto& [first, weights] : taps) {
      const float* from = line + first * run;
      for (const float weight : weights) {
        for (std::ptrdiff_t i = 0; i < run; ++i) to[i] += weight * (from[i] - background);
        from += run;
      }
      to += run;
    }
  }
  return filtered;
}

}  // namespace

// A narrower Gaussian than half a voxel would not interpolate between the voxels.
double low_pass_blur(double old_spacing, double resolution, double worse) {
  return std::max(sigma_of(std::sqrt(worse * worse - resolution * resolution)), old_spacing / 2);
}

Grid<float> blurred(const Grid<float>& grid, double sigma) {
  const auto along = [&](int axis, const Grid<float>& from) {
    return filtered_along(axis, from, gaussian_taps(from.shape[axis], 1, std::max(sigma, 0.3), 0),
                          0);
  };
  return along(0, along(1, along(2, grid)));
}

Map low_passed(const Map& map, double background, double resolution, double worse) {
  const double old_spacing = map.lattice.spacing;
  const double spacing = low_pass_spacing(old_spacing, worse);
  const double sigma = low_pass_blur(old_spacing, resolution, worse) / old_spacing;
  const int margin = static_cast<int>(2 * sigma * old_spacing / spacing) + 1;
  const auto along = [&](int axis, const Grid<float>& grid, double less) {
    return filtered_along(axis, grid,
                          gaussian_taps(grid.shape[axis], spacing / old_spacing, sigma, margin),
                          static_cast<float>(less));
  };
  // x goes last, when the grid is smallest: its runs are too short for vector instructions.
  return {along(0, along(1, along(2, map.grid, background), 0), 0),
          {map.lattice.origin - Vec3{1, 1, 1} * (margin * spacing), spacing}};
}

}  // namespace sixdock::fitting
