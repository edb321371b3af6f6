// The rows of a cross-link table, whichever program wrote it.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sixdock/detail/residue_number.hpp"
#include "sixdock/file_content.hpp"

namespace sixdock {

/// What the user says of a table's columns. To a role, such as "protein1", belongs a column's name,
/// its number from 1, or "" if no column has that role.
using NamedColumns = std::map<std::string, std::string>;

/// What holds for all the rows below one header.
struct TableSource {
  std::string file;
  std::string line_word;          ///< Such as "line".
  bool comma_is_decimal = false;  ///< As in a table that semicolons part.
  // These two are known only after the last row.
  bool counts_in_protein = false;  ///< See `RowEnd::may_count_in_peptide`.
  bool ranks_are_places = false;   ///< They order the links, and not the matches of one spectrum.
};

struct ProteinSite {
  std::string protein;                           ///< Empty if the table has only peptides.
  std::optional<detail::ResidueNumber> residue;  ///< Some tables give only the peptide.
};

struct RowEnd {
  std::vector<ProteinSite> sites;  ///< Several, if its peptide fits several places.
  std::string peptide{};           ///< In capitals. Empty unless the table gives it.
  int in_peptide = 0;              ///< The linked residue's place there, from 1.
  std::string atom{};              ///< Empty unless the table names one.
  /// A lone number beside a peptide counts in the protein in some tables, and in the peptide in
  /// others. Only the first kind has numbers that lie past their peptide's end.
  bool may_count_in_peptide = false;
};

struct LinkRow {
  std::shared_ptr<const TableSource> source;
  std::size_t line = 0;
  std::size_t index = 0;  ///< Rises from row to row, through all the tables that are read together.
  std::array<RowEnd, 2> ends{};
  std::string_view left_out{};  ///< Why it is no link, such as "decoy". Always a literal.
  /// Why it cannot be read. Its ends may then hold only the proteins that it may be about.
  std::string fault{};
  // As the table has them. Only a filter needs them to be numbers.
  std::optional<std::string> score{};
  std::optional<std::string> fdr{};
  std::string linker{};
  std::optional<double> bound{};  ///< Å
  bool has_lower_rank = false;

  /// Such as "line 3".
  std::string place() const { return source->line_word + " " + std::to_string(line); }
  std::string where() const { return source->file + ", " + place(); }
};

struct FastaEntry {
  std::string name;     ///< The first word of its heading.
  std::string letters;  ///< In capitals.
};

/// The most text that one table may hold.
inline constexpr std::size_t most_table_bytes = 1'000'000'000;

/// Whether it starts as a table of links does, and has at least one row.
bool is_link_table(const FileContent& file, const NamedColumns& columns = {});

}  // namespace sixdock
