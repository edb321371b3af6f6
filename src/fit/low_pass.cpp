#include "fit/low_pass.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include "fit/pose.hpp"
#include "rigid/float4.hpp"
#include "rigid/points.hpp"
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
    // With a step of 1, most have the weights of the one before.
    if (step == 1 && i > margin && centre - 1 >= 3.5 * sigma && centre + 3.5 * sigma < length) {
      all[i] = {all[i - 1].first + 1, all[i - 1].weights};
      continue;
    }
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

/// Each new row is a mix of the old ones. All are `length` long.
void mix(const Taps& taps, const float* rows, std::ptrdiff_t length, float* to, float less = 0) {
  map_kernels().mix_rows({taps.weights.data(), std::ssize(taps.weights), rows + taps.first * length,
                          length, less, to, length});
}

void mix_all(const std::vector<Taps>& all, const float* rows, std::ptrdiff_t length, float* to) {
  for (const Taps& taps : all) mix(taps, rows, length, std::exchange(to, to + length));
}

void transpose(const float* from, std::ptrdiff_t rows, std::ptrdiff_t length, float* to) {
  std::ptrdiff_t y = 0;
  for (; y + 4 <= rows; y += 4) {
    const float* const row = from + y * length;
    for (std::ptrdiff_t x = 0; x < length; ++x) {
      const Float4 column{row[x], row[x + length], row[x + 2 * length], row[x + 3 * length]};
      std::memcpy(to + x * rows + y, &column, sizeof column);
    }
  }
  for (; y < rows; ++y) {
    for (std::ptrdiff_t x = 0; x < length; ++x) to[x * rows + y] = from[y * length + x];
  }
}

// One section at a time, which stays in the cache. It is turned over for the filter along x.
Grid<float> filtered(const Grid<float>& grid, double step, double sigma, int margin, float less) {
  const Int3& old = grid.shape;
  Triple<std::vector<Taps>> taps;
  Int3 shape;
  for (int a = 0; a < 3; ++a) {
    taps[a] = gaussian_taps(old[a], step, sigma, margin);
    shape[a] = static_cast<int>(taps[a].size());
  }
  Grid<float> made(shape);
  std::vector<float> one(volume({std::max(old.x, shape.x), std::max(old.y, shape.y), 1}));
  std::vector<float> other(one.size());
  for (int z = 0; z < shape.z; ++z) {
    allow_interruption();
    mix(taps.z[z], grid.values.data(), stride_of(grid, 2), one.data(), less);
    mix_all(taps.y, one.data(), old.x, other.data());
    transpose(other.data(), shape.y, old.x, one.data());
    mix_all(taps.x, one.data(), shape.y, other.data());
    transpose(other.data(), shape.x, shape.y, &made[{0, 0, z}]);
  }
  return made;
}

}  // namespace

// A narrower Gaussian than half a voxel would not interpolate between the voxels.
double low_pass_blur(double old_spacing, double resolution, double worse) {
  return std::max(sigma_of(std::sqrt(worse * worse - resolution * resolution)), old_spacing / 2);
}

Grid<float> blurred(const Grid<float>& grid, double sigma) {
  return filtered(grid, 1, std::max(sigma, 0.3), 0, 0);
}

Map low_passed(const Map& map, double background, double resolution, double worse) {
  const double old_spacing = map.lattice.spacing;
  const double spacing = low_pass_spacing(old_spacing, worse);
  const double sigma = low_pass_blur(old_spacing, resolution, worse) / old_spacing;
  const int margin = static_cast<int>(2 * sigma * old_spacing / spacing) + 1;
  return {filtered(map.grid, spacing / old_spacing, sigma, margin, static_cast<float>(background)),
          {map.lattice.origin - Vec3{1, 1, 1} * (margin * spacing), spacing}};
}

}  // namespace sixdock::fitting
