// Which element an atom is, where files leave that out or get it wrong.
#include <algorithm>
#include <array>
#include <cmath>
#include <gemmi/elem.hpp>
#include <utility>

#include "formats/structure_file.hpp"
#include "formats/text.hpp"
#include "structure/atom_index.hpp"
#include "structure/residue_kinds.hpp"

namespace sixdock {
namespace detail {
namespace {

constexpr int carbon = 6;

gemmi::Element element(int atomic_number) {
  return gemmi::Element(atomic_number >= 0 && atomic_number <= 118 ? atomic_number : 0);
}

/// Programs that guess from names give an amino acid calcium for CA, and mercury for HG.
bool has_impossible_element(const Atom& atom) {
  constexpr std::array possible{1, 6, 7, 8, 15, 16, 34};
  return std::ranges::count(possible, atom.atomic_number) == 0 && is_in_standard_residue(atom) &&
         upper(atom.name).starts_with(element_symbol(atom.atomic_number));
}

/// Returns the first bead, or null.
const Atom* take_beads_as_carbon(Structure& structure) {
  const Atom* first = nullptr;
  for (const Residue& residue : separate_residues(structure)) {
    const bool is_all_beads = has_backbone_bead(residue);
    for (const Atom& atom : residue) {
      if (!is_all_beads && !is_side_chain_bead(atom)) continue;
      structure.atoms[&atom - structure.atoms.data()].atomic_number = carbon;
      if (first == nullptr) first = &atom;
    }
  }
  for (Atom& atom : structure.atoms) {
    if (first != nullptr && is_water_bead(atom)) atom.atomic_number = carbon;
  }
  return first;
}

}  // namespace

int atomic_number_of(std::string_view symbol) {
  if (symbol.size() > 2 || !std::all_of(symbol.begin(), symbol.end(), is_letter)) return 0;
  return gemmi::Element(std::string(symbol)).atomic_number();
}

std::string element_symbol(int atomic_number) {
  return element(atomic_number).uname();
}

int atomic_number_from_name(const Atom& atom, bool two_letters_likely) {
  constexpr std::string_view digits_and_signs = "0123456789+-";
  const std::string name = upper(trim(atom.name, digits_and_signs));
  const bool is_ion =
      name == upper(trim(atom.residue_name, digits_and_signs)) || atom.residue_name == "ION";
  constexpr std::array<std::pair<std::string_view, int>, 6> charmm_ions{
      {{"LIT", 3}, {"SOD", 11}, {"POT", 19}, {"CAL", 20}, {"RUB", 37}, {"CES", 55}}};
  for (const auto& [ion, number] : charmm_ions) {
    if (is_ion && name == ion) return number;
  }
  if (name.empty()) return 0;
  const std::string two = name.substr(0, 2);
  const bool is_rare = name.find_first_of("HDCNOPS") != 0 || two == "CL" || two == "SE";
  if (atom.name.size() < 4 && (two_letters_likely || is_rare || (is_ion && name == two))) {
    if (const int number = atomic_number_of(two)) return number;
  }
  // Old files mark the parts of a cofactor with a letter in front: AC5*, AO1P.
  const bool is_marked = atom.name.size() == 4 && name[0] == 'A';
  return atomic_number_of(name.substr(is_marked ? 1 : 0, 1));
}

void settle_elements(Structure& structure, const Log& log) {
  for (Atom& atom : structure.atoms) {
    if (atom.atomic_number == 0 || has_impossible_element(atom)) {
      atom.atomic_number = atomic_number_from_name(atom, false);
    }
  }
  if (const Atom* bead = take_beads_as_carbon(structure)) {
    warn(log, structure.source + " is coarse-grained: its beads, such as " + atom_label(*bead) +
                  ", all count as carbon");
  }
}

void take_unknown_elements_as_carbon(Structure& structure, const Log& log) {
  std::size_t count = 0;
  std::string example;
  for (Atom& atom : structure.atoms) {
    if (atom.atomic_number != 0) continue;
    if (count++ == 0) example = atom_label(atom);
    atom.atomic_number = carbon;
  }
  if (count == 0) return;
  warn(log, structure.source + ": atoms of no known element count as carbon (" +
                std::to_string(count) + ", such as " + example + ")");
}

}  // namespace detail

double van_der_waals_radius(int atomic_number) {
  constexpr std::array<std::pair<int, double>, 17> bondi{{{1, 1.2},
                                                          {6, 1.7},
                                                          {7, 1.55},
                                                          {8, 1.52},
                                                          {9, 1.47},
                                                          {11, 2.27},
                                                          {12, 1.73},
                                                          {15, 1.8},
                                                          {16, 1.8},
                                                          {17, 1.75},
                                                          {19, 2.75},
                                                          {28, 1.63},
                                                          {29, 1.4},
                                                          {30, 1.39},
                                                          {34, 1.9},
                                                          {35, 1.85},
                                                          {53, 1.98}}};
  for (const auto& [number, radius] : bondi) {
    if (number == atomic_number) return radius;
  }
  // gemmi's are floats, given to two decimals.
  return std::round(detail::element(atomic_number).vdw_r() * 100.0) / 100;
}

}  // namespace sixdock
