// Matching the atoms of two copies of one molecule.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "structure/atom_index.hpp"
#include "structure/atoms.hpp"

namespace sixdock::detail {

/// The copies may lie anywhere, name their chains differently, and lack different atoms. Chains
/// are matched in their order. The structure must outlive it.
class Monomer {
 public:
  explicit Monomer(const Structure& structure) : positions_(structure) {
    for (const Residue& residue : residues(structure)) {
      if (backbone_atom_of(residue) == nullptr) continue;
      chains_.try_emplace(chain_name(residue.front()), chains_.size());
      residues_.emplace(place_of(residue.front()), residue);
    }
  }

  /// The atom of this copy that matches the one at `position` in the other copy, or null.
  const Atom* matching_atom(const Monomer& other, const Vec3& position) const {
    const Atom* const atom = other.positions_.at(position);
    if (atom == nullptr || !other.chains_.contains(chain_name(*atom))) return nullptr;
    const auto residue = residues_.find(other.place_of(*atom));
    if (residue == residues_.end()) return nullptr;
    const auto twin = std::ranges::find(residue->second, atom->name, &Atom::name);
    return twin == residue->second.end() ? nullptr : &*twin;
  }

  /// Whether most residues are the same in both. Some may differ, as in a mutant.
  bool is_like(const Monomer& other) const {
    const auto alike = std::ranges::count_if(residues_, [&](const auto& entry) {
      const auto match = other.residues_.find(entry.first);
      return match != other.residues_.end() &&
             match->second.front().residue_name == entry.second.front().residue_name;
    });
    return 2 * alike > std::max(std::ssize(residues_), std::ssize(other.residues_));
  }

 private:
  using Place = std::tuple<std::size_t, int, char>;

  Place place_of(const Atom& atom) const {
    return {chains_.at(chain_name(atom)), atom.residue_number, atom.insertion_code};
  }

  AtomsByPosition positions_;
  std::map<std::string, std::size_t> chains_;
  std::map<Place, Residue> residues_;
};

}  // namespace sixdock::detail
