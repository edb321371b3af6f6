#include "interaction/docking/atom_weights.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string_view>

#include "structure/atoms.hpp"
#include "structure/neighbours.hpp"
#include "structure/residue_kinds.hpp"

namespace sixdock::docking {
namespace {

bool is_one_of(std::string_view words, const std::string& word) {
  return words.find(" " + word + " ") != std::string_view::npos;
}

bool is_among(std::string_view atoms, const Atom& atom) {
  return is_one_of(atoms, atom.residue_name + ":" + atom.name);
}

bool is_in_main_chain(const Atom& atom) {
  return detail::is_in_backbone(atom) || atom.name == "OXT";
}

/// At pH 7. Counter-ions cancel three quarters of a phosphate's (Manning, 1978).
float charge_of(const Atom& atom) {
  if (is_among(" LYS:NZ ", atom)) return 1;
  if (is_among(" ARG:NH1 ARG:NH2 ", atom)) return 0.5;
  if (is_among(" ASP:OD1 ASP:OD2 GLU:OE1 GLU:OE2 ", atom)) return -0.5;
  return atom.name == "P" ? -0.25 : 0;
}

/// Interfaces are rich in aromatic and aliphatic residues, and poor in lysines and acids, but not
/// in arginines (Lo Conte, Chothia and Janin, 1999).
float hydrophobicity_of(const Atom& atom) {
  if (is_in_main_chain(atom)) return 0;
  if (is_among(" LYS:CD LYS:CE LYS:NZ ASP:CG ASP:OD1 ASP:OD2 GLU:CD GLU:OE1 GLU:OE2 ", atom)) {
    return -0.5;
  }
  const bool is_greasy =
      is_one_of(" ALA CYS HIS ILE LEU MET MSE PHE PRO TRP TYR VAL ", atom.residue_name);
  return is_greasy && !is_among(" TYR:OH HIS:CB ", atom) ? 1 : 0;
}

constexpr double crowd_radius = 8;  // Å

/// Past its CB, a side chain takes another rotamer on binding unless its neighbours hold it. A
/// buried atom has 100 atoms within `crowd_radius`, and the tip of an exposed lysine 35.
float firmness_of(const Atom& atom, std::size_t crowd) {
  const bool can_turn = detail::amino_acid_letter(atom.residue_name) != 'X' &&
                        !is_in_main_chain(atom) && atom.name != "CB";
  return can_turn ? std::clamp(0.4F + 0.015F * (static_cast<float>(crowd) - 35), 0.4F, 1.0F) : 1;
}

/// By Shrake and Rupley's method, with one radius for all atoms.
float exposure_of(std::vector<Vec3> neighbours) {
  constexpr double radius = 3.2;  // Å, of an atom and a water together.
  constexpr int dots = 48;
  static const std::array<Vec3, dots> spiral = [] {
    std::array<Vec3, dots> all;
    for (int i = 0; i < dots; ++i) {
      const double z = 1 - (2 * i + 1.0) / dots;
      const double angle = i * std::numbers::pi * (3 - std::sqrt(5.0));
      const double r = std::sqrt(1 - z * z);
      all[i] = Vec3{r * std::cos(angle), r * std::sin(angle), z} * radius;
    }
    return all;
  }();
  std::ranges::sort(neighbours, {}, [](const Vec3& one) { return dot(one, one); });
  const auto bare = std::ranges::count_if(spiral, [&](const Vec3& point) {
    return std::ranges::none_of(neighbours, [&](const Vec3& one) {
      return dot(point - one, point - one) < radius * radius;
    });
  });
  return static_cast<float>(bare) / dots;
}

}  // namespace

std::vector<AtomWeights> atom_weights(const Structure& molecule) {
  std::vector<Vec3> positions;
  positions.reserve(molecule.atoms.size());
  for (const Atom& atom : molecule.atoms) positions.push_back(atom.position);
  const detail::NeighbourSearch search(std::move(positions), crowd_radius);
  std::vector<AtomWeights> all;
  std::vector<Vec3> neighbours;
  for (const Atom& atom : molecule.atoms) {
    detail::allow_interruption();
    neighbours.clear();
    search.for_each_near(atom.position, [&](std::size_t i, const Vec3& offset) {
      if (i != all.size()) neighbours.push_back(-offset);
    });
    const bool is_polar = atom.name == "N" || atom.name == "O";
    all.push_back({firmness_of(atom, neighbours.size() + 1), charge_of(atom),
                   hydrophobicity_of(atom), is_polar ? exposure_of(neighbours) : 0});
  }
  return all;
}

}  // namespace sixdock::docking
