// The verdicts of a plain search. It knows nothing of the poses between the grid's points, so it
// can suspect a restraint but never reject one.
#include <numeric>

#include "judge/links/evidence.hpp"
#include "judge/links/verdicts.hpp"
#include "judge/links/wording.hpp"
#include "sixdock/detail/moments.hpp"

namespace sixdock::judging {
namespace {

/// Of the restraints that all the best complexes meet, names the one that costs the most
/// complexes, if it costs more than it is worth.
void suspect_the_costliest(const LinkEvidence& evidence, InteractionResult& result) {
  const std::size_t best = result.most_met();
  const double with = result.at_least[best];
  std::vector<int> costliest;
  double most_loss = 0;
  double without_it = 0;
  for (int i = 0; i < std::ssize(result.verdicts); ++i) {
    std::vector<int> missed;  // Together with it: its repeats that are as tight.
    for (int j = 0; j < std::ssize(result.verdicts); ++j) {
      if (evidence.link_of(j) == evidence.link_of(i) && evidence.of(j) >= evidence.of(i)) {
        missed.push_back(j);
      }
    }
    if (missed.size() >= best) continue;
    const std::size_t level = best - missed.size();
    const double gained = result.at_least[level] * result.violated[level][i];
    const double loss = std::log1p(gained) - std::log1p(with) - evidence.of(i);
    if (loss <= most_loss) continue;
    costliest = missed;
    most_loss = loss;
    without_it = with + gained;
  }
  for (const int i : costliest) {
    result.verdicts[i] = Verdict::suspect;
    result.reasons[i] = "it " + cut_text(without_it, with);
  }
}

/// Almost any link can hold by itself. And a false link is kept at least as often as it is met
/// by any one complex.
bool would_keep_most_false_links(const LinkEvidence& evidence, const InteractionResult& result) {
  std::vector<int> all(result.verdicts.size());
  std::iota(all.begin(), all.end(), 0);
  return evidence.links_in(all) == 1 ||
         detail::moments(result.violated[0]).mean < 1 - most_kept_by_chance;
}

}  // namespace

void judge_by_counts(const InteractionProblem& problem, InteractionResult& result) {
  if (result.at_least[0] == 0) return;
  const std::size_t best = result.most_met();
  // Those that are set aside still have a say in which complexes are the best.
  const bool is_biased = std::ranges::any_of(problem.restraints, &Restraint::within_copy);
  for (std::size_t i = 0; i < problem.restraints.size(); ++i) {
    const auto give = [&](Verdict verdict, const std::string& reason) {
      result.verdicts[i] = verdict;
      result.reasons[i] = reason;
    };
    const double share_missing = result.violated[best][i];
    if (problem.restraints[i].within_copy) {
      give(Verdict::intra, intra_reason);
    } else if (share_missing == 0) {
      give(Verdict::kept, "");
    } else if (is_biased) {
      give(Verdict::undecided,
           "only " + option("sets=True") + " can test it apart from the links within one copy");
    } else if (share_missing < 1) {
      give(Verdict::undecided, "some of the best complexes meet it, and others miss it");
    } else {
      give(Verdict::suspect, "none of the best complexes meets it");
    }
  }
  // With a conflict, the complexes one level down are those of many other sets.
  if (best == problem.restraints.size() && !is_biased) {
    const LinkEvidence evidence(problem.restraints, result);
    suspect_the_costliest(evidence, result);
    if (would_keep_most_false_links(evidence, result)) {
      result.assessment.doubts.push_back(lenient_doubt({}));
    }
  }
  if (best > 0 && result.at_least[best] < handful) {
    result.assessment.doubts.push_back(handful_doubt(result.at_least[best]));
  }
}

}  // namespace sixdock::judging
