#include "sixdock/links/table.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "formats/fasta.hpp"
#include "formats/link_header.hpp"
#include "formats/link_table.hpp"
#include "formats/text.hpp"
#include "links/names.hpp"
#include "links/row_store.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::links {
namespace {

using detail::brief;
using detail::in_quotes;
using detail::upper;

std::string file_name(const LinkRow& row) {
  return std::filesystem::path(row.source->file).filename().string();
}

/// From a row that is called "sheet DSS, row 3". Else empty.
std::string sheet_name(const LinkRow& row) {
  constexpr std::string_view before = "sheet ";
  const std::string& word = row.source->line_word;
  return word.starts_with(before) ? word.substr(before.size(), word.rfind(',') - before.size())
                                  : "";
}

FileContent content_of(const TableFile& file) {
  const auto* path = std::get_if<std::filesystem::path>(&file);
  return path != nullptr ? detail::open_file(*path) : std::get<FileContent>(file);
}

/// Throws the row's fault unless the cell is a number that can be read in one way only.
double number_in(const LinkRow& row, const std::string& cell, const std::string& what) {
  std::string text(detail::trim(cell, " %"));
  if (const std::size_t comma = text.find(','); comma != std::string::npos) {
    const bool may_be_thousands = text.size() == comma + 4 && !text.starts_with("0,");
    if (may_be_thousands && !row.source->comma_is_decimal) {
      throw Error("the comma in the " + what + " " + in_quotes(cell) +
                  " may mark decimals or thousands; use a point");
    }
    text[comma] = '.';
  }
  const auto value = detail::parse<double>(text);
  if (!value || std::isnan(*value)) {
    throw Error("the " + what + " " + in_quotes(cell) + " is not a number");
  }
  return cell.ends_with('%') ? *value / 100 : *value;
}

/// Of "<0.01", its limit.
double fdr_of(const LinkRow& row) {
  const double fdr = number_in(row, row.fdr->substr(row.fdr->starts_with('<') ? 1 : 0), "FDR");
  if (std::abs(fdr) <= 1) return fdr;  // xQuest's estimates can be a little below 0.
  throw Error("the FDR " + in_quotes(*row.fdr) +
              " is not from 0 to 1; if the column holds percentages, give them or its name a %");
}

void apply_filters(LinkRow& row, const TableOptions& options) {
  const bool by_score = options.min_score || options.max_score;
  const double max_fdr = options.max_fdr.value_or(usual_max_fdr);
  const bool by_fdr = max_fdr < 1 && (options.max_fdr || !row.fdr.value_or("").empty());
  if (by_score && !row.score) {
    throw Error(row.source->file + ": it has no column of scores to filter by");
  }
  if (by_fdr && !row.fdr) {
    throw Error(row.source->file + ": it has no column of FDRs or q-values; filter it by score");
  }
  try {
    if (by_fdr && fdr_of(row) > max_fdr) row.left_out = "by FDR";
    if (!by_score) return;
    const double score = number_in(row, *row.score, "score");
    if (score < options.min_score.value_or(score) || score > options.max_score.value_or(score)) {
      row.left_out = "by score";
    }
  } catch (const Error& error) {
    if (row.left_out.empty()) row.fault = error.what();
  }
}

void require_valid(const TableOptions& options) {
  if (!(0 <= options.min_distance &&
        options.min_distance <= options.max_distance.value_or(options.usual_bound))) {
    throw Error("the shortest distance must be 0 or more, and " + option("max_distance", "--max") +
                " no less");
  }
  for (const auto& [name, bound] : options.linkers) {
    if (bound >= options.min_distance) continue;
    throw Error("the bound of " + in_quotes(name) + " must be " + brief(options.min_distance) +
                " or more");
  }
  if (options.max_fdr && !(*options.max_fdr >= 0 && *options.max_fdr <= 1)) {
    throw Error(option("max_fdr") + " must be from 0 to 1: 5% is 0.05");
  }
  detail::require_roles(options.columns);
}

/// Gives each row its bound, and keeps track of which linkers there are.
class LinkerBounds {
 public:
  explicit LinkerBounds(const TableOptions& options) : options_(options) {}

  double of(const LinkRow& row) {
    const auto [known, is_new] = bounds_.try_emplace({row.source, row.linker, row.bound}, endless);
    if (!is_new) return known->second;
    // A row may name several linkers, each of which has made the link.
    auto linkers = detail::words(row.linker, ";");
    if (linkers.empty()) linkers.emplace_back("");
    for (const std::string_view linker : linkers) {
      known->second = std::min(known->second, of(std::string(detail::trim(linker)), row));
    }
    return known->second;
  }

  void check(const Log& log) const {
    const std::vector<std::string> seen(seen_.begin(), seen_.end());
    for (const auto& [name, bound] : options_.linkers) {
      if (used_.contains(name)) continue;
      throw Error("no linker or table is called " + in_quotes(name) + "; the rows name " +
                  (seen.empty() ? "none" : detail::listed(seen)));
    }
    if (seen.size() < 2 || unbounded_.size() < 2) return;
    detail::warn(log, "the linkers " + detail::listed({unbounded_.begin(), unbounded_.end()}) +
                          " all get a bound of " +
                          brief(options_.max_distance.value_or(options_.usual_bound)) +
                          " A; give each its own with " + option("linkers", "--linker"));
  }

 private:
  double of(const std::string& linker, const LinkRow& row) {
    if (!linker.empty()) seen_.insert(upper(linker));
    for (const std::string& own : {linker, sheet_name(row), row.source->file, file_name(row)}) {
      for (const auto& [name, bound] : options_.linkers) {
        if (upper(name) != upper(own)) continue;
        used_.insert(name);
        return bound;
      }
    }
    if (!linker.empty()) unbounded_.insert(upper(linker));
    return options_.max_distance.value_or(row.bound.value_or(options_.usual_bound));
  }

  static constexpr double endless = std::numeric_limits<double>::infinity();

  const TableOptions& options_;
  std::map<std::tuple<std::shared_ptr<const TableSource>, std::string, std::optional<double>>,
           double>
      bounds_;
  std::set<std::string> seen_;
  std::set<std::string> used_;
  std::set<std::string> unbounded_;
};

/// Counts a row that is no link, and stores one that has two ends.
void take_row(LinkRow& row, const TableOptions& options, RowStore& store, LinkTable& table) {
  constexpr std::size_t most_faults = 10'000;
  ++table.account.rows;
  const bool has_ends = row.fault.empty() && !row.ends[0].sites.empty();
  if (has_ends && row.left_out.empty()) apply_filters(row, options);
  if (!row.fault.empty()) {
    row.left_out = "unreadable";
    table.faulty.push_back(row);
  }
  if (table.faulty.size() > most_faults) {
    throw Error(table.faulty.front().where() + ": " + table.faulty.front().fault +
                " (the first of over 10,000 rows that cannot be read)");
  }
  if (has_ends) {
    store.add(row);
  } else {
    ++table.account.left_out[std::string(row.left_out)];
  }
}

/// Counts the stored rows, and says what the default FDR has cost. Throws if no link is left.
void finish_account(LinkTable& table, const TableOptions& options, const Log& log) {
  bool has_links = false;
  for (std::size_t i = 0; i < table.rows->size(); ++i) {
    const LinkRow row = table.rows->row(i);
    has_links = has_links || row.left_out.empty();
    ++table.account.left_out[std::string(row.left_out.empty() ? why_unplaced(row) : row.left_out)];
  }
  std::string advice;
  if (!options.max_fdr && table.account.left_out.contains("by FDR")) {
    advice = "Rows with an FDR over " + brief(usual_max_fdr) + " are left out; " +
             option("max_fdr=1") + " keeps them";
  }
  if (!has_links && !table.faulty.empty()) {
    throw Error(table.faulty.front().where() + ": " + table.faulty.front().fault);
  }
  if (!has_links) {
    throw Error(table.name + ": no link is left (" + table.account.text() + ")" +
                (advice.empty() ? "" : ". " + advice));
  }
  if (!advice.empty()) detail::inform(log, advice);
}

std::string site_text(const ProteinSite& site, const RowEnd& end) {
  if (!site.residue) return site.protein + " " + end.peptide + ":" + std::to_string(end.in_peptide);
  return site.protein + " " + detail::residue_text(*site.residue);
}

/// The same for all rows that join the same residues, whichever way round.
std::set<std::set<std::string>> identity_of(const LinkRow& row) {
  std::set<std::set<std::string>> ends;
  for (const RowEnd& end : row.ends) {
    std::set<std::string> sites;
    for (const ProteinSite& site : end.sites) sites.insert(site_text(site, end) + "@" + end.atom);
    ends.insert(std::move(sites));
  }
  return ends;
}

}  // namespace

void Account::add(const Link& link, const std::string& reason) {
  if (reason.empty()) {
    ++kept;
    left_out["repeated"] += link.rows.size() - 1;
  } else {
    left_out[reason] += link.rows.size();
  }
}

std::string Account::text() const {
  std::string text = std::to_string(rows) + (rows == 1 ? " row: " : " rows: ") +
                     std::to_string(kept) + (kept == 1 ? " link kept" : " links kept");
  const char* separator = "; left out: ";
  for (const auto& [reason, count] : left_out) {
    if (count == 0) continue;
    text.append(std::exchange(separator, ", ")).append(std::to_string(count)) += ' ' + reason;
  }
  return text;
}

std::string Link::end_text(int side) const {
  std::string text;
  for (const ProteinSite& site : row.ends[side].sites) {
    text += (text.empty() ? "" : " or ") + site_text(site, row.ends[side]);
  }
  return text;
}

std::string Link::note() const {
  std::string text = end_text(0) + " - " + end_text(1);
  if (!row.linker.empty()) text += ", " + row.linker;
  if (!row.score.value_or("").empty()) text += ", score " + *row.score;
  if (!row.fdr.value_or("").empty()) text += ", FDR " + *row.fdr;
  text += ", " + file_name(row) + " " + row.place();
  if (rows.size() > 1) text += " and " + std::to_string(rows.size() - 1) + " more";
  // A restraints file must take it for one comment.
  std::ranges::replace_if(
      text, [](char c) { return static_cast<unsigned char>(c) < ' ' || c == '"'; }, ' ');
  return text;
}

std::vector<Link> distinct_links(std::vector<LinkRow> rows) {
  std::vector<Link> links;
  std::map<std::set<std::set<std::string>>, std::size_t> indices;
  for (LinkRow& row : rows) {
    const auto [index, is_new] = indices.try_emplace(identity_of(row), links.size());
    Link& link = is_new ? links.emplace_back(Link{.id = row.index}) : links[index->second];
    link.rows.push_back(row.where());
    if (!is_new && *row.bound >= link.bound) continue;
    link.bound = *row.bound;
    link.row = std::move(row);
  }
  return links;
}

LinkTable link_table(std::span<const TableFile> tables, std::span<const TableFile> fasta,
                     const TableOptions& options, const Log& log) {
  require_valid(options);
  const auto store = std::make_shared<RowStore>();
  LinkTable table{.min_distance = options.min_distance, .rows = store};
  LinkerBounds bounds(options);
  std::vector<std::string> names;
  std::set<std::string> roles;
  for (const TableFile& file : tables) {
    const FileContent content = content_of(file);
    if (names.empty() || names.back() != content.name) names.push_back(content.name);
    roles.merge(detail::read_link_table(content, options.columns, [&](LinkRow& row) {
      row.bound = bounds.of(row);
      take_row(row, options, *store, table);
    }));
  }
  table.name = detail::listed(names);
  for (const auto& [role, name] : options.columns) {
    if (roles.contains(role) || name.empty()) continue;
    throw Error(table.name + ": there is no column " + in_quotes(name) + " to take for " + role);
  }
  for (const TableFile& file : fasta) {
    detail::InputFile input(content_of(file));
    std::ranges::move(detail::read_fasta(input), std::back_inserter(table.fasta));
  }
  finish_account(table, options, log);
  bounds.check(log);
  return table;
}

LinkTable read_table(const std::filesystem::path& path, const TableOptions& options,
                     const Log& log) {
  return link_table(std::array{TableFile(path)}, {}, options, log);
}

}  // namespace sixdock::links
