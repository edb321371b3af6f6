#include "formats/restraint_columns.hpp"

#include <algorithm>
#include <initializer_list>

namespace sixdock::detail {
namespace {

constexpr std::size_t restraint_fields = 8;

/// A separator of " " stands for any run of blanks.
Fields cells_of(std::string_view line, std::string_view separator) {
  if (separator != " ") return split_fields(line, separator);
  const auto found = words(line);
  return {found.begin(), found.end()};
}

/// The field that a column's name tells of, as that of the first end: 0 for a chain, 1 for a
/// residue's number, 2 for an atom, 6 for min and 7 for max.
std::optional<std::size_t> field_named(const std::string& heading) {
  const std::string name = upper(heading);
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](auto part) { return name.find(part) != name.npos; });
  };
  const auto name_words = words(name, " _-.()[]12");
  const auto has_word = [&](std::initializer_list<std::string_view> wanted) {
    return std::ranges::find_first_of(name_words, wanted) != name_words.end();
  };
  if (has({"CHAIN"})) return 0;
  if (has({"ATOM"})) return 2;
  if (has({"NAME", "TYPE"})) return std::nullopt;  // Of a residue, such as LYS.
  if (has({"RESI", "RESNUM", "RESSEQ"}) || has_word({"RES", "RESA", "RESB", "POS", "POSITION"})) {
    return 1;
  }
  if (has({"MINDIS"}) || has_word({"MIN", "MINIMUM", "DMIN", "LOWER"})) return 6;
  if (has({"MAXDIS"}) || has_word({"MAX", "MAXIMUM", "DMAX", "UPPER"})) return 7;
  return std::nullopt;
}

/// Such as chain2, "Chain B", res_j or ligand_atom.
bool names_second_end(const std::string& heading) {
  const std::string name = upper(heading);
  return name.find('2') != name.npos || name.find("LIG") != name.npos || name.ends_with('B') ||
         name.ends_with('J');
}

/// Empty if a field has no column, or too many. Of two like columns whose names do not tell the
/// ends apart, the left is the first end's.
std::vector<std::size_t> columns_named(const Fields& header) {
  const std::size_t none = header.size();
  std::vector<std::size_t> columns(restraint_fields, none);
  for (std::size_t column = 0; column < header.size(); ++column) {
    std::optional<std::size_t> field = field_named(header[column]);
    if (!field) continue;
    if (*field < 3 && (names_second_end(header[column]) || columns[*field] != none)) *field += 3;
    if (columns[*field] != none) return {};
    columns[*field] = column;
    if (std::ranges::count(columns, none) == 0) return columns;
  }
  return {};
}

/// The first eight cells, if a note follows them. A number there may be the decimals of max.
std::optional<Fields> fields_before_notes(std::string_view row) {
  for (const std::string_view separator : {";", "\t", ","}) {
    Fields cells = split_fields(row, separator);
    if (cells.size() <= restraint_fields || is_digit(cells[restraint_fields].c_str()[0])) continue;
    cells.resize(restraint_fields);
    return cells;
  }
  return std::nullopt;
}

}  // namespace

bool RestraintColumns::take_header(std::string_view line) {
  for (const std::string_view separator : {";", "\t", ",", " "}) {
    const Fields header = cells_of(line, separator);
    std::vector<std::size_t> columns = columns_named(header);
    if (columns.empty()) continue;
    separator_ = separator;
    count_ = header.size();
    columns_ = std::move(columns);
    return true;
  }
  return false;
}

std::optional<Fields> RestraintColumns::fields(std::string_view row) const {
  const bool is_usual = count_ == restraint_fields && std::ranges::is_sorted(columns_);
  if (!columns_.empty() && !is_usual) {
    const Fields cells = cells_of(row, separator_);
    const std::size_t needed = std::ranges::max(columns_) + 1;
    // Among blanks, a note in the last column may be several words.
    const bool may_be_longer = separator_ == " " && count_ > needed;
    if (cells.size() >= needed && (cells.size() <= count_ || may_be_longer)) {
      Fields found;
      for (const std::size_t column : columns_) found.push_back(cells[column]);
      return found;
    }
  }
  if (auto found = split_row(row, restraint_fields)) return found;
  return fields_before_notes(row);
}

}  // namespace sixdock::detail
