// A structure's atoms, residue by residue.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sixdock/structure.hpp"

namespace sixdock::detail {

using Residue = std::span<const Atom>;

inline bool in_one_residue(const Atom& a, const Atom& b) {
  return a.residue_number == b.residue_number && a.insertion_code == b.insertion_code &&
         a.chain == b.chain && a.segment == b.segment && a.residue_name == b.residue_name;
}

/// In the structure's order. It must outlive them.
inline std::vector<Residue> residues(const Structure& structure) {
  std::vector<Residue> all;
  for (const Atom& atom : structure.atoms) {
    if (all.empty() || !in_one_residue(all.back().front(), atom)) {
      all.emplace_back(&atom, 1);
    } else {
      all.back() = {all.back().data(), all.back().size() + 1};
    }
  }
  return all;
}

/// The atom that a backbone passes through, if the residue has one.
inline const Atom* trace_atom(const Residue& residue) {
  for (const char* name : {"CA", "C4'", "P"}) {
    for (const Atom& atom : residue) {
      const bool is_ion_or_cofactor = atom.name == "CA" ? atom.atomic_number != 6 : atom.hetero;
      if (atom.name == name && !is_ion_or_cofactor) return &atom;
    }
  }
  return nullptr;
}

/// Such as "27" or "52A".
inline std::string residue_number_text(const Atom& atom) {
  const std::string number = std::to_string(atom.residue_number);
  return atom.insertion_code == ' ' ? number : number + atom.insertion_code;
}

}  // namespace sixdock::detail
