// Ranking models by the links that hold in them, and how sure the best one is.
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <span>

#include "judge/links/link_model.hpp"
#include "judge/links/tables.hpp"
#include "judge/wording.hpp"
#include "sixdock/detail/text.hpp"

namespace sixdock::judging {
namespace {

using links::CheckedModel;
using links::LinkCounts;
using links::MeasuredLink;

/// In nats: what sure odds take.
const double sure_lead = std::log(sure_link_probability / (1 - sure_link_probability));

double reach_of(const MeasuredLink& link) {
  return reach_at(link.distance, 0, link.bound).by_linker;
}

/// In nats, over a model that misses it. All links count alike, so that a model gains nothing by
/// being loose.
double gain_of(const MeasuredLink& link) {
  const LinkModel model;
  return link.is_tested() ? std::log(model.likelihood(reach_of(link)) / model.likelihood(0)) : 0;
}

/// A model has no lead by the links that the other lacks the residues for.
double lead_of(const CheckedModel& best, const CheckedModel& other) {
  double in_all = 0;
  double in_shared = 0;
  for (std::size_t i = 0; i < best.links.size(); ++i) {
    const double lead = gain_of(best.links[i]) - gain_of(other.links[i]);
    in_all += lead;
    if (best.links[i].is_tested() && other.links[i].is_tested()) in_shared += lead;
  }
  return std::min(in_all, in_shared);
}

int lead_in_shared_links(const CheckedModel& best, const CheckedModel& other) {
  int lead = 0;
  for (std::size_t i = 0; i < best.links.size(); ++i) {
    const MeasuredLink& ours = best.links[i];
    const MeasuredLink& theirs = other.links[i];
    if (ours.holds() && theirs.is_tested() && !theirs.holds()) ++lead;
    if (theirs.holds() && ours.is_tested() && !ours.holds()) --lead;
  }
  return lead;
}

void rank_models(std::vector<CheckedModel>& models) {
  std::multimap<ModelMerit, CheckedModel, std::greater<>> by_merit;
  for (CheckedModel& model : models) {
    const ModelMerit merit = merit_of(model);
    by_merit.emplace(merit, std::move(model));
  }
  models.clear();
  const ModelMerit* last = nullptr;
  for (auto& [merit, model] : by_merit) {
    const bool is_tie = last != nullptr && *last == merit;
    model.rank = is_tie ? models.back().rank : static_cast<int>(models.size()) + 1;
    model.behind = models.empty() ? 0 : lead_in_shared_links(models.front(), model);
    models.push_back(std::move(model));
    last = &merit;
  }
}

/// Its file's name alone, unless that is shared: predictors give each model the same name, in a
/// folder of its own.
std::string name_of_best(const std::vector<CheckedModel>& models) {
  const auto file = [](const CheckedModel& one) {
    return std::filesystem::path(one.name).filename();
  };
  const CheckedModel& best = models.front();
  return std::ranges::count(models, file(best), file) > 1 ? best.name : file(best).string();
}

/// `is_among` picks the links that the counts are of.
void doubt_counts(const CheckedModel& model, const LinkCounts& counts,
                  const std::function<bool(const MeasuredLink&)>& is_among,
                  const std::string& links, Assessment& made) {
  const auto [held, tested, chance] = counts;
  if (held < usual_held_share * tested) {
    made.doubts.push_back(
        {"too_long", static_cast<double>(held) / tested, usual_held_share, links,
         "Over a fifth of the " + links + " do not hold: a part may be wrong, or may move."});
  }
  double evidence =
      -HUGE_VAL;  // Against random links, with the rate of false ones that suits best.
  for (const auto& [false_rate, prior] : list_qualities) {
    double sum = std::log(prior);
    for (const MeasuredLink& link : model.links) {
      if (!is_among(link)) continue;
      const LinkModel own{false_rate, std::max(link.chance, least_share_in_reach)};
      sum += std::log(own.likelihood(reach_of(link)));
    }
    evidence = std::max(evidence, sum);
  }
  if (evidence < sure_lead) {
    made.doubts.push_back(
        {"chance", evidence, sure_lead, links, "Random " + links + " might do as well."});
  }
}

/// A model whose chains pass through each other is no rival of one whose chains do not.
void compare_with_rivals(const std::vector<CheckedModel>& models, Assessment& made) {
  const CheckedModel& best = models.front();
  std::size_t impossible = 0;
  std::size_t less_tested = 0;
  std::vector<double> leads;
  for (const CheckedModel& other : std::span(models).subspan(1)) {
    if (other.interpenetrates && !best.interpenetrates) {
      ++impossible;
      continue;
    }
    leads.push_back(lead_of(best, other));
    if (other.all.tested < best.all.tested) ++less_tested;
  }
  if (impossible > 0) {
    made.findings.push_back("Ranked last: " + counted(impossible, "model") +
                            " with chains inside each other.");
  }
  if (leads.empty()) return;
  const double lead = std::ranges::min(leads);
  if (lead >= sure_lead) {
    made.findings.push_back("It leads the next model by " + detail::fixed_text(lead, 1) +
                            " nats, where a link is worth " +
                            detail::fixed_text(LinkModel{}.gain(), 1) + ".");
  } else {
    const auto rivals = std::ranges::count_if(leads, [](double one) { return one < sure_lead; });
    made.doubts.push_back(
        {"lead", lead, sure_lead, best.name,
         "The links do not clearly tell it from " + counted(rivals, "other model") + "."});
  }
  if (less_tested > 0) {
    made.findings.push_back("Fewer links can be tested in " + counted(less_tested, "other model") +
                            ".");
  }
}

}  // namespace

void count_links(CheckedModel& model) {
  for (const MeasuredLink& link : model.links) {
    const auto count_in = [&](LinkCounts& counts) {
      ++counts.tested;
      if (link.holds()) ++counts.held;
      counts.by_chance += link.chance;
    };
    if (link.is_tested()) count_in(model.all);
    if (link.is_between_chains) count_in(model.between_chains);
  }
  model.interpenetrates = model.clashes >= many_clashes;
}

ModelMerit merit_of(const CheckedModel& model) {
  double gain = 0;
  for (const MeasuredLink& link : model.links) gain += gain_of(link);
  // Rounded, so that a model ties with itself wherever its file has put it.
  return {!model.interpenetrates, std::round(100 * gain)};
}

void assess(links::Check& check, std::vector<Doubt> left_out) {
  rank_models(check.models);
  const CheckedModel& best = check.models.front();
  const auto [held, tested, chance] = best.all;
  const LinkCounts& between = best.between_chains;
  Assessment& made = check.assessment;
  made.headline = std::to_string(held) + " of " + counted(tested, "link") +
                  (held == 1 ? " holds in " : " hold in ") + name_of_best(check.models);
  made.findings.push_back("Chance would give " + detail::fixed_text(chance, 1) + ".");
  doubt_counts(best, best.all, &MeasuredLink::is_tested, "links", made);
  if (between.tested == 0) {
    made.findings.emplace_back("No link joins two chains, so nothing tests how chains are placed.");
  } else if (between.tested < tested) {
    made.findings.push_back("Between chains, " + std::to_string(between.held) + " of " +
                            std::to_string(between.tested) + " hold; chance would give " +
                            detail::fixed_text(between.by_chance, 1) + ".");
    doubt_counts(best, between, &MeasuredLink::is_between_chains, "links between chains", made);
  }
  if (best.interpenetrates) {
    made.doubts.push_back(
        {"clash", best.clashes, many_clashes, best.name, "Its chains pass through each other."});
  }
  compare_with_rivals(check.models, made);
  std::ranges::move(left_out, std::back_inserter(made.doubts));
  made.tone = made.doubts.empty() ? Tone::sure : Tone::doubt;
  if (held <= chance && chance < tested) made.tone = Tone::bad;
}

}  // namespace sixdock::judging
