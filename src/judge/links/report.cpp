// The verdicts in words, for the log.
#include "interaction/output/tables.hpp"
#include "judge/links/verdicts.hpp"
#include "judge/links/wording.hpp"

namespace sixdock {

std::string verdict_name(Verdict verdict) {
  switch (verdict) {
    case Verdict::kept:
      return "kept";
    case Verdict::alternative:
      return "alternative";
    case Verdict::rejected:
      return "rejected";
    case Verdict::undecided:
      return "undecided";
    case Verdict::suspect:
      return "suspect";
    case Verdict::intra:
      return "intra";
    case Verdict::untested:
      break;
  }
  return "untested";
}

namespace judging {
namespace {

using detail::inform;

void report_sets(const Findings& findings, const Log& log) {
  constexpr std::size_t most_shown = 4;
  for (std::size_t s = 0; s < std::min(findings.sets.size(), most_shown); ++s) {
    const CompatibleSet& set = findings.sets[s];
    if (s > 0 && !set.is_rival) break;
    const std::string numbers = detail::numbers_text(findings.restraints, set.members, ", ");
    inform(log,
           "Compatible set " + std::to_string(s + 1) + ": " +
               (set.members.size() == 1 ? "restraint " + numbers + " holds "
                                        : "restraints " + numbers + " hold together ") +
               (set.count > 0 ? "in " + complexes_text(set.count) : "between the grid's points"));
  }
}

}  // namespace

void report_verdicts(const InteractionProblem& problem, const InteractionResult& result,
                     const Log& log) {
  if (result.at_least[0] == 0) {
    detail::warn(log, "no placement of the ligand is a complex; try a lower " +
                          option("min_interaction", "-iv") + " or a higher " +
                          option("max_clash", "-cv"));
    return;
  }
  if (result.findings) report_sets(*result.findings, log);
  for (std::size_t i = 0; i < result.verdicts.size(); ++i) {
    if (result.verdicts[i] == Verdict::kept) continue;
    std::string name =
        result.verdicts[i] == Verdict::intra ? "set aside" : verdict_name(result.verdicts[i]);
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    inform(log, name + ": " + detail::restraint_name(problem, i) + ": " + result.reasons[i]);
  }
  if (result.findings && result.findings->kept_by_chance) {
    inform(log, "About " + detail::fixed_text(100 * *result.findings->kept_by_chance, 0) +
                    "% of random pairs of such residues would have been kept");
  }
  // The problem's own doubts come first, and were given as warnings before the scan.
  for (std::size_t d = problem.doubts.size(); d < result.doubts.size(); ++d) {
    inform(log, "In doubt: " + result.doubts[d]);
  }
  if (result.findings && !result.findings->sets.empty()) inform(log, result.findings->pose_basis);
  if (!result.findings && result.at_least.back() == 0) {
    inform(log, "A true link can be missed by every pose on the grid; " + option("sets=True") +
                    " looks between them");
  } else if (!result.findings) {
    inform(log, "A false link that happens to fit would not show; " + option("sets=True") +
                    " says how many do");
  }
}

}  // namespace judging
}  // namespace sixdock
