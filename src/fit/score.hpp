// The local cross-correlation at any pose, with its gradient.
#pragma once

#include <cstddef>
#include <vector>

#include "fit/constraints.hpp"
#include "sixdock/density/template.hpp"

namespace sixdock::fitting {

/// A template as a list of points. The scan turns the template onto the map's grid; here the map
/// is read at the template's points instead, which makes the score a smooth function of the pose.
class TemplatePoints {
 public:
  TemplatePoints() = default;
  TemplatePoints(const Template& made, double spacing);
  /// A map's own values at those places, as a model that turns about `centre`.
  TemplatePoints(const InterpolatedMap& map, const std::vector<Vec3>& places, const Vec3& centre);

  /// With only about that many points: quicker, and nearly the same score.
  TemplatePoints subsampled(std::size_t points) const;

  /// The score of DensityProblem. It is 0 where the map is flat.
  double correlation(const InterpolatedMap& map, const Pose& pose) const;
  ValueAndGradient correlation_and_gradient(const InterpolatedMap& map, const Pose& pose) const;

 private:
  /// False if they are all alike.
  bool standardise();

  WeightedPoints points_;
  std::vector<float> standards_;  ///< The weighted density, with mean 0 and deviation 1.
};

/// PowerFit's cc and rel-z, which measure a final pose. The map and the body must outlive it.
class Correlation {
 public:
  Correlation(const WorkingMap& map, const RigidBody& body, const DensityOptions& scoring);

  double at(const Pose& pose) const { return points_.correlation(map_, pose); }
  /// The peak beside that of the likelihood, which takes the map's variance only roughly, and so
  /// can be some tenths of an Å off. If there is none so near, the pose stays.
  Pose polished(const Pose& pose, const PoseConstraints& constraints) const;
  Solution solution(const ScoredPose& scored) const;

 private:
  const InterpolatedMap& map_;
  const Shape& shape_;
  double resolution_;
  TemplatePoints points_;
  double samples_ = 0;  ///< What rel-z takes for their number.
};

}  // namespace sixdock::fitting
