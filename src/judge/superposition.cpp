#include "judge/superposition.hpp"

#include <string>

#include "judge/fit.hpp"
#include "judge/fit_limits.hpp"
#include "sixdock/detail/text.hpp"

namespace sixdock::judging {
namespace {

void add_differences(Assessment& made, const Superposition& found) {
  if (found.is_mirrored) {
    made.headline += ", once the model is mirrored";
    made.findings.emplace_back("The two maps have opposite hands, so the transform mirrors.");
  }
  if (found.scale != 1) {
    made.findings.push_back("Their voxel sizes disagree, so the transform scales the model by " +
                            detail::fixed_text(found.scale, 3) + ".");
  }
  if (found.is_map_inverted != found.is_model_inverted) {
    made.findings.emplace_back("They have opposite contrasts. The model is written with its own.");
  }
}

void add_doubts(Assessment& made, const FitResult& fit) {
  const Confidence& confidence = fit.confidence;
  if (confidence.probability < sure_probability) {
    const std::string why = confidence.by_chance < 1 - sure_probability
                                ? "It fits too well for chance, but so does another pose."
                                : "Maps of unrelated molecules can fit as well.";
    made.doubts.push_back({"probability", confidence.probability, sure_probability, "",
                           "The best fit is in doubt: its probability is " +
                               probability_text(confidence.probability) + ". " + why});
  }
  if (fit.other_hand > 1 - sure_probability) {
    made.doubts.push_back(
        {"hand", fit.other_hand, 1 - sure_probability, "",
         "The model's other hand has a probability of " + probability_text(fit.other_hand) + "."});
  }
  if (fit.better_voxel_size) {
    made.doubts.push_back({"voxel size",
                           {},
                           {},
                           "",
                           "The voxel sizes of the two maps disagree. A search without " +
                               option("mask") + " and " + option("region") + " allows for that."});
  }
}

}  // namespace

Assessment assessment_of(const Superposition& found, const FitResult& fit, bool is_swapped) {
  if (found.placements.empty()) return assessment_of(fit);
  const Confidence& confidence = fit.confidence;
  Assessment made;
  add_doubts(made, fit);
  made.tone = made.doubts.empty() ? Tone::sure : Tone::doubt;
  const std::string copies = std::to_string(confidence.copies);
  if (made.tone == Tone::doubt) {
    made.headline = "The best fit is in doubt";
  } else {
    made.headline = confidence.copies > 1 ? "The model fits in " + copies + " ways"
                                          : "Fit 1 stands clear of every other pose";
    made.findings.push_back("The probability of the best fit is " +
                            probability_text(confidence.probability) + ".");
  }
  if (fit.map && fit.map->symmetry().group != "C1") {
    if (made.tone == Tone::sure && confidence.copies == 1) made.headline += " but its mates";
    made.findings.push_back("The " + std::string(is_swapped ? "model" : "map") + " has " +
                            fit.map->symmetry().group +
                            " symmetry, so a fit's mates are as right.");
  }
  if (confidence.copies > 1) {
    made.findings.push_back("The first " + copies + " fits are copies: they score alike.");
  }
  const std::string share = detail::fixed_text(100 * confidence.share_in_density, 0);
  made.findings.push_back(
      share + (is_swapped ? "% of the map's density lies in the model's, which is larger."
                          : "% of the model's density lies in the map's."));
  made.findings.push_back("At " + detail::short_text(found.resolution) +
                          " Å the two correlate by " +
                          detail::fixed_text(found.placements.front().cc, 2) + " there.");
  add_differences(made, found);
  if (made.tone == Tone::sure) made.findings.emplace_back("The fit is sure.");
  return made;
}

}  // namespace sixdock::judging
