#include "sixdock/csv.hpp"

#include <string_view>

#include "sixdock/detail/table.hpp"

namespace sixdock {
namespace {

/// A spreadsheet that is set to another delimiter pays no heed to the quotes, so no piece of a text
/// may start a formula either.
std::string csv_cell(const std::string& text, const std::string& delimiter) {
  const bool is_negative_number = text.size() > 1 && text.front() == '-' &&
                                  text.find_first_not_of("0123456789.", 1) == std::string::npos;
  if (is_negative_number) return text;
  const auto is_in = [](std::string_view set, char c) { return set.find(c) != set.npos; };
  std::string cell;
  bool may_start_cell = true;
  for (const char c : text) {
    if (may_start_cell && is_in("=+-@\t\r", c)) cell += '\'';
    cell.append(c == '"' ? 2 : 1, c);
    may_start_cell = is_in(",;\t\r\n", c) || (may_start_cell && c == '"');
  }
  const bool is_plain = cell.find_first_of(delimiter + ",;\t\"\r\n") == std::string::npos;
  return is_plain ? cell : '"' + cell + '"';
}

std::string csv_line(detail::Row row, const std::string& delimiter) {
  for (std::string& cell : row) cell = csv_cell(cell, delimiter);
  return detail::delimited_line(row, delimiter.empty() ? "," : delimiter);
}

}  // namespace

std::string csv_text(const detail::Row& names, const std::vector<detail::Row>& rows,
                     const std::string& delimiter) {
  require_delimiter(delimiter);
  std::string text = csv_line(names, delimiter);
  for (const detail::Row& row : rows) text += csv_line(row, delimiter);
  return text;
}

}  // namespace sixdock
