// Result tables: in columns of fixed width, or with a delimiter.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "sixdock/delimiter.hpp"

namespace sixdock::detail {

using Row = std::vector<std::string>;

struct Table {
  Row names;                ///< The header when there is a delimiter.
  std::string heading;      ///< The header's lines when there is none.
  std::vector<int> widths;  ///< Of each column; negative to align it left. One space parts them.
  std::vector<Row> rows;
};

inline std::string delimited_line(const Row& row, const std::string& delimiter) {
  std::string line;
  for (const std::string& cell : row)
    line.append(&cell == row.data() ? "" : delimiter).append(cell);
  return line + '\n';
}

inline std::string aligned_line(Row row, const std::vector<int>& widths) {
  for (std::size_t i = 0; i < row.size(); ++i) {
    const int spaces = std::max(std::abs(widths[i]) - static_cast<int>(row[i].size()), 0);
    row[i].insert(widths[i] < 0 ? row[i].size() : 0, spaces, ' ');
  }
  return delimited_line(row, " ");
}

/// In fixed width if the delimiter is empty.
inline std::string table_text(const Table& table, const std::string& delimiter) {
  require_delimiter(delimiter);
  std::string text = delimiter.empty() ? table.heading : delimited_line(table.names, delimiter);
  for (const Row& row : table.rows) {
    text += delimiter.empty() ? aligned_line(row, table.widths) : delimited_line(row, delimiter);
  }
  return text;
}

}  // namespace sixdock::detail
