#include "sixdock/fit/assemble.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <utility>

#include "fit/assembly/builder.hpp"
#include "fit/calibration.hpp"
#include "fit/score.hpp"
#include "fit/search.hpp"
#include "judge/fit.hpp"
#include "judge/wording.hpp"

namespace sixdock {
namespace fitting {
namespace {

void count_links(Placement& row, const RigidBody& body, const std::vector<Restraint>& links,
                 const std::vector<PlacedCopy>& placed) {
  for (const Restraint& link : links) {
    if (holds_within_a_model(link) || seen_by(link, row.model, body, placed).pairs.empty())
      continue;
    ++row.links;
    if (is_met(link, placed)) ++row.links_met;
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

/// It has its placements and missed links. `domains` gets those of each placed subunit.
Assembly finished(const AssemblyTask& task, Built built,
                  const std::shared_ptr<const Backend>& backend,
                  std::vector<std::vector<DomainFit>>& domains) {
  PartialAssembly& kept = built.assembly;
  kept.refine_together(backend);
  Assembly made;
  std::vector<Placement>& rows = made.placements;
  const std::vector<PlacedCopy> placed = kept.copies();
  for (const PlacedSubunit& subunit : kept.subunits) {
    Placement& row =
        rows.emplace_back(Placement{.model = subunit.model,
                                    .solution = subunit.solution,
                                    .gap = subunit.log_odds,
                                    .probability = judging::probability_of(subunit.log_odds)});
    row.pieces = kept.body_of(subunit).pieces;
    domains.push_back(subunit.domains);
    count_links(row, kept.body_of(subunit), task.constraints.links, placed);
  }
  for (std::size_t model = 0; model < task.models.size(); ++model) {
    const auto& [likely, log_odds] = built.leftovers[model];
    for (std::size_t copy = 0; copy < kept.missing(model); ++copy) {
      Placement& row = rows.emplace_back(
          Placement{.model = model,
                    .doubt = likely.empty() ? "no pose in free density is without a clash"
                                            : "other poses fit about as well"});
      if (copy > 0 || likely.empty()) continue;
      row.gap = std::max(log_odds, 0.0);
      row.probability = judging::probability_of(log_odds);
      row.pieces = task.models[model].pieces;
      const Correlation measure(kept.unexplained(), task.models[model],
                                scoring_for(task.options, kept.is_empty()));
      for (const ScoredPose& one : likely) row.likely.push_back(measure.solution(one));
    }
  }
  for (std::size_t i = 0; i < task.constraints.links.size(); ++i) {
    const Restraint& link = task.constraints.links[i];
    const std::optional<LinkSpan> span = best_span(link, placed);
    if (span && span->miss > 0 && !holds_within_a_model(link)) made.missed_links.push_back(i);
  }
  return made;
}

void name_subunits(Assembly& assembly, const std::vector<AssemblyModel>& models) {
  std::vector<std::string> sources;
  std::vector<int> copies;
  for (const AssemblyModel& one : models) {
    sources.push_back(one.structure.source);
    copies.push_back(one.copies);
  }
  const auto names = subunit_names(sources, copies);
  std::vector<std::size_t> named(models.size());
  for (Placement& row : assembly.placements) row.name = names[row.model][named[row.model]++];
}

void validate_subunits(Assembly& assembly, std::vector<std::vector<DomainFit>> domains,
                       const std::vector<AssemblyModel>& models,
                       const std::vector<Structure>& fixed) {
  std::vector<Structure> placed;
  for (const Placement& row : assembly.placements) {
    if (!row.solution) continue;
    placed.push_back(
        moved(reshaped(models[row.model].structure, row.pieces), row.solution->motion));
    placed.back().source = std::filesystem::path(row.name).stem().string();
  }
  if (placed.empty()) return;
  assembly.validation = validate(*assembly.map, placed, fixed);
  assembly.validation->domains = std::move(domains);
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

/// What the largest models say of the map's hand and voxel size.
FitResult trial_of(const std::vector<AssemblyModel>& models, const PreparedMap& map,
                   SearchOptions options, const std::shared_ptr<const Backend>& backend) {
  options.domains = false;
  std::vector<const Structure*> structures;
  structures.reserve(models.size());
  for (const AssemblyModel& one : models) structures.push_back(&one.structure);
  return surest_trial(map, structures, options, backend);
}

/// The stem and the ending of the result file for a model from this source.
std::pair<std::string, std::string> result_name(const std::string& source) {
  std::filesystem::path name = std::filesystem::path(source).filename();
  if (name.extension() == ".gz") name = name.stem();
  std::string ending = name.extension().string();
  // A version, as in Q9.1, is no ending.
  if (ending.find_first_of("0123456789") == 1) return {name.string(), ".pdb"};
  for (char& c : ending) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return {name.stem().empty() ? "model" : name.stem().string(),
          ending == ".cif" || ending == ".mmcif" ? ".cif" : ".pdb"};
}

}  // namespace
}  // namespace fitting

Assembly assemble(const PreparedMap& given, const std::vector<AssemblyModel>& models,
                  const SearchOptions& options, const Constraints& constraints,
                  const std::shared_ptr<const Backend>& backend, const Log& log,
                  const WorkStore& store) {
  using namespace fitting;
  SearchOptions in_one_map = options;
  in_one_map.flip_hand = in_one_map.refine_voxel_size = false;
  require_refined_in_one_hand(in_one_map, "an assembly");
  require_valid(constraints, models.size());
  describe_links(constraints.links, log);
  require_movable_map(options, constraints);
  if (models.empty()) throw Error("there are no models to assemble");
  const FitResult trial =
      is_movable(constraints) ? trial_of(models, given, options, backend) : FitResult();
  const PreparedMap map = trial.map.value_or(given);
  AssemblyTask task{map.data(), in_one_map, constraints, store,
                    fixed_atoms(constraints, map.data(), log)};
  for (const auto& [structure, copies] : models) {
    if (copies < 1) throw Error("the number of copies of " + structure.source + " must be above 0");
    add_model(task, structure, backend);
    task.copies.push_back(copies);
  }
  warn_of_shared_chains(task, log);
  std::vector<std::vector<DomainFit>> domains;
  Assembly made = finished(task, build(task, backend, log), backend, domains);
  made.map = map;
  made.other_hand = trial.other_hand;
  name_subunits(made, models);
  validate_subunits(made, std::move(domains), models, constraints.fixed);
  made.assessment = judging::assessment_of(made);
  judging::add_corrections(made.assessment, map.calibration());
  return made;
}

std::vector<std::vector<std::string>> subunit_names(const std::vector<std::string>& sources,
                                                    const std::vector<int>& copies) {
  std::map<std::string, int> wanted{{"assembly", 1}};
  for (std::size_t i = 0; i < sources.size(); ++i) {
    wanted[fitting::result_name(sources[i]).first] += copies.at(i);
  }
  std::vector<std::vector<std::string>> names(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const auto [stem, ending] = fitting::result_name(sources[i]);
    for (int number = 1; std::ssize(names[i]) < copies[i]; ++number) {
      const std::string numbered = stem + "_" + std::to_string(number);
      if (wanted[stem] == 1) {
        names[i].push_back(stem + ending);
      } else if (wanted.try_emplace(numbered, 1).second) {
        names[i].push_back(numbered + ending);
      }
    }
  }
  return names;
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
