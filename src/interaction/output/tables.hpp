// What the analyses' tables share.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "sixdock/detail/table.hpp"
#include "sixdock/interaction/setup.hpp"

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

/// The members' numbers in their file.
template <class Members>
std::string numbers_text(const std::vector<Restraint>& restraints, const Members& members,
                         const std::string& separator) {
  std::string text;
  for (const int i : members) {
    text.append(text.empty() ? "" : separator) += std::to_string(restraint_number(restraints, i));
  }
  return text.empty() ? "none" : text;
}

}  // namespace sixdock::detail
