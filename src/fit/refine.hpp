// Taking poses off the grid, to the nearest maximum of the score that the constraints allow.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "fit/constraints.hpp"
#include "fit/likelihood.hpp"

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

/// The score of a pose that the constraints forbid.
inline constexpr double ruled_out = -std::numeric_limits<double>::infinity();

/// A model's score at one level of a map, in nats: the gain of its density and of its links, less
/// the cost of its atoms that have no density. The map, the body and the constraints must outlive
/// it.
class Refiner {
 public:
  Refiner(const WorkingMap& map, int level, const RigidBody& body, const SearchOptions& options,
          const PoseConstraints& constraints);

  const Likelihood& density() const { return whole_; }
  /// Of that, as roughly() uses it.
  const Likelihood& sample() const { return few_; }

  /// Where it lies.
  ScoredPose scored(const Pose& pose) const;
  /// To the top of the slope, on a sample of the model's points.
  ScoredPose roughly(const Pose& start) const;
  /// To the peak, as far as the constraints allow.
  ScoredPose precisely(const Pose& start) const;
  /// Likewise, to within a few thousandths of the resolution.
  ScoredPose polished(const Pose& start) const;

 private:
  Pose peak(const Likelihood& density, const Pose& start, double stiffness, double precision) const;
  ScoredPose within_constraints(const Likelihood& density, Pose pose, double precision) const;

  const WorkingMap& map_;
  const Shape& shape_;
  const PoseConstraints& constraints_;
  double resolution_;
  Likelihood whole_;
  // Samples of that.
  Likelihood many_;
  Likelihood few_;
};

}  // namespace sixdock::fitting
