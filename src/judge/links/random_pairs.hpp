// What a link would be if its ends were picked at random: those of a false link are.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "judge/links/link_priors.hpp"

namespace sixdock::judging {

/// The problem must have analyses, and outlive it.
class RandomPairs {
 public:
  explicit RandomPairs(const InteractionProblem& problem);

  /// [i]: the share of them that the pose brings within reach of restraint i. A pose that
  /// brings many has done less by meeting it.
  std::vector<Reach> shares_in_reach(const Motion& pose) const;

  /// The share that would be kept, given a sample of the likely poses. There is none unless some
  /// restraint joins two single atoms.
  std::optional<double> share_kept(std::span<const LinkPrior> priors,
                                   std::span<const Motion> poses) const;

 private:
  const std::vector<Restraint>& restraints_;
  // A sample of the atoms that have the name, and the kind of residue, of some link's end.
  std::vector<Vec3> fixed_;
  std::vector<Vec3> moving_;
  /// [i][d]: of a pair from d to d + 1 Å apart, with the bounds of restraint i.
  std::vector<std::vector<Reach>> reach_;
};

}  // namespace sixdock::judging
