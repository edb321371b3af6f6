// Input for HADDOCK: both molecules as single chains, the kept links, and the interface.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "sixdock/detail/text.hpp"
#include "sixdock/interaction/findings.hpp"
#include "sixdock/interaction/setup.hpp"
#include "structure/atom_index.hpp"
#include "structure/atoms.hpp"

namespace sixdock::detail {

/// One molecule as one chain, in which no two residues share a number and none has an insertion
/// code. Residues are numbered anew, from 1, only if that needs it. Atoms keep their order.
class HaddockMolecule {
 public:
  using Atoms = std::set<std::size_t>;

  HaddockMolecule(const Structure& molecule, const std::string& segid)
      : structure_(molecule), segid_(segid) {
    const std::vector<Residue> all = residues(molecule);
    std::set<int> numbers;
    const bool renumber = !std::ranges::all_of(all, [&](const Residue& r) {
      return r[0].insertion_code == ' ' && numbers.insert(r[0].residue_number).second;
    });
    find_pieces(molecule);
    auto atom = structure_.atoms.begin();
    for (int i = 0; i < std::ssize(all); ++i) {
      const int number = renumber ? i + 1 : all[i][0].residue_number;
      sizes_[number] = all[i].size();
      for (std::size_t a = 0; a < all[i].size(); ++a, ++atom) {
        atom->chain = atom->segment = segid;
        atom->residue_number = number;
        atom->insertion_code = ' ';
      }
    }
  }

  const Structure& structure() const { return structure_; }

  std::string residue(std::size_t atom) const {
    return "(segid " + segid_ + " and resid " +
           std::to_string(structure_.atoms[atom].residue_number) + ")";
  }

  std::string selection(const Atoms& atoms) const {
    std::map<int, std::vector<std::size_t>> by_residue;
    for (const std::size_t i : atoms) by_residue[structure_.atoms[i].residue_number].push_back(i);
    std::vector<std::string> terms;
    for (const auto& [number, own] : by_residue) {
      std::string whole = residue(own.front());
      if (own.size() > 1 && own.size() == sizes_.at(number)) {
        terms.push_back(whole);
        continue;
      }
      whole.pop_back();
      for (const std::size_t i : own) terms.push_back(whole + " and name " + name_of(i) + ")");
    }
    return any_of(terms);
  }

  /// One term a line, because CNS limits the length of a line.
  static std::string any_of(const std::vector<std::string>& terms) {
    if (terms.size() == 1) return terms.front();
    std::string text;
    for (const std::string& term : terms)
      text.append(text.empty() ? "(" : " or") += "\n    " + term;
    return text + "\n  )";
  }

  /// HADDOCK knows a molecule only by its bonds, so its chains, and the stretches between a chain's
  /// gaps, would drift apart in refinement. Each piece is tied to the largest by
  /// six distances that keep their present lengths.
  std::string body_restraints() const {
    if (pieces_.size() < 2) return "";
    std::string text = "! the pieces of molecule " + segid_ + " are held together\n";
    const auto largest =
        std::ranges::max_element(pieces_, {}, [](auto& one) { return one.size(); });
    for (const auto& piece : pieces_) {
      if (&piece == &*largest) continue;
      std::set<std::pair<std::size_t, std::size_t>> ties;
      for (const auto& [a, b] : {std::pair(1, 1), {1, 3}, {3, 3}, {3, 5}, {5, 5}, {5, 1}}) {
        ties.emplace((*largest)[largest->size() * a / 6], piece[piece.size() * b / 6]);
      }
      for (const auto& [a, b] : ties) {
        const double distance = length(structure_.atoms[a].position - structure_.atoms[b].position);
        text += "assign " + selection({a}) + " " + selection({b}) + " " + fixed_text(distance, 3) +
                " 0 0\n";
      }
    }
    return text;
  }

 private:
  void find_pieces(const Structure& molecule) {
    constexpr double longest_peptide_step = 4.2;   // Å, from CA to CA.
    constexpr double longest_nucleotide_step = 8;  // Å, from O3' to O3'.
    const Atom* last = nullptr;
    for (const Residue& residue : residues(molecule)) {
      const Atom* const atom = backbone_atom_of(residue);
      if (atom == nullptr) continue;
      const double step = is_alpha_carbon(*atom) ? longest_peptide_step : longest_nucleotide_step;
      if (last == nullptr || chain_name(*last) != chain_name(*atom) ||
          length(last->position - atom->position) > step) {
        pieces_.emplace_back();
      }
      pieces_.back().push_back(atom - molecule.atoms.data());
      last = atom;
    }
  }

  /// Anything that CNS could take for syntax becomes its wildcard for one character.
  std::string name_of(std::size_t atom) const {
    std::string name = structure_.atoms[atom].name;
    const auto is_syntax = [](char c) {
      return std::string_view(" *\"!#(){}:@$").find(c) != std::string_view::npos;
    };
    std::ranges::replace_if(name, is_syntax, '%');
    return name;
  }

  Structure structure_;
  std::string segid_;
  std::map<int, std::size_t> sizes_;              ///< Of residues, in atoms.
  std::vector<std::vector<std::size_t>> pieces_;  ///< The backbone atoms of each unbroken stretch.
};

/// The findings must outlive it.
class HaddockInput {
 public:
  explicit HaddockInput(const Findings& findings)
      : findings_(findings), receptor_(findings.receptor, "A"), ligand_(findings.ligand, "B") {}

  const Structure& receptor() const { return receptor_.structure(); }
  const Structure& ligand() const { return ligand_.structure(); }

  /// The restraints of the first set, and those that hold each molecule's pieces together.
  std::string links() const {
    const AtomsByPosition in_receptor(receptor());
    const AtomsByPosition in_ligand(ligand());
    std::string text;
    for (const int i : findings_.sets.empty() ? std::vector<int>{} : findings_.sets[0].members) {
      text += "! restraint " + std::to_string(restraint_number(findings_.restraints, i)) + "\n" +
              assignment(findings_.restraints[i], in_receptor, in_ligand);
    }
    return text + receptor_.body_restraints() + ligand_.body_restraints();
  }

  /// HADDOCK's ambiguous interaction restraints: each active residue touches some active or
  /// passive residue of the other molecule. Empty unless both have active residues.
  std::string interface() const {
    const Side a = side(receptor_, findings_.receptor_contacts);
    const Side b = side(ligand_, findings_.ligand_contacts);
    if (a.active.empty() || b.active.empty()) return "";
    std::string text;
    for (const auto& [from, to] : {std::pair(&a, &b), std::pair(&b, &a)}) {
      const std::string partners = HaddockMolecule::any_of(to->active_or_passive);
      for (const std::string& active : from->active) {
        text.append("assign ").append(active).append(" ").append(partners) += " 2.0 2.0 0.0\n";
      }
    }
    return text;
  }

 private:
  using Atoms = HaddockMolecule::Atoms;

  /// Receptor atoms that have the same partners make one pair of selections.
  std::string assignment(const Restraint& restraint, const AtomsByPosition& in_receptor,
                         const AtomsByPosition& in_ligand) const {
    std::map<std::size_t, Atoms> partners;
    for (const AtomPair& pair : restraint.pairs) {
      const Atom* const a = in_receptor.at(pair.receptor);
      const Atom* const b = in_ligand.at(pair.ligand);
      if (a == nullptr || b == nullptr) return "! left out: it does not end on atoms\n";
      partners[a - receptor().atoms.data()].insert(b - ligand().atoms.data());
    }
    std::map<Atoms, Atoms> groups;
    for (const auto& [atom, others] : partners) groups[others].insert(atom);
    const double dminus = restraint.max_distance - std::max(restraint.min_distance, 0.0);
    std::string text;
    for (const auto& [others, atoms] : groups) {
      const std::string pair = receptor_.selection(atoms) + " " + ligand_.selection(others);
      text += text.empty() ? "assign " + pair + " " + short_text(restraint.max_distance) + " " +
                                 short_text(dminus) + " 0\n"
                           : "    or " + pair + "\n";
    }
    return text;
  }

  struct Side {
    std::vector<std::string> active;
    std::vector<std::string> active_or_passive;
  };

  /// Passive residues are the selected ones with an atom near an active residue's.
  static Side side(const HaddockMolecule& body, const std::vector<ResidueContacts>& contacts) {
    constexpr double near = 6.5;  // Å
    const std::vector<Atom>& atoms = body.structure().atoms;
    std::map<int, Residue> by_number;
    for (const Residue& r : residues(body.structure())) by_number[r[0].residue_number] = r;
    Side side;
    std::vector<Vec3> active_atoms;
    for (const ResidueContacts& residue : contacts) {
      if (!residue.in_interface()) continue;
      side.active.push_back(body.residue(residue.atom));
      for (const Atom& atom : by_number.at(atoms[residue.atom].residue_number)) {
        active_atoms.push_back(atom.position);
      }
    }
    const auto is_near = [&](const Atom& atom) {
      return std::ranges::any_of(active_atoms,
                                 [&](const Vec3& p) { return length(p - atom.position) <= near; });
    };
    for (const ResidueContacts& residue : contacts) {
      if (std::ranges::any_of(by_number.at(atoms[residue.atom].residue_number), is_near)) {
        side.active_or_passive.push_back(body.residue(residue.atom));
      }
    }
    return side;
  }

  const Findings& findings_;
  HaddockMolecule receptor_;
  HaddockMolecule ligand_;
};

}  // namespace sixdock::detail
