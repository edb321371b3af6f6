// A search for complexes between the grid's points. On a large interface the right pose is so
// tightly held that every sampled rotation near it clashes, and only such a search finds it.
#pragma once

#include <optional>
#include <random>
#include <span>
#include <vector>

#include "interaction/docking/packing.hpp"
#include "judge/link_limits.hpp"
#include "rigid/springs.hpp"
#include "sixdock/interaction/problem.hpp"

namespace sixdock::docking {

using Members = std::vector<int>;  ///< Indices of restraints, in rising order.

using judging::near_miss;
using judging::site_radius;

struct RefinedComplex {
  Members members;  ///< All the restraints that it meets.
  Motion pose;      ///< Moves the ligand from where its file has it.
  double score = 0;
  Overlap overlap;
};

/// The best packed of some complexes within `site_radius`.
struct Site {
  RefinedComplex best;
  std::size_t complexes = 0;
};

/// Its results are the same on every run, with any number of threads. The problem must have
/// analyses, and outlive it.
class PoseSearch {
 public:
  /// Only the restraints `in_play` are ever looked at.
  PoseSearch(const InteractionProblem& problem, Members in_play, int threads);

  /// Well-packed complexes that meet many of these restraints. They come from `starts`, and from
  /// random placements whose number goes with `effort`.
  std::vector<RefinedComplex> explore(const Members& members, std::span<const Motion> starts,
                                      double effort) const;

  /// From each start, the nearest well-packed complex that meets these restraints, or that comes
  /// as near to it as clashes allow. A start that leads to no complex gives nothing.
  std::vector<RefinedComplex> hold(const Members& members, std::span<const Motion> starts) const;

  /// An even sample of the complexes that meet these restraints, however they pack. It is drawn by
  /// random walks from `starts`, which must meet them.
  std::vector<Motion> wander(const Members& members, std::span<const Motion> starts) const;

  /// The best packed first.
  std::vector<Site> sites(std::vector<RefinedComplex> complexes) const;

  /// Whether the pose misses none of the restraints by more than `slack` Å.
  bool meets(const Motion& pose, const Members& members, double slack = 0) const;
  double rmsd(const Motion& a, const Motion& b) const;

 private:
  using Poses = std::vector<ScoredPose>;
  struct Trial {
    Motion start;
    Members members;
  };

  Members met_by(const Motion& pose, const Members& members, double slack) const;
  bool clashes(const Overlap& overlap) const;
  bool touches(const Overlap& overlap) const;
  std::size_t placements(double effort) const;
  Pose random_placement(const Members& members, std::mt19937_64& random) const;
  Pose likely_placement(const Members& members, std::mt19937_64& random) const;
  Springs springs_near(const Pose& pose, const Members& members,
                       std::size_t most_tried = 200) const;
  ScoredPose maximise(const Pose& start, const Springs& springs, const Pull& pull,
                      std::optional<Detail> detail) const;
  Poses refined(Poses poses, const Members& members, Detail detail, std::size_t pulled = 0) const;
  Poses best(const Poses& poses, std::size_t most) const;
  std::optional<RefinedComplex> held(const Trial& trial) const;
  std::vector<RefinedComplex> held(const std::vector<Trial>& trials) const;

  const InteractionProblem& problem_;
  Members in_play_;
  int threads_;
  Packing packing_;
};

}  // namespace sixdock::docking
