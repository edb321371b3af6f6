// One model's search of a map, which fits, screens and assemblies all make: a scan, its best poses
// as candidates, and their refinement.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fit/constraints.hpp"

namespace sixdock::fitting {

/// The options of the score and the scan, with automatic values filled in. `laplace` is for that
/// option if it is automatic.
DensityOptions scoring_for(const SearchOptions& options, const Shape& model, double resolution,
                           bool laplace);

/// For a screen or an assembly, which the message calls `job`.
void require_refined_in_one_hand(const SearchOptions& options, const std::string& job);

/// What one search is of. All that it refers to must outlive it.
struct SearchInput {
  const WorkingMap& map;
  const RigidBody& body;
  const SearchOptions& options;
  DensityOptions scoring;
  PoseConstraints constraints;
  Mask allowed_centres;  ///< Empty for all.
};

/// Refines the poses, and returns those that end in density and in an allowed place, the best
/// first. Only the voxels within reach of `centres` are read. `scanned` rotations are reported as
/// progress.
std::vector<Solution> refined(const SearchInput& input, std::vector<ScoredPose> poses,
                              const Bounds& centres, std::size_t scanned);

class Search {
 public:
  explicit Search(SearchInput input);

  /// If so, there is no problem to scan.
  bool has_nowhere_to_look() const { return problem_.candidates.empty(); }
  const DensityProblem& problem() const { return problem_; }

  /// Refined from a scan of the whole problem, the best first.
  std::vector<Solution> solutions(const DensityPartial& partial) const;
  /// The scan and its refinement.
  std::vector<Solution> run(std::shared_ptr<const Backend> backend) const;

 private:
  SearchInput input_;
  Bounds centres_;  ///< Of the places that are tried, in the map's voxels.
  DensityProblem problem_;
};

}  // namespace sixdock::fitting
