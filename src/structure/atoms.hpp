// Kinds of atoms, the atom that stands for a residue, and the atom at a given position.
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "sixdock/detail/residues.hpp"

namespace sixdock::detail {

using AtomList = std::vector<const Atom*>;

inline bool is_hydrogen(const Atom& atom) {
  return atom.atomic_number == 1;
}

inline AtomList heavy_atoms(std::span<const Atom> atoms) {
  AtomList heavy;
  for (const Atom& atom : atoms) {
    if (!is_hydrogen(atom)) heavy.push_back(&atom);
  }
  return heavy;
}

inline std::vector<Vec3> positions_of(const AtomList& atoms) {
  std::vector<Vec3> positions;
  positions.reserve(atoms.size());
  for (const Atom* atom : atoms) positions.push_back(atom->position);
  return positions;
}

/// Of a protein or a nucleic acid.
inline bool is_in_backbone(const Atom& atom) {
  const std::string& name = atom.name;
  return name == "N" || name == "CA" || name == "C" || name == "O" || name == "P" ||
         name.ends_with('\'');
}

inline bool is_alpha_carbon(const Atom& atom) {
  return atom.name == "CA" && atom.atomic_number == 6;
}

/// Whether the atoms that stand for two residues are near enough for those to be bonded.
inline bool are_consecutive(const Atom& last, const Atom& next) {
  return length(next.position - last.position) < (next.name == "CA" ? 5 : 9);  // Å
}

/// The CA or O3' atom that stands for the residue, if it has one.
inline const Atom* backbone_atom_of(const Residue& residue) {
  for (const Atom& atom : residue) {
    if (is_alpha_carbon(atom) || atom.name == "O3'" || atom.name == "O3*") return &atom;
  }
  return nullptr;
}

/// Finds the atoms behind a restraint, which holds only their positions. The structure must
/// outlive it.
class AtomsByPosition {
 public:
  explicit AtomsByPosition(const Structure& structure) {
    for (const Atom& atom : structure.atoms) atoms_.emplace(key(atom.position), &atom);
  }

  /// Null if no atom is just there.
  const Atom* at(const Vec3& position) const {
    const auto found = atoms_.find(key(position));
    return found == atoms_.end() ? nullptr : found->second;
  }

 private:
  using Key = std::tuple<double, double, double>;
  static Key key(const Vec3& p) { return {p.x, p.y, p.z}; }

  std::map<Key, const Atom*> atoms_;
};

}  // namespace sixdock::detail
