// Which chains each protein of a table is, and how they are numbered.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "links/evidence.hpp"
#include "sixdock/links/mapping.hpp"

namespace sixdock::links {

/// One copy of a protein, or of a part of it.
struct Copy {
  ProteinChain place;            ///< Its offset counts only if it is not placed by its sequence.
  const Chain* chain = nullptr;  ///< Null if its body has no structure.
  Alignment alignment{};

  bool is_by_sequence() const { return alignment.matches > 0; }
};

/// By protein.
using Copies = std::multimap<std::string, Copy>;

/// The table's own name for a protein that the user names. Throws unless there is just one.
std::string protein_called(const std::string& typed, const LinkTable& table);

/// First as the user has `named` them, by those names, where a body of -1 stands for any that has
/// the chain. Then by sequence. A protein with no known sequence is the chain of its own name, if
/// there is one. The chains must outlive the result.
Copies find_copies(const LinkTable& table, const KnownProteins& proteins,
                   const std::vector<Chain>& chains, std::span<const ProteinChain> named);

/// Whether more than half of the shorter one is in the other.
bool cover_the_same(const Copy& a, const Copy& b);

/// A line for each protein.
void describe(const Copies& copies, const Log& log);

}  // namespace sixdock::links
