#include "structure/residue_kinds.hpp"

#include <algorithm>
#include <gemmi/resinfo.hpp>
#include <initializer_list>
#include <map>
#include <string_view>

#include "formats/text.hpp"
#include "structure/atoms.hpp"

namespace sixdock::detail {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view name, Names names) {
  return std::ranges::find(names, name) != names.end();
}

bool starts_with_any(std::string_view name, Names starts) {
  return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); });
}

bool has_atom(Residue residue, Names names) {
  return std::ranges::any_of(residue,
                             [&](const Atom& atom) { return is_one_of(atom.name, names); });
}

bool has_name_of_water(const Atom& atom) {
  return is_one_of(atom.residue_name, {"HOH", "DOD", "H2O", "WAT", "SOL", "SPC", "SPCE", "OPC"}) ||
         starts_with_any(atom.residue_name, {"TIP", "SWM", "T3P", "T4P", "T4E", "T5P"});
}

/// No atom of an amino acid, a nucleotide or a water is named so.
bool has_name_of_virtual_site(const Atom& atom) {
  const std::string_view name = atom.name;
  const bool is_massless = starts_with_any(name, {"M", "V", "NV", "OM"});
  const bool is_nmr_pseudoatom = name.starts_with('Q');
  const bool is_drude_particle = starts_with_any(name, {"DC", "DN", "DS", "DP"}) ||
                                 (name.starts_with("DO") && !name.ends_with('\''));
  return is_massless || is_nmr_pseudoatom || is_drude_particle;
}

}  // namespace

std::vector<Residue> separate_residues(const Structure& structure) {
  // No residue has so many atoms. The bound keeps the work in proportion to the file.
  constexpr std::size_t most_atoms = 1000;
  std::vector<Residue> all;
  for (Residue rest : residues(structure)) {
    const Atom& first = rest.front();
    const bool is_solvent = has_name_of_water(first) || first.name == first.residue_name;
    while (!rest.empty()) {
      std::size_t size = 1;
      while (size < std::min(rest.size(), most_atoms) &&
             !(is_solvent && rest[size].name == first.name)) {
        ++size;
      }
      all.push_back(rest.first(size));
      rest = rest.subspan(size);
    }
  }
  return all;
}

bool is_in_standard_residue(const Atom& atom) {
  return is_one_of(
      atom.residue_name,
      {"ALA", "ARG", "ASN", "ASP", "CYS", "GLN", "GLU", "GLY", "HIS", "ILE", "LEU", "LYS", "MET",
       "PHE", "PRO", "SER", "THR", "TRP", "TYR", "VAL", "A", "C", "G", "U", "DA", "DC", "DG", "DT",
       // As force fields name the states of protonation.
       "ASH", "CYM", "CYX", "GLH", "HID", "HIE", "HIP", "HSD", "HSE", "HSP", "LYN"});
}

char amino_acid_letter(const std::string& residue_name) {
  static const std::map<std::string, char> protonation_states{
      {"ASH", 'D'}, {"CYM", 'C'}, {"CYX", 'C'}, {"GLH", 'E'}, {"HID", 'H'}, {"HIE", 'H'},
      {"HIP", 'H'}, {"HSD", 'H'}, {"HSE", 'H'}, {"HSP", 'H'}, {"LYN", 'K'}};
  if (protonation_states.contains(residue_name)) return protonation_states.at(residue_name);
  const gemmi::ResidueInfo info = gemmi::find_tabulated_residue(residue_name);
  const bool has_letter = info.is_amino_acid() && is_letter(info.one_letter_code);
  return has_letter ? upper({&info.one_letter_code, 1})[0] : 'X';
}

bool is_polymer(Residue residue) {
  return is_in_standard_residue(residue.front()) || std::ranges::any_of(residue, is_alpha_carbon) ||
         has_atom(residue, {"C4'", "C4*"}) || has_backbone_bead(residue);
}

bool is_water(Residue residue) {
  constexpr std::size_t most_sites = 6;  // Ligands have names such as SOL and OPC too.
  if (is_water_bead(residue.front())) return true;
  if (has_name_of_water(residue.front())) return residue.size() <= most_sites;
  const auto count = [&](int element) {
    return std::ranges::count(residue, element, &Atom::atomic_number);
  };
  return count(8) == 1 && count(1) == std::ssize(residue) - 1;
}

bool is_sugar(Residue residue) {
  return has_atom(residue, {"C5"}) && has_atom(residue, {"O5", "O6"}) && has_atom(residue, {"O4"});
}

Structure dry_heavy_atoms(const Structure& structure) {
  Structure kept;
  for (const Residue& residue : residues(structure)) {
    if (is_water(residue)) continue;
    std::ranges::remove_copy_if(residue, std::back_inserter(kept.atoms), is_hydrogen);
  }
  return kept.atoms.empty() ? structure : kept;
}

bool has_backbone_bead(Residue residue) {
  return has_atom(residue, {"BB", "BB1", "BAS", "GC"});
}

bool is_side_chain_bead(const Atom& atom) {
  return atom.name.starts_with("SC") && is_in_standard_residue(atom);
}

bool is_water_bead(const Atom& atom) {
  return is_one_of(atom.residue_name, {"W", "WF", "WN", "PW", "SW", "TW", "WT4"});
}

// The membrane planes of OPM and PPM, Rosetta's virtual residues, fpocket's and HOLE's spheres,
// HADDOCK's shape beads, and the markers of PyMOL and ChimeraX. Ligands have some of these names
// too, but also numbered carbons; and a dummy named CA stands for a real residue.
bool is_marker_residue(Residue residue) {
  return is_one_of(upper(residue.front().residue_name),
                   {"DUM", "DUMM", "DU", "XXX", "VRT", "MEM", "EMB", "STP", "SPH", "SHA", "PSD",
                    "MAR"}) &&
         !has_atom(residue, {"C1", "C2", "C3", "CA"});
}

bool is_virtual_site(const Atom& atom) {
  if (starts_with_any(atom.name, {"LP", "EP"}) || is_one_of(atom.name, {"DU", "DUM"})) return true;
  return has_name_of_virtual_site(atom) &&
         (is_in_standard_residue(atom) || has_name_of_water(atom));
}

}  // namespace sixdock::detail
