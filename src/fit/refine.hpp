// Taking poses off the grid, to the nearest maximum of the score that the constraints allow.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "fit/constraints.hpp"
#include "fit/score.hpp"

namespace sixdock::fitting {

/// The best first, at most `most` of them. Poses less than half the resolution apart count as one.
std::vector<ScoredPose> distinct(const std::vector<ScoredPose>& poses, const Shape& model,
                                 double resolution, std::size_t most = -1);

/// Likewise, but a pose that only swaps the like chains of a symmetric model counts as the same.
std::vector<ScoredPose> distinct_but_for_symmetry(const std::vector<ScoredPose>& poses,
                                                  const Shape& model, double resolution);

/// Whether the map's symmetry takes one pose to the other.
bool are_mates(const Pose& a, const Pose& b, const Shape& model, double resolution,
               const Symmetry& symmetry);
/// The best of each.
std::vector<ScoredPose> one_of_each_set_of_mates(std::vector<ScoredPose> poses, const Shape& model,
                                                 double resolution, const Symmetry& symmetry);

/// A model's score at one level of a map. The map, the body and the constraints must outlive it.
class Refiner {
 public:
  Refiner(const WorkingMap& map, int level, const RigidBody& body, const DensityOptions& scoring,
          const PoseConstraints& constraints);

  /// Only to the top of the slope, on the fewest points that show it.
  ScoredPose hastily(const Pose& start) const;
  /// Quickly, on a sample of the template's points, and scored on those.
  ScoredPose roughly(const Pose& start) const;
  /// Precisely, and scored on all of the template. The score is 0 if the constraints can't be met.
  ScoredPose precisely(const Pose& start) const;
  /// Likewise, to within a few thousandths of the resolution.
  ScoredPose polished(const Pose& start) const;

  double score(const Pose& pose) const { return whole_.correlation(map_, pose); }
  Solution solution(const ScoredPose& scored) const;

 private:
  ScoredPose maximise(const TemplatePoints& points, const Pose& start, double stiffness,
                      double precision) const;

  ScoredPose within_constraints(const TemplatePoints& points, Pose pose, double precision) const;

  const InterpolatedMap& map_;
  const Shape& shape_;
  const PoseConstraints& constraints_;
  double resolution_;
  double volume_ = 0;
  TemplatePoints whole_;
  // Samples of that.
  TemplatePoints most_;
  TemplatePoints many_;
  TemplatePoints few_;
  TemplatePoints fewest_;
};

}  // namespace sixdock::fitting
