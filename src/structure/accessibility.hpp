// Solvent accessibility, by Shrake and Rupley's method: the share of each atom's dots that no
// other atom covers. Radii and reference areas are those that FreeSASA uses by default.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "formats/text.hpp"
#include "sixdock/interruption.hpp"
#include "structure/atoms.hpp"

namespace sixdock::detail {

/// In Å, with its hydrogens: the ProtOr set (Tsai, Taylor, Chothia and Gerstein, 1999).
inline double united_radius(const Atom& atom) {
  const std::string own = " " + atom.residue_name + ":" + atom.name + " ";
  const auto is_in = [&](std::string_view list) {
    return list.find(own) != std::string_view::npos;
  };
  const auto residue_in = [&](std::string_view list) {
    return list.find(" " + atom.residue_name + " ") != std::string_view::npos;
  };
  const bool in_ring = residue_in(" PHE TYR TRP HIS ") && atom.name != "CA" && atom.name != "CB";
  const bool in_base = atom.name.size() == 2 && is_digit(atom.name[1]);
  switch (atom.atomic_number) {
    case 6:
      if (atom.name == "C" || is_in(" ARG:CZ ASN:CG ASP:CG GLN:CD GLU:CD HIS:CG PHE:CG TYR:CG "
                                    "TYR:CZ TRP:CG TRP:CD2 TRP:CE2 ")) {
        return 1.61;
      }
      return in_ring || in_base ? 1.76 : 1.88;
    case 7:
      return 1.64;
    case 8:
      return atom.name == "OXT" || is_in(" SER:OG THR:OG1 TYR:OH ASP:OD2 GLU:OE2 ") ? 1.46 : 1.42;
    case 16:
      return 1.77;
    default:
      return van_der_waals_radius(atom.atomic_number);
  }
}

/// In Å², of X in an extended Ala-X-Ala. 0 for anything but the twenty amino acids.
inline double reference_area(const std::string& residue) {
  static const std::map<std::string, double> areas{
      {"ALA", 108.76}, {"ARG", 238.17}, {"ASN", 145.01}, {"ASP", 142.76}, {"CYS", 132.20},
      {"GLN", 178.83}, {"GLU", 174.18}, {"GLY", 81.09},  {"HIS", 182.97}, {"ILE", 175.73},
      {"LEU", 179.56}, {"LYS", 204.98}, {"MET", 193.10}, {"PHE", 199.88}, {"PRO", 137.21},
      {"SER", 118.34}, {"THR", 140.60}, {"TRP", 249.19}, {"TYR", 214.19}, {"VAL", 151.97}};
  const auto found = areas.find(residue);
  return found == areas.end() ? 0 : found->second;
}

/// The amino acids and nucleotides of a structure, which must outlive it. Hydrogens, waters, ions
/// and bound molecules are left out, so they bury nothing.
class SolventAccessibility {
 public:
  explicit SolventAccessibility(const Structure& structure) {
    for (const Residue& residue : residues(structure)) {
      allow_interruption();
      if (is_polymer(residue)) add(residue);
    }
    first_sphere_.push_back(spheres_.size());
    for (int i = 0; i < dot_count; ++i) {  // A golden spiral spreads them evenly.
      const double z = 1 - (2 * i + 1.0) / dot_count;
      const double angle = i * std::numbers::pi * (3 - std::sqrt(5.0));
      const double r = std::sqrt(1 - z * z);
      dots_.push_back({r * std::cos(angle), r * std::sin(angle), z});
    }
  }

  /// One for each residue.
  const std::vector<const Atom*>& backbone_atoms() const { return backbone_atoms_; }
  std::size_t atom_count() const { return spheres_.size(); }

  /// A residue with no reference area is compared with itself between its two neighbours alone.
  double relative_accessibility(std::size_t residue) const {
    double reference = reference_area(backbone_atoms_[residue]->residue_name);
    if (reference == 0) reference = area(residue, 1);
    return reference > 0 ? area(residue, backbone_atoms_.size()) / reference : 0;
  }

 private:
  static constexpr int dot_count = 400;
  static constexpr double probe = 1.4;      // Å
  static constexpr double cell_side = 7.0;  // No less than a sphere's diameter.

  struct Sphere {
    Vec3 centre;
    double radius;
    std::size_t residue;
  };
  using Cell = std::tuple<double, double, double>;

  static Cell cell_of(const Vec3& p) {
    return {std::floor(p.x / cell_side), std::floor(p.y / cell_side), std::floor(p.z / cell_side)};
  }

  static bool is_polymer(const Residue& residue) {
    const auto links = [](const Atom& a) { return !a.hetero || a.name == "N" || a.name == "P"; };
    return backbone_atom_of(residue) != nullptr && std::ranges::any_of(residue, links);
  }

  void add(const Residue& residue) {
    first_sphere_.push_back(spheres_.size());
    for (const Atom& atom : residue) {
      if (atom.atomic_number == 1) continue;
      const double radius = std::min(united_radius(atom) + probe, cell_side / 2);
      spheres_.push_back({atom.position, radius, backbone_atoms_.size()});
      cells_[cell_of(atom.position)].push_back(spheres_.size() - 1);
    }
    backbone_atoms_.push_back(backbone_atom_of(residue));
  }

  /// With only the residues that are up to `reach` away in the sequence.
  double area(std::size_t residue, std::size_t reach) const {
    double sum = 0;
    for (std::size_t i = first_sphere_[residue]; i < first_sphere_[residue + 1]; ++i) {
      sum += bare_area(spheres_[i], touching(spheres_[i], reach));
    }
    return sum;
  }

  std::vector<Sphere> touching(const Sphere& sphere, std::size_t reach) const {
    std::vector<Sphere> near;
    const auto [x, y, z] = cell_of(sphere.centre);
    for (int i = 0; i < 27; ++i) {
      const Int3 step{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
      const auto cell = cells_.find({x + step.x, y + step.y, z + step.z});
      if (cell == cells_.end()) continue;
      for (const std::size_t index : cell->second) {
        const Sphere& other = spheres_[index];
        const auto [first, last] = std::minmax(sphere.residue, other.residue);
        if (&other != &sphere && last - first <= reach &&
            length(other.centre - sphere.centre) < sphere.radius + other.radius) {
          near.push_back(other);
        }
      }
    }
    return near;
  }

  double bare_area(const Sphere& sphere, std::vector<Sphere> near) const {
    int bare = 0;
    for (const Vec3& direction : dots_) {
      const Vec3 point = sphere.centre + direction * sphere.radius;
      const auto cover = std::ranges::find_if(near, [&](const Sphere& other) {
        return dot(point - other.centre, point - other.centre) < other.radius * other.radius;
      });
      if (cover == near.end()) {
        ++bare;
      } else {
        std::iter_swap(cover,
                       near.begin() + (cover - near.begin()) / 2);  // It may bury the next dot too.
      }
    }
    return 4 * std::numbers::pi * sphere.radius * sphere.radius * bare / dot_count;
  }

  std::vector<const Atom*> backbone_atoms_;
  std::vector<std::size_t> first_sphere_;  ///< Each residue's first; last, the number of all.
  std::vector<Sphere> spheres_;
  std::map<Cell, std::vector<std::size_t>> cells_;
  std::vector<Vec3> dots_;
};

}  // namespace sixdock::detail
