// Linkers bind only a few kinds of residue, so the residues at the ends of links give away files
// that are swapped, or numbered otherwise than the links.
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "formats/text.hpp"
#include "interaction/binomial.hpp"
#include "judge/link_limits.hpp"
#include "sixdock/interaction/inputs.hpp"
#include "structure/atom_index.hpp"
#include "structure/atoms.hpp"
#include "structure/residue_kinds.hpp"

namespace sixdock {
namespace detail {
namespace {

using ResidueNames = std::set<std::string>;
using ResidueNumbers = std::set<int>;

const ResidueNames lysine{"LYS"};

/// One chain's amino acids, and those of them at which links end.
struct LinkedChain {
  std::map<int, std::string> names;
  ResidueNumbers ends;

  /// How many of the numbers, once shifted, are residues of these kinds. The first residue has an
  /// amine, whatever its kind.
  int hits(const ResidueNumbers& numbers, const ResidueNames& kinds, int shift = 0) const {
    return static_cast<int>(std::ranges::count_if(numbers, [&](int number) {
      const auto found = names.find(number + shift);
      return found != names.end() && (kinds.contains(found->second) || found->first == 1);
    }));
  }

  double share(const ResidueNames& kinds) const {
    const auto is_one = [&](const auto& entry) { return kinds.contains(entry.second); };
    return static_cast<double>(std::ranges::count_if(names, is_one)) /
           static_cast<double>(names.size());
  }
};

using LinkedChains = std::map<std::string, LinkedChain>;

/// An ambiguous restraint is no cross-link, unless it is one that --homomer has doubled.
LinkedChains linked_chains(const Structure& molecule, const std::vector<Restraint>& restraints,
                           RestraintEnd AtomPair::*side) {
  LinkedChains chains;
  for (const Atom& atom : molecule.atoms) {
    if (!is_alpha_carbon(atom)) continue;
    chains[chain_name(atom)].names.emplace(atom.residue_number, atom.residue_name);
  }
  for (const Restraint& restraint : restraints) {
    if (restraint.pairs.empty() || restraint.pairs.size() > 2) continue;
    const RestraintEnd& end = restraint.pairs.front().*side;
    if (end.atom >= molecule.atoms.size()) continue;
    const Atom& atom = molecule.atoms[end.atom];
    const auto chain = chains.find(chain_name(atom));
    if (atom.position == end && chain != chains.end() &&
        chain->second.names.contains(atom.residue_number)) {
      chain->second.ends.insert(atom.residue_number);
    }
  }
  return chains;
}

bool is_nearly_all(int hits, int ends) {
  return static_cast<double>(hits) / ends >= judging::usual_linkable_share;
}

std::string out_of(int some, int all) {
  return std::to_string(some) + " of " + std::to_string(all);
}

std::string how_few(int hits, int ends) {
  return (hits == 0 ? "none of " + std::to_string(ends) : "only " + out_of(hits, ends)) +
         " linked residues are Lys, Asp, Glu or Cys, which linkers bind";
}

std::optional<std::string> doubt_of_order(const LinkedChains& receptor,
                                          const LinkedChains& ligand) {
  int ends = 0;
  int as_given = 0;
  int swapped = 0;
  double share = 0;
  for (const auto& [own, other] : {std::pair(&receptor, &ligand), std::pair(&ligand, &receptor)}) {
    for (const auto& [name, chain] : *own) {
      ends += static_cast<int>(chain.ends.size());
      as_given += chain.hits(chain.ends, linkable_residues);
      const auto namesake = other->find(name);
      if (namesake == other->end()) continue;
      swapped += namesake->second.hits(chain.ends, linkable_residues);
      share = std::max(share, namesake->second.share(linkable_residues));
    }
  }
  if (2 * as_given > ends || !is_nearly_all(swapped, ends) ||
      binomial_tail(swapped, ends, share) > judging::most_luck) {
    return {};
  }
  return how_few(as_given, ends) + "; with the receptor and the ligand swapped, " +
         out_of(swapped, ends) + " are. Check the order of the two files";
}

std::optional<std::string> doubt_of_numbers(const LinkedChain& chain, const std::string& where) {
  constexpr int longest_shift = 1000;
  const int ends = static_cast<int>(chain.ends.size());
  const int as_given = chain.hits(chain.ends, linkable_residues);
  if (ends < judging::least_ends_to_shift || is_nearly_all(as_given, ends)) return {};
  std::optional<std::string> doubt;
  double least_luck = judging::most_luck;
  for (const ResidueNames* kinds : {&lysine, &linkable_residues}) {
    const double share = chain.share(*kinds);
    for (int tried = 1; tried <= 2 * longest_shift; ++tried) {
      const int shift = tried % 2 == 1 ? -(tried + 1) / 2 : tried / 2;
      const int hits = chain.hits(chain.ends, *kinds, shift);
      if (!is_nearly_all(hits, ends)) continue;
      const double luck = tried * binomial_tail(hits, ends, share);
      if (luck >= least_luck) continue;
      least_luck = luck;
      doubt = "in " + where + ", " + how_few(as_given, ends) + "; with the links' numbers " +
              "shifted by " + (shift > 0 ? "+" : "") + std::to_string(shift) + ", " +
              out_of(hits, ends) + (kinds == &lysine ? " are lysines" : " are") +
              ". Check the numbering";
    }
  }
  return doubt;
}

}  // namespace
}  // namespace detail

std::vector<std::string> check_link_ends(const std::vector<Restraint>& restraints,
                                         const Structure& receptor, const Structure& ligand) {
  using namespace detail;
  const LinkedChains fixed = linked_chains(receptor, restraints, &AtomPair::receptor);
  const LinkedChains scanning = linked_chains(ligand, restraints, &AtomPair::ligand);
  if (const auto doubt = doubt_of_order(fixed, scanning)) return {*doubt};
  std::vector<std::string> doubts;
  for (const auto& [role, chains] :
       {std::pair("receptor", &fixed), std::pair("ligand", &scanning)}) {
    for (const auto& [name, chain] : *chains) {
      const std::string where = "chain " + excerpt(name) + " of the " + role;
      if (const auto doubt = doubt_of_numbers(chain, where)) doubts.push_back(*doubt);
    }
  }
  return doubts;
}

}  // namespace sixdock
