// Giving each restraint its verdict, and saying how sure those are.
#pragma once

#include <span>
#include <vector>

#include "judge/links/evidence.hpp"

namespace sixdock::judging {

/// From the counts alone, for a plain search. The result must have those.
void judge_by_counts(const InteractionProblem& problem, InteractionResult& result);

/// From the tally of sets and a search between the grid's points. It also fills in the sets and
/// the poses of `result.findings`, and returns a sample of the first set's complexes.
std::vector<Motion> judge_by_sets(const InteractionProblem& problem,
                                  std::span<const detail::SetTally> tallies,
                                  InteractionResult& result, int threads);

/// The share of random pairs of residues, of the kinds that are linked, that enough of the poses
/// meet to within `slack` Å for the pair to be kept. There is none unless some restraint joins two
/// single atoms.
std::optional<double> share_of_random_pairs(const Findings& findings, const LinkEvidence& evidence,
                                            std::span<const Motion> poses, double slack);

/// Completes the result's assessment, which has the doubts that those two have found. Where there
/// are too many reasons for it to give, the log gets them.
void assess(const InteractionProblem& problem, InteractionResult& result, const Log& log);

}  // namespace sixdock::judging
