// Giving each restraint its probability and its verdict, and saying how sure those are.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sixdock/interaction/result.hpp"

namespace sixdock::judging {

/// From the counts alone, for a plain search. The result must have those.
void judge_by_counts(const InteractionProblem& problem, InteractionResult& result);

/// From docking and the tally of sets. It also fills in the sets and the poses of
/// `result.findings`, and returns a sample of all poses, drawn by their probability.
std::vector<Motion> judge_by_poses(const InteractionProblem& problem,
                                   std::span<const detail::SetTally> tallies,
                                   std::shared_ptr<const Backend> backend, int threads,
                                   InteractionResult& result);

/// Reads them off the result's probabilities. `elsewhere` has the part of each that is due to a
/// second site, or is empty.
void give_verdicts(const InteractionProblem& problem, std::span<const double> elsewhere,
                   InteractionResult& result);

/// Completes the result's assessment, which has the doubts that the judges have found. Where there
/// are too many reasons for it to give, the log gets them.
void assess(const InteractionProblem& problem, InteractionResult& result, const Log& log);

}  // namespace sixdock::judging
