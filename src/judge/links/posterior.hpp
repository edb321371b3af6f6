// The probability of each answer to where the ligand binds, and from those of each link.
//
// The answers are the docked poses, each with a prior from its packing, and the grid's complexes,
// which stand for "no pose that packs well is right". The links may be of one answer or of two, and
// few of them may be false or all.
#pragma once

#include <span>
#include <vector>

#include "interaction/docking/docker.hpp"
#include "judge/links/random_pairs.hpp"

namespace sixdock::judging {

/// A docked pose, or the grid's complexes that meet one set of restraints and no others.
struct Answer {
  const docking::PackedPose* docked = nullptr;
  const detail::SetTally* tally = nullptr;  ///< Both are null for the complexes that meet none.
  /// The logarithm of its prior odds against all the grid's complexes together.
  double log_odds = 0;
  std::vector<Reach> reach;   ///< [i]: of restraint i.
  std::vector<Reach> shares;  ///< [i]: of random pairs with its bounds.

  double probability = 0;
  double as_second_site = 0;  ///< The probability that it is the second of two sites.

  /// The restraints that hold in it, more likely than not.
  std::vector<int> members(std::span<const LinkPrior> priors) const;
};

struct Posterior {
  std::vector<Answer> answers;    ///< The likeliest first.
  std::vector<double> links;      ///< [i]: the probability that restraint i holds.
  std::vector<double> elsewhere;  ///< [i]: that it does so only at a second site.
  double two_sites = 0;           ///< The probability that there are two.

  /// So many answers, each about as often as it is probable.
  std::vector<const Answer*> draw(std::size_t count) const;
};

/// `complexes` is the number of all on the grid. The poses and the tallies must outlive the result.
Posterior posterior_of(const InteractionProblem& problem, std::span<const LinkPrior> priors,
                       const RandomPairs& pairs, std::span<const docking::PackedPose> poses,
                       std::span<const detail::SetTally> tallies, double complexes);

}  // namespace sixdock::judging
