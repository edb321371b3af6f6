// From a model to the template that is turned and moved through the map.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

#include "sixdock/density/options.hpp"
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
Grid<double> model_density(const Structure& model, const Lattice& lattice, double resolution,
                           const Bounds& box);

/// Calls visit(u, weight) for each point of the mask.
template <class Visit>
void for_each_weight(const Patch<float>& weights, Visit&& visit) {
  const float* next = weights.grid.values.data();
  for_each_point(weights.low, weights.high(), [&](const Int3& u) {
    if (const double weight = *next++; weight > 0) visit(u, weight);
  });
}

/// The model as it stands, on a lattice whose origin is the point that it turns about.
Template make_template(const Structure& model, const Lattice& lattice, double resolution,
                       const DensityOptions& options);

}  // namespace sixdock::detail
