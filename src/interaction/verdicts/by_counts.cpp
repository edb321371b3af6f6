// The verdicts of a plain search. It knows nothing of the poses between the grid's points, so it
// can suspect a restraint but never reject one.
#include "interaction/verdicts/evidence.hpp"
#include "interaction/verdicts/verdicts.hpp"
#include "interaction/verdicts/wording.hpp"

namespace sixdock::judging {
namespace {

/// Of the restraints that all the best complexes meet, names the one that costs the most
/// complexes, if it costs more than it is worth.
void suspect_the_costliest(const InteractionProblem& problem, InteractionResult& result) {
  const std::size_t best = result.most_met();
  if (best < 2) return;
  const LinkEvidence evidence(problem.restraints, result);
  const double with = result.at_least[best];
  const auto without = [&](int i) {
    return with + result.at_least[best - 1] * result.violated[best - 1][i];
  };
  int costliest = -1;
  double most_loss = 0;
  for (int i = 0; i < std::ssize(result.verdicts); ++i) {
    const double loss = std::log1p(without(i) - with) - std::log1p(with) - evidence.of(i);
    if (result.verdicts[i] != Verdict::kept || loss <= most_loss) continue;
    costliest = i;
    most_loss = loss;
  }
  if (costliest < 0) return;
  result.verdicts[costliest] = Verdict::suspect;
  result.reasons[costliest] = "it " + cut_text(without(costliest), with);
}

}  // namespace

void judge_by_counts(const InteractionProblem& problem, InteractionResult& result) {
  if (result.at_least[0] == 0) return;
  const std::size_t best = result.most_met();
  // Those that are set aside still have a say in which complexes are the best.
  const bool is_biased = std::ranges::any_of(problem.restraints, &Restraint::within_copy);
  for (std::size_t i = 0; i < problem.restraints.size(); ++i) {
    const auto give = [&](Verdict verdict, const char* reason) {
      result.verdicts[i] = verdict;
      result.reasons[i] = reason;
    };
    const double share_missing = result.violated[best][i];
    if (problem.restraints[i].within_copy) {
      give(Verdict::intra, intra_reason);
    } else if (share_missing == 0) {
      give(Verdict::kept, "");
    } else if (is_biased) {
      give(Verdict::undecided, "only --sets can test it apart from the links within one copy");
    } else if (share_missing < 1) {
      give(Verdict::undecided, "some of the best complexes meet it, and others miss it");
    } else {
      give(Verdict::suspect, "none of the best complexes meets it");
    }
  }
  // With a conflict, the complexes one level down are those of many other sets.
  if (best == problem.restraints.size() && !is_biased) suspect_the_costliest(problem, result);
  if (best > 0 && result.at_least[best] < handful) {
    result.doubts.push_back(handful_doubt(result.at_least[best]));
  }
}

}  // namespace sixdock::judging
