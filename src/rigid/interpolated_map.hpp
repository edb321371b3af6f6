// A map as a smooth function of position.
#pragma once

#include <vector>

#include "rigid/points.hpp"
#include "sixdock/map.hpp"

namespace sixdock::rigid {

/// Catmull-Rom interpolation, with zeros outside the map. Unlike the trilinear kind it has no kinks
/// for an optimiser to catch on, and hardly favours poses that line up with the grid.
class InterpolatedMap {
 public:
  InterpolatedMap() = default;
  explicit InterpolatedMap(const Map& map, bool laplace = false);

  const Grid<float>& grid() const { return map_.grid; }
  const Lattice& lattice() const { return map_.lattice; }

  /// The value at each point.
  std::vector<float> at(const WeightedPoints& points, const Pose& pose = {}) const;

  struct Sample {
    float value = 0;
    Triple<float> slope;  ///< For each Å.
  };
  std::vector<Sample> with_slopes(const WeightedPoints& points) const;

  /// Of the values times the points' weights, or times other weights that are padded as those are.
  ValueAndGradient sum(const WeightedPoints& points, const Pose& pose,
                       const std::vector<float>& other_weights = {}) const;

 private:
  Map map_;
};

}  // namespace sixdock::rigid
