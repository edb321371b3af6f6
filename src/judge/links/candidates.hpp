// The sets of restraints that could be the true ones, and the evidence for each.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <vector>

#include "interaction/docking/pose_search.hpp"
#include "judge/links/evidence.hpp"

namespace sixdock::judging {

using docking::Members;
using docking::RefinedComplex;

inline Members with(Members members, int restraint) {
  members.insert(std::ranges::lower_bound(members, restraint), restraint);
  return members;
}

inline Members without(const Members& members, const Members& others) {
  Members left;
  std::ranges::set_difference(members, others, std::back_inserter(left));
  return left;
}

/// Whether a set has enough links for a site that the other lacks, and more of those than it
/// shares.
inline bool stands_apart(const Members& set, const Members& from, const LinkEvidence& evidence) {
  const std::size_t own = evidence.links_in(without(set, from));
  return own >= least_links_of_site && 2 * own > evidence.links_in(set);
}

/// Restraints that some complex meets, while it meets no other.
struct Candidate {
  Members members;
  double count = 0;    ///< Such complexes on the grid.
  double links = 0;    ///< The evidence of its members.
  double packing = 0;  ///< That of a complex that packs better than chance explains, if it has one.

  /// A set that holds only between the grid's points counts as one complex.
  double evidence() const { return links + std::max(std::log1p(count), packing); }
};

/// Those of the grid, and those that the search between its points has found so far. All that it
/// is given must outlive it.
class Candidates {
 public:
  Candidates(const InteractionProblem& problem, std::span<const detail::SetTally> tallies,
             const LinkEvidence& evidence, const docking::PoseSearch& search);

  void add(std::vector<RefinedComplex> found);

  /// It has no members if no complex meets any restraint.
  Candidate best() const;
  /// Whether some complex, on the grid or off it, meets all of these.
  bool can_hold(const Members& members) const;
  /// Those with no less evidence than `least`, the best first.
  std::vector<Candidate> ranked(double least) const;

  /// How many of the grid's complexes meet all of these.
  double count_meeting(const Members& members) const;
  /// The complexes off the grid that meet all of these, the best packed first.
  std::vector<RefinedComplex> refined_meeting(const Members& members) const;
  /// The poses of those, and then about `most` from the grid.
  std::vector<Motion> poses_meeting(const Members& members, std::size_t most) const;
  /// The tally of the set, if it is a maximal one of the grid.
  const detail::SetTally* tally_of(const Members& members) const;

  /// All the complexes off the grid, the best packed first.
  const std::vector<RefinedComplex>& refined() const { return refined_; }
  /// What the best wrong sites score.
  double chance_score() const { return chance_score_; }
  /// The evidence that a complex gains from its packing. For all but a few it is 0.
  double packing_of(const RefinedComplex& complex) const;

 private:
  Candidate& candidate(const Members& members);

  const InteractionProblem& problem_;
  std::span<const detail::SetTally> tallies_;
  const LinkEvidence& evidence_;
  const docking::PoseSearch& search_;
  std::size_t real_sites_;
  std::map<Members, Candidate> all_;
  std::vector<RefinedComplex> refined_;
  std::vector<RefinedComplex> outstanding_;  ///< The best of each site that beats chance.
  double chance_score_ = 0;
};

}  // namespace sixdock::judging
