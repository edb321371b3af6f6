#include "sixdock/fit/assemble.hpp"

#include <filesystem>
#include <utility>

#include "fit/assembly/builder.hpp"
#include "fit/assembly/placements.hpp"
#include "fit/calibration.hpp"
#include "fit/search.hpp"
#include "flex/refine.hpp"
#include "judge/fit.hpp"
#include "judge/refinement.hpp"

namespace sixdock {
namespace fitting {
namespace {

std::optional<Refinement> refine_subunits(std::vector<Placement>& rows, const AssemblyTask& task,
                                          const std::vector<AssemblyModel>& models) {
  if (!task.options.domains || !task.options.refine_atoms) return {};
  std::vector<flex::Placed> placed;
  std::vector<double> probabilities;
  for (Placement& row : rows) {
    if (!row.solution) continue;
    placed.push_back({&models[row.model].structure, &row.pieces, &*row.solution,
                      &errors_of(task.constraints, row.model)});
    probabilities.push_back(row.probability);
  }
  std::optional<Refinement> made = flex::refine_placed(task.map, placed, task.constraints.fixed);
  for (std::size_t i = 0; made && i < placed.size(); ++i) {
    judging::unmark_if_in_doubt(*made, i, probabilities[i]);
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
  for (const auto& [structure, copies] : models) {
    if (copies > 0 || copies == AssemblyModel::as_many_as_fit) continue;
    throw Error("the number of copies of " + structure.source + " must be above 0");
  }
  const FitResult trial =
      is_movable(constraints) ? trial_of(models, given, options, backend) : FitResult();
  const PreparedMap map = trial.map.value_or(given);
  if (map.data().resolution < given.data().resolution) {
    inform(log, "The largest subunits show signal to about " +
                    fixed_text(map.data().resolution, 1) + " Å, which is taken for the resolution");
  }
  AssemblyTask task{map.data(), in_one_map, constraints, store,
                    fixed_atoms(constraints, map.data(), log)};
  add_models(task, models, backend, log);
  std::vector<std::vector<DomainFit>> domains;
  Assembly made = finished(task, build(task, backend, log), backend, domains);
  made.map = map;
  made.other_hand = trial.other_hand;
  std::optional<Refinement> refinement = refine_subunits(made.placements, task, models);
  validate_subunits(made, std::move(domains), models, constraints.fixed);
  if (made.validation) made.validation->refinement = std::move(refinement);
  made.assessment = judging::assessment_of(made);
  judging::add_corrections(made.assessment, map.calibration());
  return made;
}

}  // namespace sixdock
