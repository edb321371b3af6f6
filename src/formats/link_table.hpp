// The rows of a cross-link table, whichever program wrote it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/files.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::detail {

struct ProteinSite {
  std::string protein;
  std::optional<ResidueNumber> residue;  ///< Some tables give only the peptide.
};

struct RowEnd {
  std::vector<ProteinSite> sites;  ///< Several, if its peptide fits several places.
  std::string peptide{};           ///< In capitals. Empty unless the table gives it.
  int in_peptide = 0;              ///< The linked residue's place there, from 1.
  std::string atom{};              ///< Empty unless the table names one.
};

struct LinkRow {
  std::string file;
  std::string place;  ///< Such as "line 3".
  std::array<RowEnd, 2> ends{};
  std::string left_out{};  ///< Why it is no link, such as "decoy".
  /// Why it cannot be read. Its ends then hold only the proteins that it may be about.
  std::string fault{};
  // As the table has them. Only a filter needs them to be numbers.
  std::optional<std::string> score{};
  std::optional<std::string> fdr{};
  std::string linker{};
  bool comma_is_decimal = false;  ///< As in a table that semicolons part.

  std::string where() const { return file + ", " + place; }
};

std::vector<LinkRow> read_link_table(InputFile& file);

}  // namespace sixdock::detail
