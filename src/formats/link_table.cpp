#include "formats/link_table.hpp"

#include <optional>

#include "formats/link_columns.hpp"
#include "formats/restraint_columns.hpp"
#include "formats/table.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::detail {
namespace {

/// ChimeraX's "/A:12@CA" or "#1/A:12@CA". All before the colon stands for the protein.
std::optional<RowEnd> pseudobond_end(std::string_view spec) {
  const std::size_t colon = spec.find(':');
  const std::size_t at = spec.find('@');
  if (spec.find('/') >= colon || colon >= at || at >= spec.size() - 1) return std::nullopt;
  const auto residue = parse_residue_number(spec.substr(colon + 1, at - colon - 1));
  if (!residue) return std::nullopt;
  return RowEnd{.sites = {{std::string(trim(spec.substr(0, colon), "/")), residue}},
                .atom = upper(spec.substr(at + 1))};
}

/// Residue, chain, residue and chain.
bool read_four_fields(const Fields& fields, LinkRow& row) {
  const auto first = parse_residue_number(fields[0]);
  const auto second = parse_residue_number(fields[2]);
  if (first && second) row.ends = {RowEnd{{{fields[1], first}}}, RowEnd{{{fields[3], second}}}};
  return first && second;
}

/// A line of a .pb file, or of a list that starts with those four fields: PyXlinkViewer's
/// "251|A|405|A|", AlphaLink2's "251 A 405 B 0.05" with an FDR, or CombFold's "251 A 405 B 0 30
/// 0.9" with bounds and a weight. None of these has a header.
bool read_headless(std::string_view line, LinkRow& row) {
  if (const auto specs = words(line); specs.size() >= 2) {
    const auto first = pseudobond_end(specs[0]);
    const auto second = pseudobond_end(specs[1]);
    if (first && second) row.ends = {*first, *second};
    if (first && second) return true;
  }
  const Fields between_bars = split_fields(trim(line, " \t|"), "|");
  if (between_bars.size() == 4) return read_four_fields(between_bars, row);
  for (const std::size_t count : {5, 6, 7}) {
    std::optional<Fields> fields = split_row(line, count);
    if (!fields || fields->back().empty() || !is_digit(fields->back().back())) continue;
    if (count == 5) row.fdr = fields->back();
    if (count == 7) row.score = fields->back();
    if (count > 5) {
      std::ranges::replace((*fields)[5], ',', '.');
      row.bound = parse<double>((*fields)[5]);
      if (!(row.bound > 0 && row.bound < 1e6)) return false;
    }
    return read_four_fields(*fields, row);
  }
  return false;
}

bool is_number(std::string_view cell) {
  return !cell.empty() && is_digit(cell.front()) && is_digit(cell.back());
}

/// Such as #N/A or #REF!, in any of a spreadsheet's languages; or the mark of some decoys.
bool is_cell_with_hash(std::string_view cell) {
  const std::string_view word = cell.substr(1);
  return word.starts_with("N/") || word == "NV" || word.starts_with("##REV") ||
         (word.find_first_of("!?") + 1 == word.size() && !word.empty() && word[0] != ' ');
}

class LinkTableReader {
 public:
  LinkTableReader(const FileContent& content, const NamedColumns& named,
                  const std::function<void(LinkRow&)>& take)
      : file_(content),
        named_(named),
        take_(take),
        source_(std::make_shared<TableSource>(TableSource{content.name, content.line_word})) {
    require_size(content.size.value_or(content.bytes.size()));
    file_.expect({Content::text}, "a table of cross-links");
    file_.refuse_gzip_bombs();
    file_.allow_long_lines();  // A link may list thousands of spectra.
  }

  std::set<std::string> read() {
    constexpr std::size_t most_titles = 100;
    while (titles_ <= most_titles && next_line()) {
      if (trim(line_, " \t,;\"").empty()) continue;
      if (header_) {
        read_below_header();
      } else {
        read_without_header();
      }
    }
    read_group();
    if (rows_ > 0) return roles_;
    if (header_) file_.fail("it has a header but no links");
    if (titles_ == 0) file_.fail("it holds no links");
    throw Error(file_.at(widest_line_) + "the columns of the links are not known among: " +
                excerpt(listed(widest_), 600) + ". " + how_to_name_columns() +
                ". A list without a header must start with a link, such as /A:12@CA /B:34@CA, "
                "12|A|34|B or 12 A 34 B 0.05");
  }

 private:
  void require_size(std::size_t bytes) const {
    if (bytes > most_table_bytes) file_.fail("it is larger than the limit for a table, 1 GB");
  }

  bool next_line() {
    const auto raw = file_.read_line();
    if (!raw) return false;
    require_size(bytes_ += raw->size() + 1);
    line_ = with_plain_punctuation(*raw);
    line_number_ = file_.line_number();
    return true;
  }

  /// Adds the further lines of any quoted cell.
  void complete_line() {
    constexpr int most_lines = 100;
    const auto is_unfinished = [&] {
      bool is_in_cell = false;
      if (line_.find('"') != line_.npos) find_comment("," + line_, '\n', is_in_cell);
      return is_in_cell;
    };
    for (int lines = 1; is_unfinished(); ++lines) {
      const auto more = file_.read_line();
      if (!more || lines == most_lines) {
        throw Error(file_.at(line_number_) + "a quotation mark is never closed");
      }
      line_ += ' ' + with_plain_punctuation(*more);
    }
  }

  /// They last until the next call.
  Cells cells_by(char separator) {
    if (line_.find('"') != line_.npos) {
      unquoted_ = split_fields(line_, {&separator, 1});
      if (separator == ' ') std::erase(unquoted_, "");
      return {unquoted_.begin(), unquoted_.end()};
    }
    if (separator == ' ') return words(line_);
    Cells cells;
    cells.reserve(header_ ? header_->names.size() : 0);
    for (std::size_t start = 0; start <= line_.size();) {
      const std::size_t stop = std::min(line_.find(separator, start), line_.size());
      cells.push_back(trim(std::string_view(line_).substr(start, stop - start)));
      start = stop + 1;
    }
    return cells;
  }

  /// Whether the line is a header. If so, it holds from here on.
  bool adopt_header() {
    const bool is_comment = trim(line_).starts_with('#') || trim(line_).starts_with(';');
    for (const char separator : {',', ';', '\t', ' '}) {
      if (separator == ' ' && is_comment) break;
      const Cells cells = cells_by(separator);
      if (!header_ && !is_comment && cells.size() > widest_.size() && separator != ' ') {
        widest_.assign(cells.begin(), cells.end());
        widest_line_ = line_number_;
      }
      auto header = LinkHeader::of(cells, named_);
      // Columns that are known only by their numbers would make a header of any line.
      if (!header || (rows_ > 0 && !header->is_by_names)) continue;
      if (!named_.contains("residue1") && RestraintColumns().take_header(line_)) {
        file_.fail(
            "it is a restraints file, with its own atoms and bounds, and not a table of links");
      }
      read_group();
      group_header_.assign(cells.begin(), cells.end());
      while (group_header_.back().empty()) group_header_.pop_back();
      roles_.merge(header->named_roles);
      header_ = std::move(header);
      separator_ = separator;
      source_ = std::make_shared<TableSource>(
          TableSource{source_->file, source_->line_word, separator == ';'});
      first_ranks_ = lower_ranks_ = 0;
      return true;
    }
    return false;
  }

  void read_without_header() {
    // In a .pb file, #1 starts a model's number.
    const std::string_view line = trim(line_);
    const bool is_comment =
        line.starts_with(';') || (line.starts_with('#') && (line.size() < 2 || !is_digit(line[1])));
    LinkRow row{source_, line_number_};
    if (rows_ == 0 && adopt_header()) {
      // A table whose columns the user has numbered may start with a link.
      if (!header_->is_by_names && std::ranges::any_of(cells_by(separator_), is_number)) {
        read_below_header();
      }
    } else if (!is_comment && titles_ == 0 && read_headless(line_, row)) {
      hand_over(row);
    } else if (!is_comment && rows_ > 0) {
      file_.fail_in_line("expected a link like the ones before it, not " + in_quotes(line));
    } else if (!is_comment) {
      ++titles_;
    }
  }

  void read_below_header() {
    const bool has_hash = trim(line_).starts_with('#');
    if (!has_hash) complete_line();
    Cells cells = cells_by(separator_);
    if (std::ranges::none_of(cells, is_number)) {
      if (adopt_header()) return;  // Files that were joined have a header each.
      cells = cells_by(separator_);
    }
    if (has_hash && (cells[0].empty() || !is_cell_with_hash(cells[0]))) {
      const auto filled = cells.size() - std::ranges::count(cells, "");
      if (cells.size() < header_->needed || filled < 2) return;  // A comment.
      read_group();
      LinkRow row{.source = source_, .line = line_number_, .left_out = "hidden or commented out"};
      hand_over(row);
    } else if (header_->has_spectra_below) {
      add_to_group(cells);
    } else {
      read_row(std::move(cells), line_number_);
    }
  }

  /// In pLink's tables of peptides and of sites, a link's row is its line and its best spectrum's.
  /// The header has two such lines too.
  void add_to_group(const Cells& cells) {
    const std::string first = plain_word(cells[0]);
    const std::size_t sites = header_->both_sites.value_or(0);
    const std::size_t width = group_header_.size();
    if ((first == "SAMESET" || first == "SUBSET") &&
        sites < std::min(cells.size(), group_.size())) {
      group_[sites].append("/").append(cells[sites]);
    } else if (!first.empty()) {
      read_group();
      group_.assign(cells.begin(), cells.end());
      group_.resize(width);
      group_line_ = line_number_;
    } else if (group_.size() == width) {
      group_.insert(group_.end(), cells.begin(), cells.end());
    } else if (group_.empty() && std::ranges::none_of(cells, is_number)) {
      Cells both(group_header_.begin(), group_header_.end());
      both.insert(both.end(), cells.begin(), cells.end());
      header_ = LinkHeader::of(both, named_).value_or(*header_);
    }
  }

  void read_group() {
    if (group_.empty()) return;
    group_.resize(header_->names.size());
    read_row({group_.begin(), group_.end()}, group_line_);
    group_.clear();
  }

  void read_row(Cells cells, std::size_t line) {
    LinkRow row{source_, line};
    read_link_row(*header_, std::move(cells), row);
    if (std::ranges::any_of(row.ends, lies_past_peptide)) source_->counts_in_protein = true;
    // Each spectrum has a best match. A "Rank" that is 1 only once numbers the table's links.
    if (header_->rank && header_->names[*header_->rank] == "RANK" && !row.ends[0].sites.empty()) {
      ++(row.has_lower_rank ? lower_ranks_ : first_ranks_);
      source_->ranks_are_places = first_ranks_ <= 1 && lower_ranks_ > 3 && !named_.contains("rank");
    }
    hand_over(row);
  }

  void hand_over(LinkRow& row) {
    ++rows_;
    if (source_->line_word == "match") row.line = rows_;  // It was not text, and has no lines.
    take_(row);
  }

  InputFile file_;
  const NamedColumns& named_;
  const std::function<void(LinkRow&)>& take_;
  std::shared_ptr<TableSource> source_;
  std::optional<LinkHeader> header_;
  char separator_ = ',';
  std::set<std::string> roles_;

  std::string line_;
  std::size_t line_number_ = 0;
  Fields unquoted_;
  std::size_t bytes_ = 0;
  std::size_t rows_ = 0;
  std::size_t first_ranks_ = 0;
  std::size_t lower_ranks_ = 0;

  std::size_t titles_ = 0;
  Fields widest_;  ///< Of the lines before any link. It is likely to be the header.
  std::size_t widest_line_ = 0;

  Fields group_header_;
  Fields group_;
  std::size_t group_line_ = 0;
};

}  // namespace

std::set<std::string> read_link_table(const FileContent& file, const NamedColumns& named,
                                      const std::function<void(LinkRow&)>& take) {
  return LinkTableReader(file, named, take).read();
}

}  // namespace sixdock::detail

bool sixdock::is_link_table(const FileContent& file, const NamedColumns& columns) {
  struct HasRow {};
  try {
    detail::read_link_table(file, columns, [](const LinkRow&) { throw HasRow(); });
  } catch (const HasRow&) {
    return true;
  } catch (const Error&) {
    return false;
  }
  return false;
}
