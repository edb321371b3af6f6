#include "judge/fit.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "judge/fit_limits.hpp"
#include "judge/refinement.hpp"
#include "judge/wording.hpp"
#include "sixdock/detail/text.hpp"

namespace sixdock::judging {
namespace {

std::string sigma_text(double lead) {
  return detail::fixed_text(lead, 1) + " sigma";
}

/// What would settle a pose that is in doubt.
std::string remedy_for(const FitResult& fit) {
  const bool has_neighbours = fit.validation && fit.validation->names.size() >
                                                    static_cast<std::size_t>(fit.confidence.copies);
  if (fit.other_hand > fit.confidence.probability) {
    return "A larger model would settle the map's hand.";
  }
  if (fit.confidence.by_chance < 1 - sure_probability) {
    return "It fits too well for chance, but so does another pose. Links to a placed neighbour (" +
           option("restraints") + "), or a " + option("region") + ", would tell them apart.";
  }
  if (has_neighbours) {
    return "More placed neighbours, or links to them (" + option("restraints") +
           "), may settle it.";
  }
  return "A larger model, such as this one with a partner, may settle it. So may placed neighbours "
         "(" +
         option("fixed") + ") or a " + option("region") + ".";
}

void add_hand(Assessment& made, double other_hand) {
  if (other_hand <= 1 - sure_probability) return;
  made.doubts.push_back(
      {"hand", other_hand, 1 - sure_probability, "",
       other_hand >= sure_probability
           ? "The model fits the map's mirror image, and surely. Settle the hand "
             "first, by a search of the whole map."
           : "The map's hand is not settled: its mirror image has a probability of " +
                 probability_text(other_hand) + "."});
}

void add_domains(Assessment& made, const Validation& validation) {
  std::vector<double> turns;
  for (std::size_t i = 0; i < validation.domains.size(); ++i) {
    const std::string whose = validation.domains.size() > 1 ? " of " + validation.names[i] : "";
    for (const DomainFit& one : validation.domains[i]) {
      const std::string which = one.residues + whose;
      if (one.turn > 0) turns.push_back(one.turn);
      if (fits_for_the_most_part(validation, i)) continue;
      if (one.is_out) {
        made.doubts.push_back(
            {"domain out", one.cc, {}, which, "Residues " + which + " do not fit where they lie."});
      } else if (!one.is_placed) {
        made.doubts.push_back({"domain unplaced",
                               {},
                               {},
                               which,
                               "Residues " + which + " found no place, and are left out."});
      }
    }
  }
  if (turns.empty()) return;
  made.findings.push_back(counted(turns.size(), "domain") + " moved; the largest turn is " +
                          detail::fixed_text(std::ranges::max(turns), 0) + " degrees.");
}

void add_clashes(Assessment& made, const Validation& validation) {
  std::size_t pairs = 0;
  for (const Clash& one : validation.clashes) {
    pairs += one.pairs;
    if (!one.interpenetrates()) continue;
    const std::string which = validation.names[one.first] + " with " + validation.names[one.second];
    made.doubts.push_back({"clash", one.backbone_pairs, most_backbone_pairs, which,
                           "Backbones interpenetrate: " + which + "."});
  }
  if (pairs > 0)
    made.findings.push_back("Subunits clash at " + counted(pairs, "pair") + " of atoms.");
}

void add_validation(Assessment& made, const Validation& validation) {
  if (validation.fsc_resolution > 0) {
    made.findings.push_back("The FSC of map and model is 0.5 or more to " +
                            detail::fixed_text(validation.fsc_resolution, 1) + " Å.");
  }
  add_domains(made, validation);
  add_refinement(made, validation);
  add_clashes(made, validation);
}

/// For models that were fitted whole, of which so many residues are predicted badly.
void advise_domains(Assessment& made, const Validation& validation, std::size_t loose_residues) {
  const std::string advice =
      "If a model's parts are loose or at the wrong angle, it fits better with " +
      option("domains=True") + ".";
  if (const auto out = std::ranges::find(made.doubts, "domain out", &Doubt::kind);
      out != made.doubts.end()) {
    out->text += " " + advice;
    return;
  }
  std::size_t residues = loose_residues;
  for (const std::vector<DomainFit>& subunit : validation.domains) {
    for (const DomainFit& one : subunit) residues += one.size;
  }
  if (static_cast<double>(loose_residues) > most_loose_share * static_cast<double>(residues)) {
    made.findings.push_back(advice);
  }
}

Assessment of_plain_scan(const FitResult& fit) {
  const std::vector<Solution>& solutions = fit.solutions;
  const std::string lead = solutions.size() == 1
                               ? "It is the only peak."
                               : "It leads the next peak by " +
                                     sigma_text(solutions[0].rel_z - solutions[1].rel_z) + ".";
  const std::string why = "In a plain scan, close scores may be copies or rivals. Use " +
                          option("refine()", "--refine") + " to learn how sure the best is.";
  return {Tone::doubt,
          fit.confidence.copies > 0 ? "Fit 1 scores best of the peaks that were refined"
                                    : "Fit 1 scores best, but it has not been refined",
          {lead},
          {{.kind = "unrefined", .text = why}}};
}

std::string headline_in_doubt(const FitResult& fit, const Doubt& first) {
  if (fit.other_hand >= sure_probability) return "The model fits the map's mirror image";
  if (first.kind == "probability") return "The best fit is in doubt";
  if (first.kind == "voxel size") return "The model fits, but not with this voxel size";
  return "A part of the model fits, and a part does not";
}

/// One for each run of copies of a model that lack a place for the same reason.
void add_unplaced(Assessment& made, const std::vector<Placement>& placements) {
  for (auto first = placements.begin(); first != placements.end();) {
    const Placement& row = *first;
    std::vector<std::string> names;
    for (; first != placements.end() && first->model == row.model && first->doubt == row.doubt;
         ++first) {
      names.push_back(first->name);
    }
    if (row.solution) continue;
    made.doubts.push_back({"unplaced", row.probability, sure_probability, listed(names),
                           listed(names) + " could not be placed: " + row.doubt + "."});
  }
}

}  // namespace

std::string probability_text(double probability) {
  if (probability > 0.999) return "over 0.999";
  if (probability < 0.01) return "under 0.01";
  const int digits = probability > 0.98 ? 3 : 2;
  const double scale = std::pow(10, digits);
  return detail::fixed_text(std::floor(probability * scale) / scale, digits);
}

void add_corrections(Assessment& made, const Calibration& map) {
  std::vector<std::string> corrected;
  if (map.flipped) {
    corrected.emplace_back("hand");
    made.findings.emplace_back("The results lie in the map's mirror image.");
  }
  if (map.inverted) {
    corrected.emplace_back("contrast");
    made.findings.emplace_back(
        "The molecule lay below the solvent, so the map was multiplied by -1.");
  }
  if (map.given_voxel_size) {
    corrected.emplace_back("voxel size");
    const std::string size = detail::short_text(map.voxel_size);
    const double change = map.voxel_size / *map.given_voxel_size - 1;
    made.findings.push_back("The best voxel size is " + size + " Å, " + (change > 0 ? "+" : "") +
                            detail::fixed_text(100 * change, 1) + "% against the " +
                            detail::short_text(*map.given_voxel_size) +
                            " Å that was given. The results lie in the map with " +
                            option("voxel_size=" + size) + ".");
  }
  if (!corrected.empty())
    made.headline += ", in the map with its " + listed(corrected) + " corrected";
}

Assessment assessment_of(const FitResult& fit) {
  if (fit.solutions.empty()) {
    return {Tone::bad,
            "No fit was found",
            {},
            {{.kind = "no fit",
              .text = "The model correlates with no part of the map that was searched. Check the "
                      "map's voxel size and resolution, and that its density is positive."}}};
  }
  if (!fit.validation) return of_plain_scan(fit);

  const Confidence& confidence = fit.confidence;
  const std::string copies = std::to_string(confidence.copies);
  const std::string probability = probability_text(confidence.probability);
  Assessment made;
  std::vector<std::string>& findings = made.findings;
  if (confidence.probability < sure_probability) {
    made.doubts.push_back(
        {"probability", confidence.probability, sure_probability, "",
         "The best fit is in doubt: its probability is " + probability + ". " + remedy_for(fit)});
  } else {
    findings.push_back("The probability of the best fit is " + probability + ".");
  }
  if (confidence.copies > 1) {
    findings.push_back("The first " + copies +
                       " solutions are copies: they score alike, side by side.");
  }
  findings.push_back(detail::fixed_text(100 * confidence.share_in_density, 0) +
                     "% of its atoms lie in density.");
  if (fit.links > 0) {
    findings.push_back("It meets " + std::to_string(fit.links_met) + " of its " +
                       counted(fit.links, "link") + ".");
  }
  if (fit.better_voxel_size) {
    const std::string size = detail::short_text(*fit.better_voxel_size);
    made.doubts.push_back({"voxel size",
                           fit.better_voxel_size,
                           {},
                           "",
                           "The model fits far better with voxels of " + size +
                               " Å. Search the whole map first, with " +
                               option("voxel_size=" + size) + "."});
  }
  add_validation(made, *fit.validation);
  add_hand(made, fit.other_hand);
  if (fit.pieces.empty()) {
    advise_domains(made, *fit.validation, fit.loose_residues);
  } else if (fit.loose_residues > 0 && !fit.validation->refinement) {
    findings.push_back("Trimmed for low pLDDT: " + counted(fit.loose_residues, "residue") + ".");
  }

  made.tone = made.doubts.empty() ? Tone::sure : Tone::doubt;
  if (made.tone == Tone::doubt) {
    made.headline = headline_in_doubt(fit, made.doubts.front());
    return made;
  }
  made.headline = confidence.copies > 1 ? "The model fits in " + copies + " places"
                                        : "Fit 1 stands clear of every other pose";
  const std::string rebuilding = rebuilding_text(*fit.validation);
  made.headline += rebuilding;
  findings.emplace_back(rebuilding.empty() ? "The fit is sure." : "The place is sure.");
  return made;
}

Assessment assessment_of(const Assembly& assembly) {
  const std::vector<Placement>& rows = assembly.placements;
  Assessment made{.headline = "No subunit could be placed"};
  add_unplaced(made, rows);
  add_hand(made, assembly.other_hand);
  if (!assembly.validation) return made;

  std::size_t unsure = 0;
  for (const Placement& row : rows) {
    if (!row.solution || row.probability >= sure_probability) continue;
    ++unsure;
    made.doubts.push_back({"probability", row.probability, sure_probability, row.name,
                           row.name + " is placed, but is in doubt: its probability is " +
                               probability_text(row.probability) + "."});
  }
  if (unsure < assembly.validation->domains.size()) {
    made.findings.push_back(std::string(unsure > 0 ? "Each other" : "Each") +
                            " placed subunit has a probability of " +
                            detail::short_text(sure_probability) + " or more.");
  }
  const std::size_t doubts_so_far = made.doubts.size();
  std::vector<std::string> missed;
  for (const std::size_t link : assembly.missed_links) missed.push_back(std::to_string(link + 1));
  if (!missed.empty()) {
    made.findings.push_back(
        (missed.size() > 1 ? "The assembly misses links " : "The assembly misses link ") +
        listed(missed) + ", which may be false.");
  }
  add_validation(made, *assembly.validation);
  if (rows.front().pieces.empty()) advise_domains(made, *assembly.validation, 0);

  made.tone = made.doubts.empty() ? Tone::sure : Tone::doubt;
  const std::size_t placed = assembly.validation->domains.size();
  const std::string all = std::to_string(rows.size()) + " subunits";
  if (placed < rows.size()) {
    made.headline = std::to_string(placed) + " of the " + all + " found a place";
    return made;
  }
  made.headline = (placed > 1 ? "All " + all : "The subunit") + " found a place";
  if (made.doubts.size() > doubts_so_far) {
    made.headline += ", but some parts do not fit";
  } else if (unsure > 0) {
    made.headline += ", but not all for sure";
  } else if (made.tone == Tone::doubt) {
    made.headline += ", but the map's hand is not settled";
  } else {
    made.headline += rebuilding_text(*assembly.validation);
  }
  return made;
}

}  // namespace sixdock::judging

bool sixdock::Clash::interpenetrates() const {
  return backbone_pairs > judging::most_backbone_pairs;
}
