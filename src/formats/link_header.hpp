// What each column of a table of cross-links holds, going by its name.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "sixdock/links/rows.hpp"

namespace sixdock::detail {

using Column = std::optional<std::size_t>;
using Cells = std::vector<std::string_view>;

struct EndColumns {
  Column protein;
  Column description;
  Column residue;  ///< Counted in the protein.
  Column start;    ///< Of the peptide, in the protein.
  Column link;     ///< Counted in the peptide if there is a start or a residue. Else in either.
  Column peptide;
};

struct LinkHeader {
  /// Nothing unless the cells name the columns of both ends.
  static std::optional<LinkHeader> of(const Cells& cells, const NamedColumns& named);

  std::vector<std::string> names;  ///< As `plain_word` gives them.
  std::string shown;               ///< For messages.
  std::array<EndColumns, 2> ends{};
  Column both_sites{};     ///< pLink's "P1(12)-P2(34)".
  Column both_peptides{};  ///< Such as xQuest's "AKR-GGKR-a2-b3".
  Column score{};
  Column fdr{};
  Column rank{};
  Column linker{};
  Column bound{};                          ///< The link's longest distance.
  std::vector<std::size_t> types{};        ///< Such as "monolink".
  std::vector<std::size_t> decoy_flags{};  ///< True for a decoy.
  std::vector<std::size_t> target_flags{};
  std::vector<std::size_t> decoy_kinds{};  ///< Such as "T" for a target.
  std::vector<std::size_t> passed_flags{};
  // Names such as "Label" and "Status" have other uses too, so only a cell that is a mark counts.
  std::vector<std::size_t> classes{};   ///< They may say that a row is a decoy.
  std::vector<std::size_t> verdicts{};  ///< They may say that it has not passed.
  bool fdr_is_percent = false;          ///< As in "FDR (%)".
  bool has_spectra_below = false;       ///< pLink lists them below each link, after an empty cell.
  bool is_by_names = false;  ///< Some column is known by its name, and not by its number.
  std::set<std::string> named_roles{};  ///< Those that the user gave to a column that is here.
  std::size_t needed = 0;               ///< Cells, to reach all that makes a row a link.
};

/// In capitals, and with only its letters and digits.
std::string plain_word(std::string_view text);

/// Throws if the user gives a column a role that there is not.
void require_roles(const NamedColumns& named);

/// How to name the columns of a table that is not understood.
std::string how_to_name_columns();

}  // namespace sixdock::detail
