#include "sixdock/fit/assemble.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "fit/assembly/builder.hpp"
#include "fit/search.hpp"

namespace sixdock {
namespace fitting {
namespace {

/// If an assembly began with a guess, a subunit is no surer than that assembly's lead over the best
/// one that does without it. That lead is the only evidence, so such a rival must exist.
double final_gap(const PlacedSubunit& subunit, const std::vector<Built>& tried) {
  const PartialAssembly& best = tried.front().assembly;
  if (!best.began_with_guess) return subunit.gap;
  const auto rival =
      std::ranges::find_if(tried, [&](const Built& one) { return !one.assembly.has(subunit); });
  return rival == tried.end() ? 0 : std::min(subunit.gap, best.score - rival->assembly.score);
}

Placement unplaced(std::size_t model, const Leftover& leftover) {
  Placement row{.model = model, .gap = leftover.gap};
  if (leftover.likely.empty()) {
    row.doubt = "no pose in free density meets its links without a clash";
  } else if (leftover.is_faint) {
    row.doubt = "its best pose lies in faint density";
  } else {
    row.doubt = "other poses fit about as well";
  }
  return row;
}

void count_links(Placement& row, const RigidBody& body, const std::vector<Restraint>& links,
                 const std::vector<PlacedCopy>& placed) {
  for (const Restraint& link : links) {
    if (holds_within_a_model(link) || seen_by(link, row.model, body, placed).pairs.empty())
      continue;
    ++row.links;
    row.links_met += static_cast<int>(is_met(link, placed));
  }
}

void warn_of_shared_chains(const AssemblyTask& task, const Log& log) {
  const auto name = [&](std::size_t model) {
    const std::size_t fitted = task.models.size();
    return (model < fitted ? task.models[model].model : task.constraints.fixed[model - fitted])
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

/// With `domains`, in the shape in which it fits best by itself.
void add_model(AssemblyTask& task, const Structure& model,
               const std::shared_ptr<const Backend>& backend) {
  const Domains& domains = task.domains.emplace_back(
      model, task.map.resolution, errors_of(task.constraints, task.models.size()));
  PlacedDomains shaped{task.options.domains ? domains.unmoved() : Pieces()};
  if (task.options.domains && domains.count() > 1)
    shaped = best_shape(task, task.models.size(), backend);
  task.models.emplace_back(model, shaped.pieces);
  task.anchors.push_back(shaped.anchor);
}

std::vector<Placement> placements(const AssemblyTask& task, const std::vector<Built>& tried,
                                  const std::shared_ptr<const Backend>& backend) {
  const auto& [best, leftovers] = tried.front();
  PartialAssembly kept(task);
  std::vector<Placement> doubtful;
  for (PlacedSubunit subunit : best.subunits) {
    subunit.gap = final_gap(subunit, tried);
    if (subunit.gap >= Confidence::sure) {
      kept.add(subunit);
    } else {
      doubtful.push_back({.model = subunit.model,
                          .gap = subunit.gap,
                          .doubt = "an assembly without this pose fits about as well"});
    }
  }
  kept.refine_together(backend);
  std::vector<Placement> rows;
  for (const PlacedSubunit& subunit : kept.subunits) {
    Placement& row = rows.emplace_back(Placement{subunit.model, subunit.solution, subunit.gap});
    row.pieces = kept.body_of(subunit).pieces;
    row.domains = subunit.domains;
    count_links(row, kept.body_of(subunit), task.constraints.links, kept.copies());
  }
  rows.insert(rows.end(), doubtful.begin(), doubtful.end());
  for (std::size_t model = 0; model < task.models.size(); ++model) {
    for (std::size_t copy = 0; copy < best.missing(model); ++copy) {
      Placement& row = rows.emplace_back(unplaced(model, leftovers[model]));
      if (copy > 0) continue;
      row.pieces = task.models[model].pieces;
      row.likely = leftovers[model].likely;
    }
  }
  return rows;
}

}  // namespace
}  // namespace fitting

std::vector<Placement> assemble(const PreparedMap& map, const std::vector<AssemblyModel>& models,
                                const SearchOptions& options, const Constraints& constraints,
                                const std::shared_ptr<const Backend>& backend, const Log& log,
                                const WorkStore& store) {
  using namespace fitting;
  require_refined_in_one_hand(options, "an assembly");
  require_valid(constraints, models.size());
  AssemblyTask task{map.data(), options, constraints, store,
                    fixed_atoms(constraints, map.data(), log)};
  for (const auto& [structure, copies] : models) {
    if (copies < 1) throw Error("the number of copies of " + structure.source + " must be above 0");
    add_model(task, structure, backend);
    task.copies.push_back(copies);
  }
  warn_of_shared_chains(task, log);
  return placements(task, build(task, backend, log), backend);
}

Structure with_chain_ids(Structure structure, const std::vector<std::string>& ids) {
  std::map<std::pair<std::string, std::string>, std::size_t> order;
  std::map<std::string, std::string> renamed;
  for (Atom& atom : structure.atoms) {
    const std::string segment = atom.chain.empty() ? atom.segment : "";
    const std::size_t i = order.try_emplace({atom.chain, segment}, order.size()).first->second;
    if (i >= ids.size()) continue;
    renamed.try_emplace(atom.chain, ids[i]);
    atom.chain = ids[i];
  }
  rename_in_annotations(structure, renamed);
  if (order.size() == ids.size()) return structure;
  throw Error(structure.source + " needs a new id for each of its chains, as in " +
              option("rename=\"C,D\"", "FILE:C,D") + "; it has " + std::to_string(order.size()) +
              ", not " + std::to_string(ids.size()));
}

}  // namespace sixdock
