#include "structure/accessibility.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <string>
#include <string_view>

#include "formats/text.hpp"
#include "sixdock/interruption.hpp"

namespace sixdock::detail {
namespace {

constexpr int dots_per_atom = 400;
constexpr double water_radius = 1.4;   // Å
constexpr double widest_sphere = 3.5;  // Å: the radius of an atom and a water together.

/// In Å, with its hydrogens: the ProtOr set (Tsai, Taylor, Chothia and Gerstein, 1999).
double united_radius(const Atom& atom) {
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
double reference_area(const std::string& residue) {
  static const std::map<std::string, double> areas{
      {"ALA", 108.76}, {"ARG", 238.17}, {"ASN", 145.01}, {"ASP", 142.76}, {"CYS", 132.20},
      {"GLN", 178.83}, {"GLU", 174.18}, {"GLY", 81.09},  {"HIS", 182.97}, {"ILE", 175.73},
      {"LEU", 179.56}, {"LYS", 204.98}, {"MET", 193.10}, {"PHE", 199.88}, {"PRO", 137.21},
      {"SER", 118.34}, {"THR", 140.60}, {"TRP", 249.19}, {"TYR", 214.19}, {"VAL", 151.97}};
  const auto found = areas.find(residue);
  return found == areas.end() ? 0 : found->second;
}

bool is_in_a_chain(const Residue& residue) {
  const auto links = [](const Atom& a) { return !a.hetero || a.name == "N" || a.name == "P"; };
  return backbone_atom_of(residue) != nullptr && std::ranges::any_of(residue, links);
}

}  // namespace

SolventAccessibility::SolventAccessibility(const Structure& structure) {
  std::vector<Vec3> centres;
  for (const Residue& residue : residues(structure)) {
    allow_interruption();
    if (!is_in_a_chain(residue)) continue;
    first_sphere_.push_back(spheres_.size());
    for (const Atom* atom : heavy_atoms(residue)) {
      const double radius = std::min(united_radius(*atom) + water_radius, widest_sphere);
      spheres_.push_back({atom->position, radius, backbone_atoms_.size()});
      centres.push_back(atom->position);
    }
    backbone_atoms_.push_back(backbone_atom_of(residue));
  }
  first_sphere_.push_back(spheres_.size());
  search_ = {std::move(centres), 2 * widest_sphere};
  for (int i = 0; i < dots_per_atom; ++i) {  // A golden spiral spreads them evenly.
    const double z = 1 - (2 * i + 1.0) / dots_per_atom;
    const double angle = i * std::numbers::pi * (3 - std::sqrt(5.0));
    const double r = std::sqrt(1 - z * z);
    dots_.push_back({r * std::cos(angle), r * std::sin(angle), z});
  }
}

double SolventAccessibility::relative_accessibility(std::size_t residue) const {
  double reference = reference_area(backbone_atoms_[residue]->residue_name);
  if (reference == 0) reference = area(residue, 1);
  return reference > 0 ? area(residue, backbone_atoms_.size()) / reference : 0;
}

double SolventAccessibility::area(std::size_t residue, std::size_t reach) const {
  double sum = 0;
  for (std::size_t i = first_sphere_[residue]; i < first_sphere_[residue + 1]; ++i) {
    const Sphere& sphere = spheres_[i];
    std::vector<Sphere> touching;
    search_.for_each_near(sphere.centre, [&](std::size_t j, const Vec3& offset) {
      const Sphere& other = spheres_[j];
      const auto [first, last] = std::minmax(residue, other.residue);
      if (j != i && last - first <= reach && length(offset) < sphere.radius + other.radius) {
        touching.push_back(other);
      }
    });
    sum += bare_area(sphere, std::move(touching));
  }
  return sum;
}

double SolventAccessibility::bare_area(const Sphere& sphere, std::vector<Sphere> near) const {
  int bare = 0;
  for (const Vec3& direction : dots_) {
    const Vec3 point = sphere.centre + direction * sphere.radius;
    const auto cover = std::ranges::find_if(near, [&](const Sphere& other) {
      return dot(point - other.centre, point - other.centre) < other.radius * other.radius;
    });
    if (cover == near.end()) {
      ++bare;
    } else {
      // It may bury the next dot too, so it is tried earlier.
      std::iter_swap(cover, near.begin() + (cover - near.begin()) / 2);
    }
  }
  return 4 * std::numbers::pi * sphere.radius * sphere.radius * bare / dots_per_atom;
}

}  // namespace sixdock::detail
