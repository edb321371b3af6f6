// What the peptides of a table, and any FASTA file, show of each protein's sequence.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "links/alignment.hpp"
#include "sixdock/links/table.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::links {

/// By protein, in the table's own numbering: as weighed, and `unknown` where nothing is known.
using Sequences = std::map<std::string, std::string>;

/// A protein whose rows have peptides but no numbers is numbered as the FASTA file has it, or
/// failing that as the chain that has most of those peptides.
Sequences known_sequences(const LinkTable& table, const std::vector<Chain>& chains);

/// Where the end's linked residue is in a sequence, going by its peptide. From 1.
std::vector<int> places_of_peptide(const RowEnd& end, const std::string& sequence);

/// The short stretches of a sequence. Another that has none of them is not worth an alignment.
class Stretches {
 public:
  explicit Stretches(const std::string& sequence);
  bool meet(const std::string& other) const;

 private:
  std::unordered_set<std::string> all_;
};

}  // namespace sixdock::links
