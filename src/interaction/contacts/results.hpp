// Contacts: from their tally to each residue's mean, the interface, and their files.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "formats/text.hpp"
#include "interaction/output/tables.hpp"
#include "sixdock/detail/residues.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/interaction/findings.hpp"
#include "sixdock/result_files.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::detail {

/// For one molecule: `sums[j * stride + s]` is the tally of its residue s at level cutoff + j, and
/// `weights[j]` the total weight of the complexes of that level or above.
inline std::vector<ResidueContacts> mean_contacts(std::span<const std::size_t> atoms,
                                                  const WeightSum* sums, std::size_t stride,
                                                  std::span<const WeightSum> weights) {
  std::vector<ResidueContacts> all;
  for (std::size_t s = 0; s < atoms.size(); ++s) {
    ResidueContacts residue{atoms[s], std::vector<double>(weights.size())};
    WeightSum sum = 0;
    for (std::size_t j = weights.size(); j-- > 0;) {
      if (weights[j] == 0) continue;
      sum += sums[j * stride + s];
      residue.mean[j] = static_cast<double>(sum) / static_cast<double>(weights[j]);
    }
    all.push_back(std::move(residue));
  }
  return all;
}

/// Fills in `at_best`, as the mean over these poses.
inline void count_contacts_in(std::span<const Motion> poses, Findings& findings) {
  const double share = 1 / static_cast<double>(poses.size());
  for (const Motion& pose : poses) {
    allow_interruption();
    for (ResidueContacts& moving : findings.ligand_contacts) {
      const Vec3 place = pose(findings.ligand.atoms[moving.atom].position);
      for (ResidueContacts& fixed : findings.receptor_contacts) {
        const Vec3 gap = findings.receptor.atoms[fixed.atom].position - place;
        if (dot(gap, gap) > contact_distance * contact_distance) continue;
        fixed.at_best += share;
        moving.at_best += share;
      }
    }
  }
}

inline void report_interface(const Structure& molecule,
                             const std::vector<ResidueContacts>& contacts, const std::string& role,
                             const Log& log) {
  std::string names;
  std::string chain;
  for (const ResidueContacts& residue : contacts) {
    if (!residue.in_interface()) continue;
    const Atom& atom = molecule.atoms[residue.atom];
    if (chain_name(atom) != chain) names += (chain.empty() ? " " : "; ") + chain_name(atom);
    chain = chain_name(atom);
    names += " " + residue_number_text(atom);
  }
  inform(log, "Likely interface of the " + role + ":" + (names.empty() ? " none" : names));
}

/// `best` is the most restraints that a complex of the grid meets.
inline void report_contacts(const Findings& findings, int best, const Log& log) {
  const bool has_contacts = !findings.receptor_contacts.empty();
  if (best > 0 && best < findings.cutoff && (has_contacts || !findings.occupancy.empty())) {
    const std::string files = has_contacts ? "*_interactions.txt" : "occupancy_*.mrc";
    warn(log, "no complex on the grid meets " + std::to_string(findings.cutoff) +
                  " restraints, so " + files +
                  (has_contacts && !findings.occupancy.empty() ? " and occupancy_*.mrc" : "") +
                  " hold only zeros; for these, use " + option("min_restraints", "-ic") + " " +
                  std::to_string(best));
  }
  if (!has_contacts || findings.sets.empty()) return;
  inform(log, "The likely interface is the residues with over " +
                  short_text(ResidueContacts::interface_threshold) +
                  " contacts, on average over the likely poses");
  report_interface(findings.receptor, findings.receptor_contacts, "receptor", log);
  report_interface(findings.ligand, findings.ligand_contacts, "ligand", log);
}

/// A name from the user's file, as one cell that no spreadsheet takes for a formula.
inline std::string safe_cell(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return !is_letter(c) && !is_digit(c); }, '_');
  return name.empty() ? "_" : name;
}

inline std::string interactions_text(const Structure& molecule,
                                     const std::vector<ResidueContacts>& all, int cutoff) {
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

inline Table interface_table(const Findings& findings) {
  std::vector<Row> rows;
  const auto add = [&](const char* role, const Structure& molecule, const auto& contacts) {
    for (const ResidueContacts& residue : contacts) {
      if (!residue.in_interface()) continue;
      const Atom& atom = molecule.atoms[residue.atom];
      rows.push_back({role, safe_cell(chain_name(atom)), residue_number_text(atom),
                      safe_cell(atom.residue_name), fixed_text(residue.at_best, 3)});
    }
  };
  add("receptor", findings.receptor, findings.receptor_contacts);
  add("ligand", findings.ligand, findings.ligand_contacts);
  return auto_width_table({"molecule", "chain", "residue", "name", "contacts"}, std::move(rows));
}

/// With each residue's mean contacts as the B-factor of its atoms.
inline Structure with_contacts(Structure molecule, const std::vector<ResidueContacts>& contacts) {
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

inline void add_interaction_files(ResultFiles& files, const Findings& findings) {
  if (findings.receptor_contacts.empty()) return;
  files.add_text("receptor_interactions.txt",
                 interactions_text(findings.receptor, findings.receptor_contacts, findings.cutoff));
  files.add_text("ligand_interactions.txt",
                 interactions_text(findings.ligand, findings.ligand_contacts, findings.cutoff));
}

}  // namespace sixdock::detail
