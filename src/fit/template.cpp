#include "sixdock/density/template.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "sixdock/detail/boxes.hpp"
#include "sixdock/detail/moments.hpp"

namespace sixdock::detail {
namespace {

using Depth = std::int16_t;

/// Along one axis, whose neighbours lie `stride` apart. All beyond the box is outside.
void limit_by_neighbours(Grid<Depth>& depths, std::ptrdiff_t stride, std::ptrdiff_t length) {
  for (Depth* line = depths.values.data(); line != depths.values.data() + depths.values.size();
       line += stride * length) {
    const auto limit = [&](std::ptrdiff_t at, std::ptrdiff_t by) {
      Depth* const own = line + at * stride;
      const Depth* const other = line + by * stride;
      for (std::ptrdiff_t i = 0; i < stride; ++i)
        own[i] = std::min<Depth>(own[i], static_cast<Depth>(other[i] + 1));
    };
    for (Depth* const face : {line, line + (length - 1) * stride}) {
      for (std::ptrdiff_t i = 0; i < stride; ++i) face[i] = std::min<Depth>(face[i], 1);
    }
    for (std::ptrdiff_t at = 1; at < length; ++at) limit(at, at - 1);
    for (std::ptrdiff_t at = length - 1; at > 0; --at) limit(at - 1, at);
  }
}

/// 1 + the erosions that each point survives. That is its city-block distance from the mask's
/// outside, which a sweep each way along each axis finds.
Grid<Depth> depths_in(const Patch<std::uint8_t>& mask, bool legacy) {
  const Int3& shape = mask.grid.shape;
  // PowerFit erodes the mask while it is wrapped round the corners of its box.
  const auto at_seam = [&](int axis, int i) {
    return legacy && (mask.low[axis] + i == 0 || mask.low[axis] + i == -1);
  };
  Grid<Depth> depths(shape);
  for_each_point({1, shape.y, shape.z}, [&](const Int3& t) {
    const std::uint8_t* const in = &mask.grid[t];
    Depth* const row = &depths[t];
    const bool is_seam = at_seam(1, t.y) || at_seam(2, t.z);
    for (int x = 0, depth = 0; x < shape.x; ++x) {
      depth = in[x] * (is_seam || at_seam(0, x) ? 1 : depth + 1);
      row[x] = static_cast<Depth>(depth);
    }
    for (int x = shape.x - 1, depth = 0; x >= 0; --x) {
      depth = std::min<int>(row[x], depth + 1);
      row[x] = static_cast<Depth>(depth);
    }
  });
  for (const int axis : {1, 2}) limit_by_neighbours(depths, stride_of(depths, axis), shape[axis]);
  return depths;
}

Patch<float> mask_weights(const Structure& model, const Lattice& lattice,
                          const DensityOptions& options) {
  const auto mask = union_of(spheres(model, lattice, [](const Atom&) { return mask_radius; }));
  Patch<float> weights{mask.low, Grid<float>(mask.grid.shape)};
  if (options.core_weighted && !mask.grid.values.empty()) {
    std::ranges::copy(depths_in(mask, options.legacy_weights).values, weights.grid.values.begin());
  } else {
    std::ranges::copy(mask.grid.values, weights.grid.values.begin());
  }
  return weights;
}

/// Gives the template the weighted density, standardised over the mask and weighted again, or none
/// if that is flat. The density goes one point beyond the weights.
void add_pattern(Template& made, const Patch<double>& density, bool laplace) {
  const std::ptrdiff_t y = stride_of(density.grid, 1);
  const std::ptrdiff_t z = stride_of(density.grid, 2);
  std::vector<double> weighted;
  weighted.reserve(made.weights.grid.values.size());
  double squared_weights = 0;
  double squared_radius = 0;
  for_each_weight(made.weights, [&](const Int3& u, double weight) {
    const double* const at = &density.grid[u - density.low];
    weighted.push_back(
        weight * (laplace ? at[-1] + at[1] + at[-y] + at[y] + at[-z] + at[z] - 6 * *at : *at));
    squared_weights += weight * weight;
    squared_radius = std::max(squared_radius, dot(to_vec3(u), to_vec3(u)));
  });
  made.mask_size = static_cast<double>(weighted.size());
  made.squared_weights = squared_weights;
  made.radius = std::sqrt(squared_radius);
  const Moments over_mask = moments(weighted);
  if (over_mask.deviation == 0) return;
  made.pattern = made.weights;
  const double* next = weighted.data();
  const double scale = 1 / over_mask.deviation;
  for (float& value : made.pattern.grid.values) {
    if (value > 0) value = static_cast<float>((*next++ - over_mask.mean) * scale * value);
  }
}

}  // namespace

Grid<double> model_density(const Structure& model, const Lattice& lattice, double resolution,
                           const Bounds& box) {
  const double sigma = sigma_of(resolution);
  const auto cuts = spheres(model, lattice, [&](const Atom&) { return 4 * sigma; });
  Grid<double> density(box.shape());
  Triple<std::vector<double>> bell;  // A Gaussian is the product of one along each axis.
  Triple<std::vector<double>> squares;
  for (int a = 0; a < 3; ++a) {
    bell[a].resize(density.shape[a]);
    squares[a].resize(density.shape[a]);
  }
  const double fall = std::pow(lattice.spacing / sigma, 2) / 2;
  const double curve = std::exp(-2 * fall);
  for (std::size_t atom = 0; atom < cuts.size(); ++atom) {
    if (cuts[atom].radius > 16 || atom % 64 == 0) allow_interruption();
    const auto [low, high] = bounds_of(cuts[atom], box);
    const Int3 size = Bounds{low, high}.shape();
    if (volume(size) == 0) continue;
    for (int a = 0; a < 3; ++a) {
      // From one point to the next, a Gaussian changes by a factor that itself changes by `curve`.
      double off = low[a] - cuts[atom].centre[a];
      double value = std::exp(-fall * off * off);
      double factor = std::exp(-fall * (2 * off + 1));
      for (int i = 0; i < size[a]; ++i, ++off, value *= factor, factor *= curve) {
        bell[a][i] = value;
        squares[a][i] = off * off;
      }
    }
    const double* const of_x = bell.x.data();
    const double* const squares_x = squares.x.data();
    for (int z = 0; z < size.z; ++z) {
      for (int y = 0; y < size.y; ++y) {
        const double left = cuts[atom].radius * cuts[atom].radius - squares.y[y] - squares.z[z];
        const double height = model.atoms[atom].atomic_number * bell.y[y] * bell.z[z];
        double* const row = &density[low - box.low + Int3{0, y, z}];
        for (int x = 0; x < size.x; ++x) row[x] += squares_x[x] <= left ? height * of_x[x] : 0;
      }
    }
  }
  return density;
}

Template make_template(const Structure& model, const Lattice& lattice, double resolution,
                       const DensityOptions& options) {
  Template made;
  made.weights = mask_weights(model, lattice, options);
  const std::size_t inside = point_count(union_of(van_der_waals_spheres(model, lattice)));
  made.volume = static_cast<double>(inside) * std::pow(lattice.spacing, 3);

  // The filter reads one point beyond the mask.
  const Bounds box{made.weights.low - Int3{1, 1, 1}, made.weights.high() + Int3{1, 1, 1}};
  const Patch<double> density{box.low, model_density(model, lattice, resolution, box)};
  const std::vector<double>& values = density.grid.values;
  const double highest = std::reduce(values.begin(), values.end(), 0.0,
                                     [](double a, double b) { return std::max(a, b); });
  made.centre_density = highest > 0 ? density.at({}) / highest : 0;
  add_pattern(made, density, options.laplace);
  if (made.pattern.grid.values.empty()) {
    throw Error("the model shows no shape at a resolution of " + short_text(resolution) +
                " Å on voxels of " + short_text(lattice.spacing) + " Å; check the resolution, " +
                option("resampling_rate", "-rr") + " and " + option("voxel_size"));
  }
  return made;
}

}  // namespace sixdock::detail
