// The assessment of an interaction-space search: its tone, and the verdicts in words.
#include "interaction/output/tables.hpp"
#include "judge/links/verdicts.hpp"
#include "judge/links/wording.hpp"
#include "judge/wording.hpp"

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

using Numbers = std::vector<std::string>;

/// These leave the answer open. A rejected restraint does not.
constexpr std::array open_verdicts{Verdict::suspect, Verdict::alternative, Verdict::undecided};

bool is_open(Verdict verdict) {
  return std::ranges::count(open_verdicts, verdict) > 0;
}

std::string with_capital(std::string text) {
  if (text[0] >= 'a' && text[0] <= 'z') text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

Numbers numbers_of(const InteractionResult& result, Verdict verdict) {
  Numbers numbers;
  for (std::size_t i = 0; i < result.verdicts.size(); ++i) {
    if (result.verdicts[i] == verdict) numbers.push_back(std::to_string(result.numbers[i]));
  }
  return numbers;
}

std::string restraints_named(const Numbers& numbers, std::size_t most = 8) {
  return (numbers.size() == 1 ? "restraint " : "restraints ") + listed(numbers, most);
}

std::span<const CompatibleSet> sets_in(const InteractionResult& result) {
  if (!result.findings) return {};
  return result.findings->sets;
}

std::string headline_of(const InteractionResult& result) {
  constexpr std::size_t most_named = 8;
  const std::size_t total = result.verdicts.size();
  const Numbers kept = numbers_of(result, Verdict::kept);
  const std::size_t doubted = total - kept.size() - numbers_of(result, Verdict::intra).size();
  // Links that agree may still be too few to vouch for each other.
  const bool all_hold = result.most_met() == total &&
                        kept.size() + numbers_of(result, Verdict::undecided).size() == total;
  if (kept.size() == total || all_hold) {
    if (total == 1) return "The restraint can be met";
    return "All " + std::to_string(total) + " restraints can hold at once";
  }
  if (doubted == 0) return with_capital(restraints_named(kept)) + " can hold between the copies";
  if (std::ranges::any_of(sets_in(result), &CompatibleSet::is_second_site)) {
    return "The restraints point to more than one binding site";
  }
  const auto said_of = [&](const Numbers& numbers, const char* one, const char* many) {
    const std::string who =
        numbers.size() > most_named
            ? std::to_string(numbers.size()) + " of the " + std::to_string(total) + " restraints"
            : with_capital(restraints_named(numbers));
    return who + (numbers.size() == 1 ? one : many) +
           (numbers.size() < doubted ? ", and others are in doubt" : "");
  };
  if (const Numbers numbers = numbers_of(result, Verdict::rejected); !numbers.empty()) {
    return said_of(numbers, " looks false", " look false");
  }
  if (const Numbers numbers = numbers_of(result, Verdict::suspect); !numbers.empty()) {
    return said_of(numbers, " is suspect", " are suspect");
  }
  if (const Numbers numbers = numbers_of(result, Verdict::undecided); !numbers.empty()) {
    if (kept.empty() && result.most_met() < total)
      return "The restraints conflict, and the data do not say which are false";
    return said_of(numbers, " is undecided", " are undecided");
  }
  return said_of(numbers_of(result, Verdict::alternative), " may be of a second binding site",
                 " may be of a second binding site");
}

void add_sets(const Findings& findings, Assessment& made) {
  constexpr std::size_t most_shown = 4;
  for (std::size_t s = 0; s < std::min(findings.sets.size(), most_shown); ++s) {
    const CompatibleSet& set = findings.sets[s];
    if (s > 0 && !set.is_second_site) break;
    const std::string numbers = detail::numbers_text(findings.restraints, set.members, ", ");
    made.findings.push_back(
        "Compatible set " + std::to_string(s + 1) + ": " +
        (set.members.size() == 1 ? "restraint " + numbers + " holds "
                                 : "restraints " + numbers + " hold together ") +
        (set.count > 0 ? "in " + complexes_text(set.count) : "between the grid's points") + ".");
  }
}

/// What holds on the grid, and what a search without sets cannot tell.
std::string grid_finding(const InteractionProblem& problem, const InteractionResult& result) {
  constexpr double coarse_angle = 25;  // Degrees
  const std::size_t best = result.most_met();
  const std::size_t total = result.verdicts.size();
  const std::string complexes = complexes_text(result.at_least[best]);
  if (best == total) {
    return (total == 1 ? "It holds in " : "They hold together in ") + complexes + ", of " +
           count_text(result.at_least[0]) + ". A false link that happens to fit would not show; " +
           option("sets=True") + " says how many do.";
  }
  return "No complex on the grid meets all " + std::to_string(total) +
         " restraints. The best meet " + std::to_string(best) + ", in " + complexes +
         ". A true link can be missed by every pose on the grid" +
         (problem.rotations.angle > coarse_angle ? ", the more so at these coarse rotations; "
                                                 : "; ") +
         option("sets=True") + " looks between them.";
}

/// A sentence for each restraint that is not kept or, if those are many, for each verdict.
void add_verdicts(const InteractionProblem& problem, InteractionResult& result, const Log& log) {
  constexpr std::size_t most_reasons = 4;
  const bool are_few =
      result.verdicts.size() - numbers_of(result, Verdict::kept).size() <= most_reasons;
  const auto sentence = [](Verdict verdict, const std::string& rest) {
    return (verdict == Verdict::intra ? "Set aside" : with_capital(verdict_name(verdict))) + ": " +
           rest + ".";
  };
  const auto add = [&](Verdict verdict, const std::string& subject, const std::string& text) {
    if (is_open(verdict)) {
      result.assessment.doubts.push_back({verdict_name(verdict), {}, {}, subject, text});
    } else {
      result.assessment.findings.push_back(text);
    }
  };
  for (std::size_t i = 0; i < result.verdicts.size(); ++i) {
    if (result.verdicts[i] == Verdict::kept) continue;
    const std::string name = detail::restraint_name(problem, i);
    const std::string text = sentence(result.verdicts[i], name + ": " + result.reasons[i]);
    if (are_few) {
      add(result.verdicts[i], name, text);
    } else {
      detail::inform(log, text);
    }
  }
  if (are_few) return;
  using enum Verdict;
  for (const Verdict verdict : {rejected, intra, suspect, alternative, undecided}) {
    const Numbers numbers = numbers_of(result, verdict);
    if (numbers.empty()) continue;
    const std::string names = restraints_named(numbers, 30);
    add(verdict, names, sentence(verdict, names));
  }
}

/// Being kept takes less than being sure.
void doubt_kept(const InteractionProblem& problem, InteractionResult& result) {
  std::optional<std::size_t> least;
  const std::vector<double>& probabilities = result.link_probabilities;
  for (std::size_t i = 0; i < probabilities.size(); ++i) {
    if (result.verdicts[i] == Verdict::kept && (!least || probabilities[i] < probabilities[*least]))
      least = i;
  }
  if (!least || probabilities[*least] >= sure_link_probability) return;
  result.assessment.doubts.push_back({"probability", probabilities[*least], sure_link_probability,
                                      detail::restraint_name(problem, *least),
                                      "Of the kept restraints, " +
                                          std::to_string(result.numbers[*least]) +
                                          " is the least sure, with a probability of " +
                                          probability_text(probabilities[*least]) + "."});
}

void add_pose(const Findings& findings, Assessment& made) {
  if (findings.kept_by_chance) {
    made.findings.push_back("About " + detail::fixed_text(100 * *findings.kept_by_chance, 0) +
                            "% of random pairs of such residues would have been kept.");
  }
  made.findings.push_back(findings.pose_basis + ".");
  const auto in_interface = [](const std::vector<ResidueContacts>& contacts) {
    return std::ranges::count_if(contacts, &ResidueContacts::in_interface);
  };
  const std::size_t receptor = in_interface(findings.receptor_contacts);
  const std::size_t ligand = in_interface(findings.ligand_contacts);
  if (receptor + ligand == 0) return;
  made.findings.push_back("The likely interface has " + counted(receptor, "residue") +
                          " of the receptor and " + std::to_string(ligand) + " of the ligand.");
}

/// The headline and the advice, if the search has no answer.
std::optional<std::pair<std::string, std::string>> failure_of(const InteractionResult& result) {
  const std::size_t total = result.verdicts.size();
  if (result.at_least[0] == 0) {
    return {{"No complex was found, so the restraints are untested",
             "In no placement does the ligand touch the receptor enough without clashing. Try a "
             "lower " +
                 option("min_interaction", "-iv") + " or a higher " + option("max_clash", "-cv") +
                 "."}};
  }
  if (numbers_of(result, Verdict::intra).size() == total) {
    return {{"One copy meets every restraint alone",
             "They may all join two residues of one molecule, so they say nothing of a complex."}};
  }
  if (result.most_met() > 0 || !sets_in(result).empty()) return {};
  return {{total == 1 ? "No complex meets the restraint" : "No complex meets any restraint",
           "Check the residue numbers and the distances, and whether the atoms are buried."}};
}

}  // namespace

void give_verdicts(const InteractionProblem& problem, std::span<const double> elsewhere,
                   InteractionResult& result) {
  const bool can_reject = result.findings.has_value();
  for (std::size_t i = 0; i < problem.restraints.size(); ++i) {
    const double probability = result.link_probabilities[i];
    const double at_second_site = elsewhere.empty() ? 0 : elsewhere[i];
    Verdict verdict = Verdict::undecided;
    std::string reason = "its probability is " + probability_text(probability);
    if (result.at_least[0] == 0) {
      verdict = Verdict::untested;
      reason = "";
    } else if (problem.restraints[i].within_copy) {
      verdict = Verdict::intra;
      reason = "one copy meets it alone, so it says nothing of the other";
    } else if (probability <= 1 - kept_probability) {
      const bool is_sure = can_reject && probability <= 1 - sure_link_probability;
      verdict = is_sure ? Verdict::rejected : Verdict::suspect;
    } else if (at_second_site > probability / 3) {
      verdict = Verdict::alternative;
      reason += ", and " + probability_text(at_second_site) + " of that is at a second site";
    } else if (probability >= kept_probability) {
      verdict = Verdict::kept;
      reason = "";
    }
    result.verdicts.push_back(verdict);
    result.reasons.push_back(std::move(reason));
  }
}

void assess(const InteractionProblem& problem, InteractionResult& result, const Log& log) {
  Assessment& made = result.assessment;
  doubt_kept(problem, result);
  auto place = made.doubts.begin();
  for (const std::string& doubt : problem.doubts) {
    place = made.doubts.insert(place, {.kind = "inputs", .text = with_capital(doubt) + "."}) + 1;
  }
  for (const Doubt& doubt : made.doubts) result.doubts.push_back(doubt.text);
  if (const auto failure = failure_of(result)) {
    made.tone = Tone::bad;
    made.headline = failure->first;
    made.doubts.push_back({.kind = "no_complex", .text = failure->second});
    return;
  }
  if (sets_in(result).empty()) {
    made.findings.push_back(grid_finding(problem, result));
    add_verdicts(problem, result, log);
  } else {
    add_sets(*result.findings, made);
    add_verdicts(problem, result, log);
    add_pose(*result.findings, made);
  }
  made.tone = made.doubts.empty() ? Tone::sure : Tone::doubt;
  made.headline = headline_of(result);
}

}  // namespace judging
}  // namespace sixdock
