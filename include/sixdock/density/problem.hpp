// The density fit as plain data: all that a back end needs to know of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sixdock/error.hpp"
#include "sixdock/grid.hpp"
#include "sixdock/rotation_set.hpp"

namespace sixdock {

struct DensityPartial;

/// Rotation R and voxel t put the model's atom a at R (a - model_centre) + position(t). With sums
/// over u, and the target T taken at t + u in its periodic box, that scores
///
///     sum(p_R T) / sqrt(mask_size sum(w_R^2 T^2) - sum(w_R T)^2)
///
/// p_R is `pattern` interpolated at R^T u, and w_R is `weights` at the point nearest to that. What
/// overhangs the box wraps round, and adds to what is there.
struct DensityProblem {
  using Partial = DensityPartial;
  static std::string ways_to_save_memory() {
    return "use a lower " + option("resampling_rate", "-rr") + " or a higher " +
           option("trimming_cutoff", "-tc") + ", with neither " + option("resample=False", "-nr") +
           " nor " + option("trim=False", "-nt");
  }

  RotationSet rotations;
  Grid<float> target;  ///< No axis has a prime factor above 7.
  Lattice lattice;
  std::vector<std::uint32_t> candidates;  ///< The voxels to score: rising indices into `target`.

  // These two have the same box. Point 0 is `model_centre`.
  detail::Patch<float> pattern;
  detail::Patch<float> weights;
  Vec3 model_centre;

  double mask_size = 0;
  double least_variance = 0;  ///< Above 0. The score is 0 where the root's argument is below it.

  // Only for rel-z; back ends have no use for them.
  double resolution = 1;    ///< Å
  double model_volume = 0;  ///< Å³
};

}  // namespace sixdock
