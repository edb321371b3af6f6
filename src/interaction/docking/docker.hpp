// Docking: a scan of all poses by their packing and their links, and a refinement of the best.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "interaction/docking/packing.hpp"
#include "rigid/shape.hpp"
#include "sixdock/backend.hpp"
#include "sixdock/interaction/problem.hpp"
#include "sixdock/scored/problem.hpp"

namespace sixdock::docking {

/// A peak of the score.
struct PackedPose {
  Motion pose;         ///< Moves the ligand from where its file has it.
  double packing = 0;  ///< In nats.
};

/// Its results are the same on every run, with any number of threads. They hardly depend on how the
/// ligand's file has turned it. The problem must have analyses, and outlive it.
class Docker {
 public:
  Docker(const InteractionProblem& problem, std::shared_ptr<const Backend> backend, int threads);

  /// Adds the peaks of a search in which restraint i gains `gains[i]` nats if it is met. Poses that
  /// gain less than `least_gain` in all are skipped.
  void search(std::span<const double> gains, double least_gain);

  /// No two are alike.
  std::vector<PackedPose> peaks() const;

 private:
  using Links = std::vector<ScoredProblem::Link>;

  std::vector<rigid::ScoredPose> scanned(const Links& links, double least_gain) const;
  std::vector<rigid::ScoredPose> refined(std::vector<rigid::ScoredPose> poses,
                                         const Packing& packing, const Links& links,
                                         double shortest_step) const;

  const InteractionProblem& problem_;
  std::shared_ptr<const Backend> backend_;
  int threads_;
  Motion to_own_axes_;  ///< Takes the ligand from its file to `ligand_`.
  Molecule receptor_;
  Molecule ligand_;
  rigid::Shape shape_;
  Packing as_free_;
  Packing as_bound_;
  std::vector<rigid::ScoredPose> peaks_;  ///< With their packing.
};

}  // namespace sixdock::docking
