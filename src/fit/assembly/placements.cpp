#include "fit/assembly/placements.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "fit/score.hpp"
#include "fit/search.hpp"

namespace sixdock::fitting {
namespace {

constexpr std::size_t most_likely_poses = 3;

void count_links(Placement& row, const RigidBody& body, const std::vector<Restraint>& links,
                 const std::vector<PlacedCopy>& placed) {
  for (const Restraint& link : links) {
    if (holds_within_a_model(link) || seen_by(link, row.model, body, placed).pairs.empty())
      continue;
    ++row.links;
    if (is_met(link, placed)) ++row.links_met;
  }
}

/// Of more sites than were asked for, those stay that meet the most links, or else fit best.
void drop_spare_copies(PartialAssembly& assembly) {
  const AssemblyTask& task = assembly.task();
  const auto loss = [&](std::size_t subunit) {
    PartialAssembly rest = assembly;
    rest.remove(subunit);
    const std::vector<PlacedCopy> copies = rest.copies();
    double gain_left = 0;
    for (const Restraint& link : task.constraints.links) {
      const std::optional<LinkSpan> span = best_span(link, copies);
      if (span) gain_left += link_gain({span->miss * span->miss}, task.map.resolution).value;
    }
    return std::pair(-gain_left, assembly.subunits[subunit].gain);
  };
  for (std::size_t model = 0; model < task.models.size(); ++model) {
    while (assembly.placed(model) > task.models[model].copies && !task.models[model].takes_more) {
      std::map<decltype(loss(0)), std::size_t> by_loss;
      for (std::size_t i = 0; i < assembly.subunits.size(); ++i) {
        if (assembly.subunits[i].model == model) by_loss[loss(i)] = i;
      }
      assembly.remove(by_loss.begin()->second);
    }
  }
}

/// The rows of the model's copies that have no place.
void add_unplaced(std::vector<Placement>& rows, const Built& built, std::size_t model) {
  const AssemblyTask& task = built.assembly.task();
  const std::size_t placed = built.assembly.placed(model);
  if (placed >= task.models[model].copies) return;
  const std::size_t missing = task.models[model].copies - placed;
  const auto is_own = [&](const PlacedSubunit& one) { return one.model == model; };
  std::vector<PlacedSubunit> poses;
  std::ranges::copy_if(built.rest.guess, std::back_inserter(poses), is_own);
  const std::size_t guessed = poses.size();
  std::ranges::copy_if(built.rest.others, std::back_inserter(poses), is_own);
  const Correlation measure(built.assembly.unexplained(), task.body(model),
                            scoring_for(task.options, built.assembly.is_empty()));
  const auto solution = [&](const PlacedSubunit& one) {
    return measure.solution({one.pose, one.gain});
  };
  double any = 0;
  for (const PlacedSubunit& one : poses) any += one.probability;
  const char* doubt =
      any > 0.5 ? "other poses fit about as well" : "no pose fits clearly better than chance";
  if (poses.empty()) doubt = "no pose in free density is without a clash";
  for (std::size_t copy = 0; copy < missing; ++copy) {
    Placement& row = rows.emplace_back(
        Placement{.model = model, .doubt = doubt, .pieces = task.body(model).pieces});
    if (copy >= guessed) continue;
    row.gap = poses[copy].gap;
    row.probability = poses[copy].probability;
    row.guess = solution(poses[copy]);
  }
  for (std::size_t i = 0; i < std::min(poses.size(), most_likely_poses + missing - 1); ++i) {
    if (poses[i].probability < poses.front().probability / 100) continue;
    rows[rows.size() - missing].likely.push_back(solution(poses[i]));
  }
}

/// Gives the rows their names, and the numbers of the models as those were given.
void name_subunits(std::vector<Placement>& rows, const AssemblyTask& task) {
  std::vector<std::string> sources;
  std::vector<int> copies;
  for (const SubunitModel& one : task.models) {
    copies.push_back(static_cast<int>(std::ranges::count(rows, sources.size(), &Placement::model)));
    sources.push_back(one.source);
  }
  const auto names = subunit_names(sources, copies);
  std::vector<std::size_t> named(names.size());
  for (Placement& row : rows) {
    row.name = names[row.model][named[row.model]++];
    row.model = task.models[row.model].given;
  }
}

}  // namespace

Assembly finished(const AssemblyTask& task, Built built,
                  const std::shared_ptr<const Backend>& backend,
                  std::vector<std::vector<DomainFit>>& domains) {
  PartialAssembly& kept = built.assembly;
  drop_spare_copies(kept);
  kept.refine_together(backend);
  Assembly made;
  std::vector<Placement>& rows = made.placements;
  const std::vector<PlacedCopy> placed = kept.copies();
  for (const PlacedSubunit& subunit : kept.subunits) {
    Placement& row = rows.emplace_back(Placement{.model = subunit.model,
                                                 .solution = subunit.solution,
                                                 .gap = subunit.gap,
                                                 .probability = subunit.probability,
                                                 .pieces = kept.body_of(subunit).pieces});
    domains.push_back(subunit.domains);
    count_links(row, kept.body_of(subunit), task.constraints.links, placed);
  }
  for (std::size_t model = 0; model < task.models.size(); ++model) add_unplaced(rows, built, model);
  name_subunits(rows, task);
  for (std::size_t i = 0; i < task.constraints.links.size(); ++i) {
    const Restraint& link = task.constraints.links[i];
    const std::optional<LinkSpan> span = best_span(link, placed);
    if (span && span->miss > 0 && !holds_within_a_model(link)) made.missed_links.push_back(i);
  }
  return made;
}

}  // namespace sixdock::fitting
