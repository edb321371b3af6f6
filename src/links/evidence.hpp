// What a table's peptides, and any FASTA files, show of the proteins that may be in some chains.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "links/sequences.hpp"
#include "sixdock/links/table.hpp"

namespace sixdock::links {

struct KnownProtein {
  /// In the table's own numbering: as weighed, and `unknown` where nothing is known. A protein
  /// whose rows have no numbers is numbered as the FASTA entry or the chain that has most of its
  /// peptides.
  std::string sequence;
  bool is_whole = false;  ///< Its sequence is given under its own name.
  /// Those of `telling_length` or more, each with all the proteins that the table names for it.
  std::map<std::string, std::set<std::string>> peptides{};
  std::set<std::pair<std::string, int>> numbered{};  ///< Peptides with their starts, from 0.

  std::size_t peptides_in(const std::string& letters) const;
};

/// By name.
using KnownProteins = std::map<std::string, KnownProtein>;

struct Evidence {
  std::vector<LinkRow>
      rows;  ///< Those about any of the proteins, with each peptide at its own end.
  KnownProteins proteins;
};

/// In a table of nothing but peptides, a protein is called after its chain: this, and the chain's
/// id.
inline constexpr std::string_view chain_prefix = "chain ";

/// Of the `named` proteins, and of those that the chains may be.
Evidence gather_evidence(const LinkTable& table, const std::vector<Chain>& chains,
                         const std::set<std::string>& named);

/// Where the end's linked residue is in a sequence, going by its peptide. From 1.
std::vector<int> places_of_peptide(const RowEnd& end, const std::string& sequence);

}  // namespace sixdock::links
