// The result files: DisVis's tables, each analysis's files, and what other programs open.
#include "sixdock/interaction/files.hpp"

#include <algorithm>
#include <cmath>

#include "interaction/answer_files.hpp"
#include "interaction/contacts/results.hpp"
#include "interaction/listing/results.hpp"
#include "interaction/occupancy/results.hpp"
#include "interaction/output/haddock.hpp"
#include "interaction/output/models.hpp"
#include "interaction/output/viewers.hpp"
#include "interaction/sets/results.hpp"

namespace sixdock {
namespace detail {
namespace {

Table complexes_table(const InteractionResult& result) {
  const double total = result.at_least[0];
  const auto whole = [](double count) { return fixed_text(std::floor(count), 0); };
  const auto relative = [&](double count) { return fixed_text(total > 0 ? count / total : 0, 6); };
  const int width = static_cast<int>(whole(total).size()) + 1;
  Table table{{"consistent_restraints", "accessible_complexes", "relative",
               "cumulative_accessible_complexes", "cumulative_relative"},
              "# consistent restraints | accessible complexes |relative | "
              "cumulative accessible complexes | relative\n",
              {3, width, 8, width, 8}};
  for (std::size_t k = 0; k < result.count.size(); ++k) {
    table.rows.push_back({std::to_string(k), whole(result.count[k]), relative(result.count[k]),
                          whole(result.at_least[k]), relative(result.at_least[k])});
  }
  return table;
}

Table violations_table(const InteractionResult& result) {
  Table table{{""}, "", {-3}};
  for (std::size_t k = 1; k < result.violated.size(); ++k) {
    table.names.push_back(std::to_string(result.numbers.at(k - 1)));
    table.widths.push_back(7);
    Row& row = table.rows.emplace_back(1, std::to_string(k));
    for (const double fraction : result.violated[k]) row.push_back(fixed_text(fraction, 4));
  }
  table.heading =
      "# row represents the number of consistent restraints\n"
      "# column represents how often that restraint is violated\n" +
      aligned_line(table.names, table.widths);
  table.names[0] = "consistent_restraints";
  return table;
}

Table z_score_table(const InteractionResult& result) {
  Table table{{"restraint", "average_violation", "std_violation", "z_score"}, "", {2, 6, 6, 6}};
  for (std::size_t i = 0; i < result.z_score.size(); ++i) {
    table.rows.push_back(
        {std::to_string(result.numbers.at(i)), fixed_text(result.mean_violation[i], 3),
         fixed_text(result.std_violation[i], 3), fixed_text(result.z_score[i], 3)});
  }
  return table;
}

void add_models(ResultFiles& files, const Findings& findings, ViewerScene& scene) {
  constexpr std::size_t most_poses = 10;
  for (std::size_t s = 0; s < std::min(findings.sets.size(), most_poses); ++s) {
    const Structure posed = moved(findings.ligand, findings.sets[s].pose);
    const std::string name = add_model(files, "set_" + std::to_string(s + 1), posed);
    if (s == 0 || findings.sets[s].is_second_site) scene.ligands.push_back(name);
  }
  for (std::size_t p = 0; p < findings.poses.size(); ++p) {
    const Structure posed = moved(findings.ligand, findings.poses[p].pose);
    const std::string name = add_model(files, "pose_" + std::to_string(p + 1), posed);
    if (p > 0) scene.ligands.push_back(name);  // The first is the pose of set 1.
  }
  if (findings.receptor_contacts.empty()) {
    scene.receptor = add_model(files, "view_receptor", findings.receptor);
    return;
  }
  const Motion pose = findings.sets.empty() ? Motion{} : findings.sets[0].pose;
  scene.has_contacts = true;
  scene.receptor = add_model(files, "receptor_contacts",
                             with_contacts(findings.receptor, findings.receptor_contacts));
  scene.ligands.resize(std::max<std::size_t>(scene.ligands.size(), 1));
  scene.ligands[0] =
      add_model(files, "ligand_contacts",
                moved(with_contacts(findings.ligand, findings.ligand_contacts), pose));
}

/// The interaction space is contoured round the best complexes, and their occupancy at half its
/// peak.
void add_contours(const InteractionResult& result, ViewerScene& scene) {
  const Findings& findings = *result.findings;
  const int best = static_cast<int>(result.most_met());
  if (best > 0) scene.maps.push_back({"accessible_interaction_space.mrc", best - 0.5, "green"});
  if (findings.occupancy.empty() || best < findings.cutoff) return;
  const Grid<float>& map = findings.occupancy[best - findings.cutoff];
  scene.maps.push_back({occupancy_file_name(best), std::ranges::max(map.values) / 2, "cyan"});
}

/// With the ligand in the first set's pose.
void add_links(const InteractionResult& result, ViewerScene& scene) {
  const Findings& findings = *result.findings;
  for (std::size_t i = 0; i < findings.restraints.size() && !findings.sets.empty(); ++i) {
    const Motion& pose = findings.sets[0].pose;
    const AtomPair pair = nearest_pair(findings.restraints[i], pose);
    scene.links.push_back({restraint_number(findings.restraints, i), result.verdicts[i],
                           pair.receptor, pose(pair.ligand)});
  }
}

void add_haddock_input(ResultFiles& files, const InteractionResult& result) {
  const HaddockInput input(*result.findings);
  add_model(files, "haddock_receptor", input.receptor());
  add_model(files, "haddock_ligand", input.ligand());
  for (const auto& [name, text] : {std::pair("haddock_links.tbl", input.links()),
                                   std::pair("haddock_interface.tbl", input.interface())}) {
    if (!text.empty()) files.add_text(name, text);
  }
}

/// What follows from the verdicts. The scene holds any maps.
void add_answer(ResultFiles& files, const InteractionResult& result, ViewerScene scene,
                const std::string& delimiter) {
  const Findings& findings = result.findings.value();
  add_set_files(files, result, delimiter);
  if (!findings.receptor_contacts.empty()) {
    files.add_text("interface.out", table_text(interface_table(findings), delimiter));
    add_haddock_input(files, result);
  }
  add_models(files, findings, scene);
  add_links(result, scene);
  files.add_text("view.cxc", chimerax_script(scene));
  files.add_text("view.pml", pymol_script(scene));
}

void add_analysis_files(ResultFiles& files, const InteractionResult& result,
                        const std::string& delimiter) {
  const Findings& findings = *result.findings;
  files.add_text("exact_sets.out", exact_sets_text(findings));
  add_occupancy_files(files, findings, result.lattice);
  if (findings.complexes) files.add_text("complexes.out", complexes_text(*findings.complexes));
  add_interaction_files(files, findings);
  ViewerScene scene;
  add_contours(result, scene);
  add_answer(files, result, std::move(scene), delimiter);
}

}  // namespace

void add_answer_files(ResultFiles& files, const InteractionResult& result,
                      const std::string& delimiter) {
  add_answer(files, result, {}, delimiter);
}

}  // namespace detail

void add_results(ResultFiles& files, const InteractionResult& result,
                 const std::string& delimiter) {
  const auto add_table = [&](const std::string& name, const detail::Table& table) {
    files.add_text(name, detail::table_text(table, delimiter));
  };
  add_table("accessible_complexes.out", detail::complexes_table(result));
  add_table("violations.out", detail::violations_table(result));
  add_table("z-score.out", detail::z_score_table(result));
  write_mrc(files.stage() / "accessible_interaction_space.mrc", result.space, result.lattice);
  if (result.findings) detail::add_analysis_files(files, result, delimiter);
}

void write_results(const std::filesystem::path& directory, const InteractionResult& result,
                   const std::string& delimiter) {
  write_together(directory, "disvis",
                 [&](ResultFiles& files) { add_results(files, result, delimiter); });
}

}  // namespace sixdock
