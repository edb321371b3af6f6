// From a map and a model to a density problem.
#pragma once

#include "sixdock/backend.hpp"
#include "sixdock/density/options.hpp"
#include "sixdock/density/partial.hpp"
#include "sixdock/map.hpp"
#include "sixdock/resources.hpp"
#include "sixdock/rotations.hpp"
#include "sixdock/structure.hpp"

namespace sixdock {

/// A map resampled and trimmed as PowerFit does it. One serves any number of models.
struct TargetMap {
  Map map;
  double resolution = 1;  ///< Å
};

TargetMap target_map(const Map& map, double resolution, const MapOptions& options = {},
                     const Log& log = {});

DensityProblem density_problem(const TargetMap& map, const Structure& model,
                               const DensityOptions& options = {}, const Log& log = {});

/// Likewise, but a problem too large to scan on `backend`, if one is given, is refused unmade.
DensityProblem density_problem_for(const Backend* backend, const TargetMap& map,
                                   const Structure& model, const DensityOptions& options = {},
                                   const Log& log = {});

/// With the default MapOptions. The resolution is in Å.
inline DensityProblem density_problem(const Map& map, double resolution, const Structure& model,
                                      const DensityOptions& options = {}, const Log& log = {}) {
  return density_problem(target_map(map, resolution, {}, log), model, options, log);
}

namespace detail {

/// Logs the rotations and the box.
void describe(const DensityProblem& problem, const Log& log);
void describe(const ScoredProblem& problem, const Log& log);

}  // namespace detail
}  // namespace sixdock
