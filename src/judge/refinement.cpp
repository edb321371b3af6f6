#include "judge/refinement.hpp"

#include <algorithm>

#include "judge/fit_limits.hpp"
#include "judge/refinement_limits.hpp"
#include "judge/wording.hpp"
#include "sixdock/detail/text.hpp"

namespace sixdock::judging {
namespace {

void add_stretches(Assessment& made, const Validation& validation, const Refinement& refinement,
                   bool left_out, const std::string& lead) {
  std::vector<std::string> names;
  std::size_t size = 0;
  for (const Stretch& one : refinement.stretches) {
    if (one.is_left_out != left_out) continue;
    const bool are_many = refinement.residues.size() > 1;
    names.push_back(one.residues + (are_many ? " of " + validation.names.at(one.subunit) : ""));
    size += one.size;
  }
  if (names.empty()) return;
  made.findings.push_back(lead + ": " + listed(names) + " (" + counted(size, "residue") + ").");
}

}  // namespace

void unmark_if_in_doubt(Refinement& refinement, std::size_t subunit, double probability) {
  if (probability >= sure_probability) return;
  for (RefinedResidue& one : refinement.residues.at(subunit)) one.is_doubtful = false;
  std::erase_if(refinement.stretches,
                [&](const Stretch& one) { return one.subunit == subunit && !one.is_left_out; });
}

void add_refinement(Assessment& made, const Validation& validation) {
  using detail::fixed_text;
  if (!validation.refinement) return;
  const Refinement& refinement = *validation.refinement;
  const auto change = [&](double ModelQuality::*measure) {
    const std::string from = fixed_text(refinement.before.*measure, 2);
    const std::string to = fixed_text(refinement.after.*measure, 2);
    return from == to ? "stayed at " + to : "went from " + from + " to " + to;
  };
  made.findings.push_back(
      std::string(refinement.is_free ? "All atoms were refined"
                                     : "The map bears out no more than rigid domains, so they were "
                                       "held in place while the atoms were refined") +
      ". The FSC of the held-out shells " + change(&ModelQuality::held_out_fsc) +
      ", and the Q-score " + change(&ModelQuality::q_score) + ".");
  const ModelQuality& after = refinement.after;
  if (after.broken_bonds + after.clashes > 0) {
    made.findings.push_back("It is left with " + counted(after.broken_bonds, "broken bond") +
                            " and " + counted(after.clashes, "clashing pair") + " of atoms.");
  }
  std::size_t restored = 0;
  for (const std::vector<RefinedResidue>& subunit : refinement.residues) {
    restored += std::ranges::count_if(subunit, &RefinedResidue::is_restored);
  }
  if (restored > 0) {
    made.findings.push_back("Put back where the map has density: " + counted(restored, "residue") +
                            ".");
  }
  add_stretches(made, validation, refinement, false, "To check and rebuild");
  add_stretches(made, validation, refinement, true, "Left out");
}

std::string rebuilding_text(const Validation& validation) {
  if (!validation.refinement) return "";
  const auto count =
      std::ranges::count(validation.refinement->stretches, false, &Stretch::is_left_out);
  if (count == 0) return "";
  return "; " + std::to_string(count) + (count == 1 ? " stretch needs" : " stretches need") +
         " a look";
}

bool fits_for_the_most_part(const Validation& validation, std::size_t subunit) {
  if (!validation.refinement) return false;
  double fitting = 0;
  double all = 0;
  for (const DomainFit& one : validation.domains.at(subunit)) {
    all += static_cast<double>(one.size);
    if (one.fits()) fitting += static_cast<double>(one.size);
  }
  return fitting >= least_fitting_share * all;
}

}  // namespace sixdock::judging
