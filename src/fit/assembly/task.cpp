#include "fit/assembly/task.hpp"

#include <algorithm>
#include <utility>

#include "fit/assembly/names.hpp"
#include "fit/assembly/parts.hpp"
#include "fit/assembly/pool.hpp"
#include "judge/wording.hpp"

namespace sixdock::fitting {
namespace {

void add_model(AssemblyTask& task, const AssemblyModel& given, std::size_t index,
               const std::shared_ptr<const Backend>& backend) {
  const Structure& model = given.structure;
  const bool takes_more = given.copies == AssemblyModel::as_many_as_fit;
  const std::size_t copies = std::max(given.copies, 1);
  const auto add = [&](const Pieces& pieces, Domains domains) -> SubunitModel& {
    return task.models.emplace_back(SubunitModel{.body = RigidBody(model, pieces),
                                                 .domains = std::move(domains),
                                                 .copies = copies,
                                                 .takes_more = takes_more,
                                                 .given = index,
                                                 .source = model.source});
  };
  const std::vector<Part> parts = task.options.domains
                                      ? std::vector<Part>()
                                      : parts_of(model, takes_more ? -1 : copies, task, backend);
  for (const auto& [chain, atoms, expected] : parts) {
    const auto part = std::make_shared<Structure>(reshaped(model, atoms));
    SubunitModel& added = add(atoms, Domains(*part, task.map.resolution, {}));
    added.part = part;
    added.expected = expected;
    added.source = source_of_chain(model.source, chain);
  }
  if (!parts.empty()) return;
  Domains domains(model, task.map.resolution, errors_of(task.constraints, index));
  PlacedDomains shaped{task.options.domains ? domains.unmoved() : Pieces()};
  if (task.options.domains && domains.count() > 1) shaped = best_shape(task, domains, backend);
  add(shaped.pieces, std::move(domains)).anchor = shaped.anchor;
}

/// From the numbers of so many given models to those of the task's.
void renumber_links(AssemblyTask& task, std::size_t given) {
  const auto renumber = [&](RestraintEnd& end) {
    std::size_t found = end.model - given + task.models.size();  // Right for a fixed subunit.
    for (std::size_t i = 0; i < task.models.size(); ++i) {
      if (task.models[i].given != end.model) continue;
      const bool is_first = i == 0 || task.models[i - 1].given != end.model;
      if (is_first || PlacedCopy{end.model, {}, task.body(i).pieces}.place_of(end)) found = i;
    }
    end.model = static_cast<std::uint32_t>(found);
  };
  for (Restraint& link : task.constraints.links) {
    for (auto& [first, second] : link.pairs) {
      renumber(first);
      renumber(second);
    }
  }
}

void describe_links(const std::vector<Restraint>& links, const Log& log) {
  if (links.empty()) return;
  const std::size_t used = std::ranges::count_if(
      links, [](const Restraint& one) { return !one.pairs.empty() && !holds_within_a_model(one); });
  inform(log, judging::counted(used, "link") + " among the models; " +
                  std::to_string(links.size() - used) + " passed over");
  if (used > 0) return;
  warn(log, "no link joins two models; " + option("Structure(..., rename=)", "FILE:CHAIN") +
                " gives a model the links' chain id");
}

void warn_of_shared_chains(const AssemblyTask& task, const Log& log) {
  const auto name = [&](std::size_t model) {
    const std::size_t fitted = task.models.size();
    return (model < fitted ? task.body(model).model : task.constraints.fixed[model - fitted])
        .source;
  };
  for (const Restraint& link : task.constraints.links) {
    for (const auto& [first, second] : link.pairs) {
      const auto& [usual_first, usual_second] = link.pairs.front();
      const auto [a, b] = first.model != usual_first.model
                              ? std::pair(usual_first.model, first.model)
                              : std::pair(usual_second.model, second.model);
      if (a == b) continue;
      warn(log, "a link's end is in both " + name(a) + " and " + name(b) +
                    ", and either may meet it; " + option("Structure(..., rename=)", "FILE:CHAIN") +
                    " gives a model a chain id of its own");
      return;
    }
  }
}

}  // namespace

void add_models(AssemblyTask& task, const std::vector<AssemblyModel>& models,
                const std::shared_ptr<const Backend>& backend, const Log& log) {
  for (std::size_t i = 0; i < models.size(); ++i) add_model(task, models[i], i, backend);
  renumber_links(task, models.size());
  describe_links(task.constraints.links, log);
  warn_of_shared_chains(task, log);
}

}  // namespace sixdock::fitting
