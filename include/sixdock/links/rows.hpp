// The rows of a cross-link table, whichever program wrote it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/detail/residue_number.hpp"
#include "sixdock/file_content.hpp"

namespace sixdock {

struct ProteinSite {
  std::string protein;
  std::optional<detail::ResidueNumber> residue;  ///< Some tables give only the peptide.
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

struct FastaEntry {
  std::string name;     ///< The first word of its heading.
  std::string letters;  ///< In capitals.
};

std::vector<LinkRow> read_link_rows(const FileContent& file);
std::vector<FastaEntry> read_fasta(const FileContent& file);

}  // namespace sixdock
