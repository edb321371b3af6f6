// How much better a posed model explains a map than chance does.
#pragma once

#include <algorithm>
#include <cmath>

#include "fit/rigid_body.hpp"
#include "fit/whitened_map.hpp"
#include "rigid/climb.hpp"

namespace sixdock::fitting {

/// The log-likelihood gain, in nats. The model's scale and the map's variance round it are free, so
/// a weak subunit scores by how well it matches, and the gains of subunits add. The map must
/// outlive it.
class Likelihood {
 public:
  /// With `core_weighted`, atoms count less at the surface, where neighbours blur into them.
  /// The gains of a rough one may all be off by a tenth, so they only rank this model's poses.
  Likelihood(const WhitenedMap& map, const RigidBody& body, bool core_weighted,
             bool is_rough = false);

  /// With only about that many points: quicker, and nearly the same gain.
  Likelihood subsampled(std::size_t points) const;
  /// Of the model enlarged by this factor.
  Likelihood stretched(double factor) const;

  /// It is negative where model and map are opposed.
  ValueAndGradient at(const Pose& pose) const;

  /// Atoms that the map can't tell apart. Their weights add up to 1.
  const WeightedPoints& beads() const { return beads_; }
  const WhitenedMap& map() const { return *map_; }
  double terms() const { return terms_; }
  double deviation() const { return deviation_; }

 private:
  void measure_chance(bool is_rough);

  const WhitenedMap* map_;
  WeightedPoints beads_;
  double terms_;          ///< How many independent ones the model covers.
  double deviation_ = 1;  ///< Of the matched map's mean over the beads, in a random pose.
};

/// The nearest peak of gain(pose). The optimiser expects a peak about 1 high, so the gain is scaled
/// by its first value.
template <class Gain>
ScoredPose maximised(const Gain& gain, const Pose& start, const Shape& shape,
                     const bfgs::StepLimits& limits) {
  double height = 0;
  const auto scaled = [&](const Pose& pose) {
    const ValueAndGradient here = gain(pose);
    if (height == 0) height = 2 * std::abs(here.value) + 5;
    ValueAndGradient made;
    made.add(here, 1 / height);
    return made;
  };
  ScoredPose top = climb(start, scaled, shape.radius(), limits);
  top.score *= height;
  return top;
}

}  // namespace sixdock::fitting
