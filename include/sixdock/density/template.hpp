// From a model to the template that is turned and moved through the map.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "sixdock/density/options.hpp"
#include "sixdock/detail/laplace.hpp"
#include "sixdock/detail/moments.hpp"
#include "sixdock/detail/spheres.hpp"
#include "sixdock/detail/validate.hpp"

namespace sixdock::detail {

inline constexpr double mask_radius = 5;  ///< Å round each atom.

struct Template {
  Patch<float> pattern;
  Patch<float> weights;  ///< In the same box. The mask is where they are not 0.
  double mask_size = 0;
  double squared_weights = 0;  ///< Their sum.
  double radius = 0;           ///< How far the mask goes from point 0, in lattice steps.
  double volume = 0;           ///< Of the lattice points inside atoms, in Å³.
  double centre_density = 0;   ///< Before any filter, as a part of the highest.
};

inline double sigma_of(double resolution) {
  return resolution / (std::numbers::sqrt2 * std::numbers::pi);
}

/// For each atom a Gaussian as high as its atomic number, cut at 4 sigma.
inline Grid<double> model_density(const Structure& model, const Lattice& lattice, double resolution,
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

/// 1 + the erosions that each point survives. That is its city-block distance from the mask's
/// outside, which one sweep each way finds.
inline void weigh_by_depth(Patch<float>& weights, bool legacy) {
  Grid<float>& depth = weights.grid;
  const Int3& shape = depth.shape;
  const std::vector<float> outside(shape.x);
  // PowerFit erodes the mask while it is wrapped round the corners of its box.
  const auto at_seam = [&](int axis, int i) {
    return legacy && (weights.low[axis] + i == 0 || weights.low[axis] + i == -1);
  };
  for (const int way : {1, -1}) {
    const auto nth = [&](int axis, int i) { return way > 0 ? i : shape[axis] - 1 - i; };
    for_each_point({1, shape.y, shape.z}, [&](const Int3& count) {
      const Int3 t{0, nth(1, count.y), nth(2, count.z)};
      float* const row = &depth[t];
      const float* const beside = count.y == 0 ? outside.data() : &depth[t - Int3{0, way, 0}];
      const float* const below = count.z == 0 ? outside.data() : &depth[t - Int3{0, 0, way}];
      const bool is_seam = at_seam(1, t.y) || at_seam(2, t.z);
      float before = 0;
      for (int i = 0, x = nth(0, 0); i < shape.x; ++i, x += way) {
        const float most = way < 0 || is_seam || at_seam(0, x) ? row[x] : row[x] * 1e9F;
        row[x] = before = std::min(std::min(most, 1 + std::min(beside[x], below[x])), 1 + before);
      }
    });
  }
}

inline Patch<float> mask_weights(const Structure& model, const Lattice& lattice,
                                 const DensityOptions& options) {
  const auto mask = union_of(spheres(model, lattice, [](const Atom&) { return mask_radius; }));
  Patch<float> weights{mask.low, Grid<float>(mask.grid.shape)};
  std::copy(mask.grid.values.begin(), mask.grid.values.end(), weights.grid.values.begin());
  if (options.core_weighted) weigh_by_depth(weights, options.legacy_weights);
  return weights;
}

/// Calls visit(u, weight) for each point of the mask.
template <class Visit>
void for_each_weight(const Patch<float>& weights, Visit&& visit) {
  const float* next = weights.grid.values.data();
  for_each_point(weights.low, weights.high(), [&](const Int3& u) {
    if (const double weight = *next++; weight > 0) visit(u, weight);
  });
}

/// The weighted density, standardised over the mask and weighted again. Empty if it is flat.
inline Patch<float> standardised_pattern(const Patch<double>& density,
                                         const Patch<float>& weights) {
  std::vector<double> weighted;
  for_each_weight(weights, [&](const Int3& u, double w) {
    weighted.push_back(density.grid[u - density.low] * w);
  });
  const Moments over_mask = moments(weighted);
  if (over_mask.deviation == 0) return {};
  Patch<float> pattern{weights.low, Grid<float>(weights.grid.shape)};
  const double* next = weighted.data();
  for_each_weight(weights, [&](const Int3& u, double w) {
    const double standard = (*next++ - over_mask.mean) / over_mask.deviation;
    pattern.grid[u - pattern.low] = static_cast<float>(standard * w);
  });
  return pattern;
}

/// The model as it stands, on a lattice whose origin is the point that it turns about.
inline Template make_template(const Structure& model, const Lattice& lattice, double resolution,
                              const DensityOptions& options) {
  Template made;
  made.weights = mask_weights(model, lattice, options);
  for_each_weight(made.weights, [&](const Int3& u, double weight) {
    made.mask_size += 1;
    made.squared_weights += weight * weight;
    made.radius = std::max(made.radius, dot(to_vec3(u), to_vec3(u)));
  });
  made.radius = std::sqrt(made.radius);
  const std::size_t inside = point_count(union_of(van_der_waals_spheres(model, lattice)));
  made.volume = static_cast<double>(inside) * std::pow(lattice.spacing, 3);

  // The filter reads one point beyond the mask.
  const Bounds box{made.weights.low - Int3{1, 1, 1}, made.weights.high() + Int3{1, 1, 1}};
  Patch<double> density{box.low, model_density(model, lattice, resolution, box)};
  const double highest = *std::max_element(density.grid.values.begin(), density.grid.values.end());
  made.centre_density = highest > 0 ? density.at({}) / highest : 0;
  if (options.laplace) density.grid = laplacian(density.grid);
  made.pattern = standardised_pattern(density, made.weights);
  if (made.pattern.grid.values.empty()) {
    throw Error("the model shows no shape at a resolution of " + short_text(resolution) +
                " Å on voxels of " + short_text(lattice.spacing) + " Å; check the resolution, " +
                option("resampling_rate", "-rr") + " and " + option("voxel_size"));
  }
  return made;
}

}  // namespace sixdock::detail
