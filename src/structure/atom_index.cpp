#include "structure/atom_index.hpp"

#include <algorithm>
#include <set>

#include "formats/text.hpp"
#include "sixdock/detail/residues.hpp"
#include "sixdock/detail/text.hpp"

namespace sixdock::detail {
namespace {

std::string to_text(const ResidueNumber& residue) {
  return std::to_string(residue.number) + std::string(trim({&residue.insertion_code, 1}));
}

/// Old files write O3* for O3'.
std::string plain_atom_name(std::string_view name) {
  std::string plain = upper(name);
  std::replace(plain.begin(), plain.end(), '*', '\'');
  return plain;
}

template <class Wanted>
void narrow_if_any(std::vector<const Atom*>& atoms, Wanted wanted) {
  if (std::none_of(atoms.begin(), atoms.end(), wanted)) return;
  std::erase_if(atoms, [&](const Atom* atom) { return !wanted(atom); });
}

}  // namespace

std::string chain_name(const Atom& atom) {
  if (!atom.chain.empty()) return atom.chain;
  return atom.segment.empty() ? "_" : atom.segment;
}

std::vector<std::string> chain_names(const Structure& structure) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const Atom& atom : structure.atoms) {
    if (seen.insert(chain_name(atom)).second) names.push_back(chain_name(atom));
  }
  return names;
}

std::string atom_label(const Atom& atom) {
  return chain_name(atom) + " " + atom.residue_name + " " +
         to_text({atom.residue_number, atom.insertion_code}) + " " + atom.name;
}

RestraintEnd end_at(const Atom& atom, const Structure& structure, std::size_t model) {
  return {atom.position, model, static_cast<std::size_t>(&atom - structure.atoms.data())};
}

bool joins_same_atoms(const Restraint& a, const Restraint& b) {
  constexpr std::size_t few = 16;  // Trying every order is slow for more.
  const auto same = [](const AtomPair& p, const AtomPair& q) {
    return p.receptor == q.receptor && p.ligand == q.ligand;
  };
  return a.pairs.size() <= few ? std::ranges::is_permutation(a.pairs, b.pairs, same)
                               : std::ranges::equal(a.pairs, b.pairs, same);
}

std::optional<ResidueNumber> parse_residue_number(std::string_view text) {
  ResidueNumber residue;
  const std::size_t point = text.find_first_of(".,");
  if (point != std::string_view::npos) {
    const std::string_view decimals = text.substr(point + 1);
    // 1.000 may be a thousand.
    if (!trim(decimals, "0").empty() || decimals.size() == 3) return std::nullopt;
    text = text.substr(0, point);
  } else if (!text.empty() && is_letter(text.back())) {
    residue.insertion_code = text.back();
    text.remove_suffix(1);
  }
  const auto number = parse<int>(text);
  if (!number) return std::nullopt;
  residue.number = *number;
  return residue;
}

AtomIndex::AtomIndex(const Structure& structure)
    : source_(structure.source), dropped_(structure.dropped), chain_names_(chain_names(structure)) {
  for (const Atom& atom : structure.atoms) {
    chains_[chain_name(atom)][atom.residue_number].push_back(&atom);
    if (!atom.segment.empty()) segments_[atom.segment][atom.residue_number].push_back(&atom);
  }
}

const AtomIndex::Chain* AtomIndex::chain(const std::string& name) const {
  for (const auto* named : {&chains_, &segments_}) {
    if (const auto found = named->find(name); found != named->end()) return &found->second;
  }
  return nullptr;
}

bool AtomIndex::overlaps(const AtomIndex& other, const std::string& name) const {
  const Chain* const own = chain(name);
  const Chain* const theirs = other.chain(name);
  return own != nullptr && theirs != nullptr && std::ranges::any_of(*own, [&](const auto& entry) {
           return theirs->contains(entry.first);
         });
}

AtomIndex::Atoms AtomIndex::residue(const AtomAddress& address) const {
  const Chain* residues = chain(address.chain);
  if (residues == nullptr || !residues->contains(address.residue.number)) return {};
  Atoms atoms = residues->at(address.residue.number);
  const char code = address.residue.insertion_code;
  std::erase_if(atoms, [&](const Atom* atom) {
    return upper({&atom->insertion_code, 1}) != upper({&code, 1});
  });
  narrow_if_any(atoms, [&](const Atom* atom) { return atom->insertion_code == code; });
  return atoms;
}

AtomIndex::Atoms AtomIndex::matches(const AtomAddress& address) const {
  Atoms atoms = residue(address);
  const std::string name = plain_atom_name(address.name);
  std::erase_if(atoms, [&](const Atom* atom) { return plain_atom_name(atom->name) != name; });
  // An ion or a water may share a residue's number.
  narrow_if_any(atoms, [](const Atom* atom) { return !atom->hetero; });
  return atoms;
}

const Atom* AtomIndex::find(const AtomAddress& address) const {
  const Atoms atoms = matches(address);
  return atoms.size() == 1 ? atoms.front() : nullptr;
}

std::string AtomIndex::explain(const AtomAddress& address) const {
  const std::string in_file = source_.empty() ? "" : "in " + source_ + ", ";
  const std::string chain_text = excerpt(address.chain);
  for (const Atom& atom : dropped_) {
    if (chain_name(atom) == address.chain && residue(address).empty() &&
        upper(residue_number_text(atom)) == upper(to_text(address.residue))) {
      return in_file + chain_text + " " + to_text(address.residue) + " was removed by " +
             option("min_plddt") + " (pLDDT " + fixed_text(atom.b_factor, 0) + ")";
    }
  }
  const Chain* residues = chain(address.chain);
  if (residues == nullptr) {
    return in_file + "there is no chain " + chain_text + ", only " + listed(chain_names_);
  }
  const Atoms atoms = residue(address);
  if (atoms.empty()) {
    std::string hint = "it runs from " + std::to_string(residues->begin()->first) + " to " +
                       std::to_string(residues->rbegin()->first);
    if (const auto near = residues->find(address.residue.number); near != residues->end()) {
      hint = "it has " + to_text({near->first, near->second.front()->insertion_code});
    }
    return in_file + "chain " + chain_text + " has no residue " + to_text(address.residue) + " (" +
           hint + ")";
  }
  const std::string place = in_file + chain_text + " " + to_text(address.residue);
  if (const std::size_t count = matches(address).size(); count > 1) {
    return place + " has " + std::to_string(count) + " atoms named " + excerpt(address.name) +
           "; give each chain its own id";
  }
  std::vector<std::string> names;
  for (const Atom* atom : atoms) names.push_back(atom->name);
  const bool has_alpha = std::find(names.begin(), names.end(), "CA") != names.end();
  return place + " is " + atoms.front()->residue_name + ": no " + excerpt(address.name) +
         (has_alpha ? "; use CA" : "; it has " + listed(names));
}

}  // namespace sixdock::detail
