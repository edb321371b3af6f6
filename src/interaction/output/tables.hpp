// What the analyses' tables share.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "sixdock/detail/table.hpp"

namespace sixdock::detail {

/// Each column is as wide as its contents.
inline Table auto_width_table(const Row& names, std::vector<Row> rows) {
  Table table{names, "", {}, std::move(rows)};
  Row heading = names;
  heading[0].insert(0, "# ");
  for (std::size_t c = 0; c < names.size(); ++c) {
    std::size_t width = heading[c].size();
    for (const Row& row : table.rows) width = std::max(width, row[c].size());
    table.widths.push_back(static_cast<int>(width));
  }
  table.widths.back() = 0;  // It may hold a long list.
  table.heading = aligned_line(heading, table.widths);
  return table;
}

/// The restraints' numbers, which count from 1.
template <class Members>
std::string numbers_text(const Members& members, const std::string& separator) {
  std::string text;
  for (const int i : members) text.append(text.empty() ? "" : separator) += std::to_string(i + 1);
  return text.empty() ? "none" : text;
}

}  // namespace sixdock::detail
