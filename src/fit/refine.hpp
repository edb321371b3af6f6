// Taking poses off the grid, to the nearest maximum of the score that the constraints allow.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "fit/constraints.hpp"
#include "fit/score.hpp"

namespace sixdock::fitting {

/// The best first, at most `most` of them. Poses less than half the resolution apart count as one.
std::vector<ScoredPose> distinct(std::vector<ScoredPose> poses, const Shape& model,
                                 double resolution, std::size_t most = -1);

/// The body and the constraints must outlive it.
class Refiner {
 public:
  Refiner(const Map& map, double resolution, const RigidBody& body, DensityOptions scoring,
          const PoseConstraints& constraints);

  /// The poses, refined and merged, the best first. `between` is called after some of them.
  std::vector<ScoredPose> refine(std::vector<ScoredPose> poses, int threads,
                                 const std::function<void()>& between) const;

  /// The last step of that, on all of the template. The score is 0 if the constraints can't be met.
  ScoredPose polish(Pose pose) const;

  double score(const Pose& pose) const { return whole_.correlation(scored_.map, pose).value; }
  Solution solution(const ScoredPose& scored) const;

 private:
  /// A quick score, on a sample of the template's points.
  struct RoughScore {
    InterpolatedMap map;
    TemplatePoints points;
  };

  ScoredPose maximise(const TemplatePoints& points, const InterpolatedMap& map, const Pose& start,
                      double stiffness, double precision) const;
  ScoredPose explore(const Pose& start) const;

  const Shape& shape_;
  const PoseConstraints& constraints_;
  double resolution_;
  double volume_ = 0;
  TemplatePoints whole_;
  RoughScore scored_;
  std::optional<RoughScore> unfiltered_;
};

}  // namespace sixdock::fitting
