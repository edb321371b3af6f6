#include "sixdock/fit/assemble.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <utility>

#include "fit/assembly/builder.hpp"
#include "fit/assembly/parts.hpp"
#include "fit/calibration.hpp"
#include "fit/score.hpp"
#include "fit/search.hpp"
#include "judge/fit.hpp"
#include "judge/wording.hpp"

namespace sixdock {
namespace fitting {
namespace {

constexpr std::size_t most_likely_poses = 3;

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

std::string as_file_name(std::string chain) {
  std::ranges::replace_if(
      chain, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return chain;
}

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

/// With `domains`, in the shape in which it fits best by itself. Without, as its chains if the map
/// has those arranged otherwise.
void add_model(AssemblyTask& task, const AssemblyModel& given, std::size_t index,
               const std::shared_ptr<const Backend>& backend) {
  const Structure& model = given.structure;
  const bool takes_more = given.copies == AssemblyModel::as_many_as_fit;
  if (given.copies < 1 && !takes_more) {
    throw Error("the number of copies of " + model.source + " must be above 0");
  }
  const std::size_t copies = std::max(given.copies, 1);
  const double resolution = task.map.resolution;
  const std::vector<Part> parts = task.options.domains
                                      ? std::vector<Part>()
                                      : parts_of(model, takes_more ? -1 : copies, task, backend);
  for (const auto& [chain, atoms, expected] : parts) {
    const auto [stem, ending] = result_name(model.source);
    const auto part = std::make_shared<Structure>(reshaped(model, atoms));
    task.models.push_back({RigidBody(model, atoms), Domains(*part, resolution, {}), copies,
                           takes_more, 0, expected, index, part,
                           stem + "_" + as_file_name(chain) + ending});
  }
  if (!parts.empty()) return;
  Domains domains(model, resolution, errors_of(task.constraints, index));
  PlacedDomains shaped{task.options.domains ? domains.unmoved() : Pieces()};
  if (task.options.domains && domains.count() > 1) shaped = best_shape(task, domains, backend);
  task.models.push_back({RigidBody(model, shaped.pieces),
                         std::move(domains),
                         copies,
                         takes_more,
                         shaped.anchor,
                         {},
                         index,
                         nullptr,
                         model.source});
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
  for (std::size_t copy = 0; copy < missing; ++copy) {
    Placement& row = rows.emplace_back(
        Placement{.model = model,
                  .doubt = poses.empty() ? "no pose in free density is without a clash"
                                         : "other poses fit about as well",
                  .pieces = task.body(model).pieces});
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

/// It has its placements and missed links. `domains` gets those of each placed subunit.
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
  require_movable_map(options, constraints);
  if (models.empty()) throw Error("there are no models to assemble");
  const FitResult trial =
      is_movable(constraints) ? trial_of(models, given, options, backend) : FitResult();
  const PreparedMap map = trial.map.value_or(given);
  if (map.data().resolution < given.data().resolution) {
    inform(log, "The largest subunits show signal to about " +
                    fixed_text(map.data().resolution, 1) + " Å, which is taken for the resolution");
  }
  AssemblyTask task{map.data(), in_one_map, constraints, store,
                    fixed_atoms(constraints, map.data(), log)};
  for (std::size_t i = 0; i < models.size(); ++i) add_model(task, models[i], i, backend);
  renumber_links(task, models.size());
  describe_links(task.constraints.links, log);
  warn_of_shared_chains(task, log);
  std::vector<std::vector<DomainFit>> domains;
  Assembly made = finished(task, build(task, backend, log), backend, domains);
  made.map = map;
  made.other_hand = trial.other_hand;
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
