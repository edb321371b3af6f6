// How the search engines write peptides, proteins, residues and marks in a table's cells.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sixdock/links/rows.hpp"

namespace sixdock::detail {

struct Peptide {
  std::string letters;
  std::optional<int> linked{};  ///< From 1, if the text marks it.
};

/// Without its neighbours and modifications.
Peptide peptide_in(std::string_view cell);

/// xQuest's "AKR-GGKR-a2-b3", pLink's "AKR(2)-GGKR(3)" or xiFDR's "P1_AKR P2_GGKR 2 3". Any other
/// text is just a name for the row.
std::optional<std::array<Peptide, 2>> two_peptides_in(std::string_view cell);

/// pLink's "P1(12)-P2(34)/P3(7)-P2(34)/". An end that it lacks has no sites.
std::array<RowEnd, 2> two_ends_in(std::string_view cell);

/// The proteins in which a peptide is found. Proteome Discoverer may cut sp|P1|NAME at its first
/// bar, and put the rest among the `descriptions`.
std::vector<std::string> proteins_in(std::string_view cell, std::string_view separators,
                                     std::string_view descriptions);

/// Such as "27", "27.0", "52A" or "K27". An N terminus is 0.
std::optional<ResidueNumber> place_in(std::string_view cell);

/// Whether a cell says yes, also in the language of a spreadsheet. Nothing if it is not understood.
std::optional<bool> truth_in(std::string_view cell);

/// Whether a cell such as "T" or "target-decoy" means a decoy. Nothing if it is not understood.
std::optional<bool> decoy_kind_in(std::string_view cell);

}  // namespace sixdock::detail
