// Finding the atoms that a user names, and saying what is there when one is not.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sixdock/detail/residue_number.hpp"
#include "sixdock/restraints.hpp"

namespace sixdock::detail {

/// The chain's id; where that is blank the segment's, and failing that "_".
std::string chain_name(const Atom& atom);
/// Each once, in the structure's order.
std::vector<std::string> chain_names(const Structure& structure);
/// Such as "A LYS 27 CA".
std::string atom_label(const Atom& atom);

/// The atom must be one of the structure's own, and `model` is that structure's index.
RestraintEnd end_at(const Atom& atom, const Structure& structure, std::size_t model);

/// Whatever their bounds.
bool joins_same_atoms(const Restraint& a, const Restraint& b);

/// Such as "27" or "52A".
inline std::string residue_text(const ResidueNumber& residue) {
  const std::string number = std::to_string(residue.number);
  return residue.insertion_code == ' ' ? number : number + residue.insertion_code;
}

/// Takes "27", "-3", "52A", and a spreadsheet's "27.0" or "27,0".
std::optional<ResidueNumber> parse_residue_number(std::string_view text);

struct AtomAddress {
  std::string chain;  ///< A chain's name, or else a segment's.
  ResidueNumber residue;
  std::string name;  ///< In any letter case.
};

/// The structure must outlive it.
class AtomIndex {
 public:
  explicit AtomIndex(const Structure& structure);

  bool has_chain(const std::string& name) const { return chain(name) != nullptr; }
  /// Whether both have this chain, and some residue number in it.
  bool overlaps(const AtomIndex& other, const std::string& name) const;
  /// Null unless exactly one atom answers to the address.
  const Atom* find(const AtomAddress& address) const;
  /// Why find() fails, such as "A 27 is GLY: no CB; use CA".
  std::string explain(const AtomAddress& address) const;

 private:
  using Atoms = std::vector<const Atom*>;
  using Chain = std::map<int, Atoms>;

  const Chain* chain(const std::string& name) const;
  Atoms residue(const AtomAddress& address) const;
  Atoms matches(const AtomAddress& address) const;

  std::string source_;
  const std::vector<Atom>& dropped_;
  std::vector<std::string> chain_names_;
  std::map<std::string, Chain> chains_;
  std::map<std::string, Chain> segments_;
};

}  // namespace sixdock::detail
