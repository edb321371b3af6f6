// The result files of the analyses.
#include <algorithm>
#include <cmath>

#include "findings/fitted_table.hpp"
#include "findings/haddock.hpp"
#include "findings/models.hpp"
#include "findings/verdicts.hpp"
#include "findings/viewers.hpp"
#include "formats/atom_index.hpp"
#include "formats/text.hpp"
#include "sixdock/interaction/result.hpp"
#include "sixdock/map.hpp"

namespace sixdock::detail {
namespace {

/// A name from the user's file, as one cell that no spreadsheet takes for a formula.
std::string cell(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return !is_letter(c) && !is_digit(c); }, '_');
  return name.empty() ? "_" : name;
}

Table sets_table(const Findings& findings) {
  std::vector<Row> rows;
  for (const CompatibleSet& set : findings.sets) {
    rows.push_back({std::to_string(rows.size() + 1), std::to_string(set.members.size()),
                    fixed_text(set.count, 1), fixed_text(set.spread, 1),
                    numbers_text(set.members, "+")});
  }
  return fitted_table({"set", "size", "complexes", "spread", "restraints"}, std::move(rows));
}

/// The best complexes are those of the first set.
Table verdicts_table(const Findings& findings) {
  std::vector<Row> rows;
  for (int i = 0; i < std::ssize(findings.verdicts) && !findings.sets.empty(); ++i) {
    const auto own = std::ranges::find_if(findings.sets, [&](auto& set) { return holds(set, i); });
    const bool ever = own != findings.sets.end();
    rows.push_back({std::to_string(i + 1), verdict_name(findings.verdicts[i]),
                    fixed_text(findings.sets[0].least_miss[i], 2),
                    fixed_text(findings.sets[0].median_miss[i], 2),
                    std::to_string(ever ? own - findings.sets.begin() + 1 : 0),
                    std::to_string(ever ? own->members.size() : 0)});
  }
  return fitted_table(
      {"restraint", "verdict", "least_miss", "median_miss", "first_set", "its_size"},
      std::move(rows));
}

std::string exact_sets_text(const Findings& findings) {
  std::string text = "# restraints: " + std::to_string(findings.restraints.size()) +
                     "\n# complete from size: " + std::to_string(findings.complete_from) +
                     "\n# sets: " + std::to_string(findings.exact_sets.size()) +
                     "\n# size complexes restraints\n";
  for (const ExactSet& set : findings.exact_sets) {
    const double count = static_cast<double>(set.weight) / RotationSet::weight_unit;
    text += delimited_line(
        {std::to_string(set.members.size()), fixed_text(count, 6), numbers_text(set.members, "+")},
        " ");
  }
  return text;
}

std::string interactions_text(const Structure& molecule, const std::vector<ResidueContacts>& all,
                              int cutoff) {
  Row heading{"#resi"};
  std::vector<int> widths{-5};
  for (int j = 0; j < std::ssize(all.front().mean); ++j) {
    heading.push_back(std::to_string(cutoff + j));
    widths.push_back(6);
  }
  std::string text = aligned_line(heading, widths);
  for (const ResidueContacts& residue : all) {
    Row row{residue_number_text(molecule.atoms[residue.atom])};
    for (const double mean : residue.mean) row.push_back(fixed_text(mean, 3));
    text += aligned_line(row, widths);
  }
  return text;
}

Table interface_table(const Findings& findings) {
  std::vector<Row> rows;
  const auto add = [&](const char* role, const Structure& molecule, const auto& contacts) {
    for (const ResidueContacts& residue : contacts) {
      if (!residue.in_interface()) continue;
      const Atom& atom = molecule.atoms[residue.atom];
      rows.push_back({role, cell(chain_name(atom)), residue_number_text(atom),
                      cell(atom.residue_name), fixed_text(residue.at_best, 3)});
    }
  };
  add("receptor", findings.receptor, findings.receptor_contacts);
  add("ligand", findings.ligand, findings.ligand_contacts);
  return fitted_table({"molecule", "chain", "residue", "name", "contacts"}, std::move(rows));
}

std::string complexes_text(const ComplexList& list) {
  std::string text = list.header;
  for (const ListedComplex& complex : list.complexes) {
    Row row{std::to_string(complex.model), std::to_string(complex.rotation),
            std::to_string(complex.restraints)};
    for (int a = 0; a < 3; ++a) row.push_back(fixed_text(complex.position[a], 3));
    for (int i = 0; i < 9; ++i) row.push_back(fixed_text(complex.matrix[i / 3][i % 3], 6));
    text += delimited_line(row, " ");
  }
  return text;
}

Structure with_contacts(Structure molecule, const std::vector<ResidueContacts>& contacts) {
  std::vector<float> values(molecule.atoms.size());
  for (const ResidueContacts& r : contacts) values[r.atom] = static_cast<float>(r.at_best);
  auto value = values.begin();
  for (const Residue& residue : residues(molecule)) {
    value =
        std::fill_n(value, residue.size(), *std::max_element(value, value + std::ssize(residue)));
  }
  for (std::size_t i = 0; i < values.size(); ++i) molecule.atoms[i].b_factor = values[i];
  return molecule;
}

void add_models(StagedFiles& files, const Findings& findings, Scene& scene) {
  constexpr std::size_t most_poses = 10;
  for (std::size_t s = 0; s < std::min(findings.sets.size(), most_poses); ++s) {
    const Structure posed = moved(findings.ligand, findings.sets[s].pose);
    const std::string name = add_model(files, "set_" + std::to_string(s + 1), posed);
    if (is_rival(findings.sets[s], findings.sets[0])) scene.ligands.push_back(name);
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

/// The space is contoured round the best complexes, and their occupancy at half its peak.
void add_maps(StagedFiles& files, const InteractionResult& result, Scene& scene) {
  const Findings& findings = *result.findings;
  const int best = static_cast<int>(result.most_met());
  if (best > 0) scene.maps.push_back({"accessible_interaction_space.mrc", best - 0.5, "green"});
  for (int j = 0; j < std::ssize(findings.occupancy); ++j) {
    const Grid<float>& map = findings.occupancy[j];
    const std::string name = "occupancy_" + std::to_string(findings.cutoff + j) + ".mrc";
    write_mrc(files.add(name), map, result.lattice);
    if (findings.cutoff + j != best) continue;
    scene.maps.push_back({name, std::ranges::max(map.values) / 2, "cyan"});
  }
}

/// Each is drawn to the first set's pose, along its shortest pair.
void add_links(const Findings& findings, Scene& scene) {
  for (std::size_t i = 0; i < findings.restraints.size() && !findings.sets.empty(); ++i) {
    const Motion& pose = findings.sets[0].pose;
    const AtomPair pair =
        std::ranges::min(findings.restraints[i].pairs, {},
                         [&](const AtomPair& p) { return length(pose(p.ligand) - p.receptor); });
    scene.links.push_back({i + 1, findings.verdicts[i], pair.receptor, pose(pair.ligand)});
  }
}

void add_haddock_input(StagedFiles& files, const Findings& findings) {
  const HaddockInput input(findings);
  add_model(files, "haddock_receptor", input.receptor());
  add_model(files, "haddock_ligand", input.ligand());
  for (const auto& [name, text] : {std::pair("haddock_links.tbl", input.links()),
                                   std::pair("haddock_interface.tbl", input.interface())}) {
    if (!text.empty()) files.add_text(name, text);
  }
}

}  // namespace

void add_findings(StagedFiles& files, const InteractionResult& result,
                  const std::string& delimiter) {
  const Findings& findings = *result.findings;
  files.add_text("compatible_sets.out", table_text(sets_table(findings), delimiter));
  files.add_text("verdicts.out", table_text(verdicts_table(findings), delimiter));
  files.add_text("exact_sets.out", exact_sets_text(findings));
  if (findings.complexes) files.add_text("complexes.out", complexes_text(*findings.complexes));
  if (!findings.receptor_contacts.empty()) {
    files.add_text(
        "receptor_interactions.txt",
        interactions_text(findings.receptor, findings.receptor_contacts, findings.cutoff));
    files.add_text("ligand_interactions.txt",
                   interactions_text(findings.ligand, findings.ligand_contacts, findings.cutoff));
    files.add_text("interface.out", table_text(interface_table(findings), delimiter));
    add_haddock_input(files, findings);
  }
  Scene scene;
  add_models(files, findings, scene);
  add_maps(files, result, scene);
  add_links(findings, scene);
  files.add_text("view.cxc", chimerax_script(scene));
  files.add_text("view.pml", pymol_script(scene));
}

}  // namespace sixdock::detail
