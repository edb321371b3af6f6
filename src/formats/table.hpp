// Small tables as people type them and spreadsheets save them.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/files.hpp"
#include "formats/text.hpp"

namespace sixdock::detail {

using Fields = std::vector<std::string>;

struct NumberedLine {
  std::size_t number = 0;
  std::string text;
  std::string note{};  ///< Where its link comes from, if the line before says so.
};

/// After the character that starts a comment, this starts a note.
inline constexpr std::string_view note_mark = " from: ";

/// The FDR that such a note gives, as in "FDR 0.01", "FDR 0,01" or "FDR <1%". Else 0.
inline double fdr_in_note(std::string_view note) {
  constexpr std::string_view mark = ", FDR ";
  const std::size_t at = note.find(mark);
  if (at == std::string_view::npos) return 0;
  note.remove_prefix(at + mark.size());
  note = note.substr(0, note.find(", "));
  std::string text(trim(note, " <%"));
  std::ranges::replace(text, ',', '.');
  const double fdr = parse<double>(text).value_or(0) / (note.ends_with('%') ? 100 : 1);
  return fdr > 0 && fdr <= 1 ? fdr : 0;
}

/// Undoes what word processors and web pages do to blanks, minus signs and quotes.
inline std::string with_plain_punctuation(std::string_view line) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 11> plain{{{"\u00A0", " "},
                                                                                 {"\u202F", " "},
                                                                                 {"\u3000", " "},
                                                                                 {"\u200B", ""},
                                                                                 {"\x1A", ""},
                                                                                 {"\u2212", "-"},
                                                                                 {"\u2013", "-"},
                                                                                 {"\u2019", "'"},
                                                                                 {"\u2032", "'"},
                                                                                 {"\u201C", "\""},
                                                                                 {"\u201D", "\""}}};
  const auto is_plain = [](char c) { return is_printable(c) || c == '\t'; };
  if (std::ranges::all_of(line, is_plain)) return std::string(line);
  std::string text;
  while (!line.empty()) {
    const auto* const match = is_plain(line[0])
                                  ? plain.end()
                                  : std::find_if(plain.begin(), plain.end(), [&](const auto& pair) {
                                      return line.starts_with(pair.first);
                                    });
    text += match != plain.end() ? match->second : line.substr(0, 1);
    line.remove_prefix(match != plain.end() ? match->first.size() : 1);
  }
  return text;
}

/// Where the comment starts, or npos. A quoted cell may hold that character after its first, and a
/// spreadsheet's errors start with it. `is_in_cell` says whether such a cell is open, before and
/// after the line.
inline std::size_t find_comment(std::string_view line, char comment, bool& is_in_cell) {
  constexpr std::array<std::string_view, 6> errors{"#N/A",   "#REF!",   "#VALUE!",
                                                   "#NAME?", "#DIV/0!", "#NUM!"};
  for (std::size_t i = 0; i < line.size(); ++i) {
    const std::string_view rest = line.substr(i);
    if (is_in_cell && rest.starts_with("\"\"")) {
      ++i;
    } else if (line[i] == '"') {
      const bool starts_cell = i > 0 && std::string_view(",;\t").find(line[i - 1]) != rest.npos;
      is_in_cell = !is_in_cell && starts_cell && !rest.substr(1).starts_with(comment);
    } else if (line[i] == comment && !is_in_cell &&
               std::ranges::none_of(errors, [&](auto error) { return rest.starts_with(error); })) {
      return i;
    }
  }
  return std::string_view::npos;
}

/// The lines that hold more than separators and a comment, without their comments. A quoted cell
/// that goes on over several lines joins them.
inline std::vector<NumberedLine> read_table_lines(InputFile& file, char comment) {
  constexpr std::size_t most_bytes = 10'000'000;
  std::vector<NumberedLine> lines;
  std::size_t bytes = 0;
  NumberedLine row;
  bool is_in_cell = false;
  std::string note;
  while (const auto line = file.read_line()) {
    bytes += line->size() + 1;
    if (bytes > most_bytes) file.fail("it is larger than the limit for such a file, 10 MB");
    if (!is_in_cell) row = {file.line_number(), "", std::exchange(note, "")};
    if (line->find_first_of("#!") == 0 && line->substr(1).starts_with(note_mark)) {
      note = trim(line->substr(1 + note_mark.size()), " \t,;");
    }
    row.text += with_plain_punctuation(line->substr(0, find_comment(*line, comment, is_in_cell)));
    if (is_in_cell) {
      row.text += ' ';
    } else if (!trim(row.text, " \t,;\"").empty()) {
      lines.push_back(row);
    }
  }
  if (is_in_cell) throw Error(file.at(row.number) + "a quotation mark is never closed");
  return lines;
}

/// Cuts at every separator outside double quotes, and drops the quotes and padding.
inline Fields split_fields(std::string_view line, std::string_view separators) {
  Fields fields(1);
  bool in_quotes = false;
  for (const char c : line) {
    if (c == '"') {
      in_quotes = !in_quotes;
    } else if (!in_quotes && separators.find(c) != std::string_view::npos) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
  }
  for (std::string& field : fields) field = std::string(trim(field));
  return fields;
}

/// Finds the separator that cuts the line into `count` fields, empty columns around them aside.
inline std::optional<Fields> split_row(std::string_view line, std::size_t count) {
  for (const std::string_view separator : {";", "\t", ","}) {
    Fields fields = split_fields(line, separator);
    while (fields.size() > count && fields.back().empty()) fields.pop_back();
    if (fields.size() < count) continue;
    const auto first = fields.end() - static_cast<std::ptrdiff_t>(count);
    if (std::all_of(fields.begin(), first, std::mem_fn(&std::string::empty))) {
      if (!fields.back().empty()) return Fields(first, fields.end());
    }
  }
  // Typed by hand, or pasted into one cell, which a spreadsheet may then put in quotes.
  for (const std::string_view separators : {" \t\"", " \t\";"}) {
    const auto found = words(trim(line, " \t,;"), separators);
    if (found.size() != count) continue;
    Fields fields;
    for (const std::string_view word : found) fields.emplace_back(trim(word, ",;"));
    return fields;
  }
  return std::nullopt;
}

}  // namespace sixdock::detail
