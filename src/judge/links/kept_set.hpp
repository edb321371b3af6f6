// Finding the set of restraints that has the most evidence, on the grid or between its points.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "judge/links/candidates.hpp"

namespace sixdock::judging {

/// The problem and the tallies must outlive it.
class KeptSet {
 public:
  /// Does the whole search.
  KeptSet(const InteractionProblem& problem, std::span<const detail::SetTally> tallies,
          const InteractionResult& result, int threads);
  KeptSet(const KeptSet&) = delete;
  KeptSet& operator=(const KeptSet&) = delete;

  const Candidate& kept() const { return kept_; }
  const Members& in_play() const { return in_play_; }  ///< All that are not set aside.
  /// Of the complexes that meet the kept restraints.
  const std::vector<Motion>& sample() const { return sample_; }

  const LinkEvidence& evidence() const { return evidence_; }
  const docking::PoseSearch& search() const { return search_; }
  const Candidates& candidates() const { return candidates_; }

 private:
  void explore_all();
  void explore_kept();
  void settle();
  void draw_sample();
  void try_to_add(int restraint);

  const InteractionProblem& problem_;
  Members in_play_;
  LinkEvidence evidence_;
  docking::PoseSearch search_;
  Candidates candidates_;
  Candidate kept_;
  std::vector<Motion> sample_;
  std::map<int, Members> failed_with_;  ///< For a restraint, a set that could not be held with it.
};

}  // namespace sixdock::judging
