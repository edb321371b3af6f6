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
  for (int a = 0; a < 3; ++a) bell[a].resize(density.shape[a]);
  for (std::size_t atom = 0; atom < cuts.size(); ++atom) {
    const Bounds touched = bounds_of(cuts[atom], box);
    for (int a = 0; a < 3; ++a) {
      for (int i = touched.low[a]; i <= touched.high[a]; ++i) {
        const double sigmas = (i - cuts[atom].centre[a]) * lattice.spacing / sigma;
        bell[a][i - box.low[a]] = std::exp(-sigmas * sigmas / 2);
      }
    }
    for_each_run(cuts[atom], box, [&](const Int3& first, int count) {
      const Int3 t = first - box.low;
      const double height = model.atoms[atom].atomic_number * bell.y[t.y] * bell.z[t.z];
      double* const row = &density[t];
      for (int i = 0; i < count; ++i) row[i] += height * bell.x[t.x + i];
    });
  }
  return density;
}

/// 1 + the erosions that each point survives. That is its city-block distance from the mask's
/// outside, which one sweep each way finds.
inline void weigh_by_depth(Patch<float>& weights, bool legacy) {
  Grid<float>& depth = weights.grid;
  const auto after = [&](const Int3& u, int step) {
    return 1 + std::min({weights.at(u + Int3{step, 0, 0}), weights.at(u + Int3{0, step, 0}),
                         weights.at(u + Int3{0, 0, step})});
  };
  for_each_point(weights.low, weights.high(), [&](const Int3& u) {
    // PowerFit erodes the mask while it is wrapped round the corners of its box.
    const auto at_seam = [](int i) { return i == 0 || i == -1; };
    if (legacy && (at_seam(u.x) || at_seam(u.y) || at_seam(u.z))) return;
    depth[u - weights.low] *= after(u, -1);
  });
  for_each_point(-weights.high(), -weights.low, [&](const Int3& mirrored) {
    float& value = depth[-mirrored - weights.low];
    value = std::min(value, after(-mirrored, 1));
  });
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
  for_each_point(weights.low, weights.high(), [&](const Int3& u) {
    if (const double weight = weights.grid[u - weights.low]; weight > 0) visit(u, weight);
  });
}

/// The weighted density, standardised over the mask and weighted again. Empty if it is flat.
inline Patch<float> standardised_pattern(const Patch<double>& density,
                                         const Patch<float>& weights) {
  std::vector<double> weighted;
  for_each_weight(weights, [&](const Int3& u, double w) { weighted.push_back(density.at(u) * w); });
  const Moments over_mask = moments(weighted);
  if (over_mask.deviation == 0) return {};
  Patch<float> pattern{weights.low, Grid<float>(weights.grid.shape)};
  for_each_weight(weights, [&](const Int3& u, double w) {
    const double standard = (density.at(u) * w - over_mask.mean) / over_mask.deviation;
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
    made.radius = std::max(made.radius, length(to_vec3(u)));
  });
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
