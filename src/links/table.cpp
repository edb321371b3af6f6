#include "sixdock/links/table.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "formats/fasta.hpp"
#include "formats/link_table.hpp"
#include "formats/text.hpp"

namespace sixdock::links {
namespace {

using detail::brief;
using detail::in_quotes;
using detail::upper;

std::string file_name(const LinkRow& row) {
  return std::filesystem::path(row.file).filename().string();
}

/// Throws the row's fault unless the cell is a number that can be read in one way only.
double number_in(const LinkRow& row, const std::string& cell, const std::string& what) {
  std::string text(detail::trim(cell, " %"));
  if (const std::size_t comma = text.find(','); comma != std::string::npos) {
    const bool may_be_thousands = text.size() == comma + 4 && !text.starts_with("0,");
    if (may_be_thousands && !row.comma_is_decimal) {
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

double fdr_of(const LinkRow& row) {
  const double fdr = number_in(row, row.fdr.value_or(""), "FDR");
  if (fdr >= 0 && fdr <= 1) return fdr;
  throw Error("the FDR " + in_quotes(row.fdr.value_or("")) +
              " is not from 0 to 1; if the column holds percentages, give them a %");
}

void apply_filters(LinkRow& row, const TableOptions& options) {
  const bool by_score = options.min_score || options.max_score;
  if (by_score && !row.score) throw Error(row.file + ": it has no column of scores to filter by");
  if (options.max_fdr && !row.fdr) {
    throw Error(row.file + ": it has no column of FDRs or q-values; filter it by score");
  }
  try {
    if (options.max_fdr && fdr_of(row) > *options.max_fdr) row.left_out = "by FDR";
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
  if (!(0 <= options.min_distance && options.min_distance <= options.max_distance)) {
    throw Error("the shortest distance must be 0 or more, and " + option("max_distance", "--max") +
                " no less");
  }
  for (const auto& [name, bound] : options.linkers) {
    if (bound >= options.min_distance) continue;
    throw Error("the bound of " + in_quotes(name) + " must be " + brief(options.min_distance) +
                " or more");
  }
  if (options.max_fdr && !(*options.max_fdr >= 0 && *options.max_fdr < 1)) {
    throw Error(option("max_fdr") + " must be from 0 to under 1: 5% is 0.05");
  }
}

/// Gives each row its bound, and keeps track of which linkers there are.
class LinkerBounds {
 public:
  explicit LinkerBounds(const TableOptions& options) : options_(options) {}

  /// A row may name several linkers, each of which has made the link.
  double of(const LinkRow& row) {
    std::optional<double> tightest;
    auto linkers = detail::words(row.linker, ";");
    if (linkers.empty()) linkers.emplace_back("");
    for (const std::string_view linker : linkers) {
      const double bound = of(std::string(detail::trim(linker)), row);
      tightest = std::min(bound, tightest.value_or(bound));
    }
    return *tightest;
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
                          " all get a bound of " + brief(options_.max_distance) +
                          " A; give each its own with " + option("linkers", "--linker"));
  }

 private:
  double of(const std::string& linker, const LinkRow& row) {
    if (!linker.empty()) seen_.insert(upper(linker));
    for (const std::string& own : {linker, row.file, file_name(row)}) {
      for (const auto& [name, bound] : options_.linkers) {
        if (upper(name) != upper(own)) continue;
        used_.insert(name);
        return bound;
      }
    }
    if (!linker.empty()) unbounded_.insert(upper(linker));
    return options_.max_distance;
  }

  const TableOptions& options_;
  std::set<std::string> seen_;
  std::set<std::string> used_;
  std::set<std::string> unbounded_;
};

void warn_if_unfiltered(const std::vector<Link>& links, const Log& log) {
  constexpr double usual_limit = 0.05;  // The most that the field's guidelines accept.
  const auto is_over = [](const Link& link) {
    std::string text = link.row.fdr.value_or("");
    std::ranges::replace(text, ',', '.');
    const double value = detail::parse<double>(detail::trim(text, " %")).value_or(0);
    return value > (text.ends_with('%') ? 100 : 1) * usual_limit;
  };
  const auto first = std::ranges::find_if(links, is_over);
  if (first == links.end()) return;
  detail::warn(log, "the FDR is over " + brief(usual_limit) + " for " +
                        std::to_string(std::ranges::count_if(links, is_over)) +
                        " of the links, first in " + first->row.where() + "; " +
                        option("max_fdr=0.05") + " would leave those out");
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
  const std::size_t is_kept = reason.empty() ? 1 : 0;
  kept += is_kept;
  left_out[reason.empty() ? "repeated" : reason] += link.rows.size() - is_kept;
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
  text += ", " + file_name(row) + " " + row.place;
  if (rows.size() > 1) text += " and " + std::to_string(rows.size() - 1) + " more";
  // A restraints file must take it for one comment.
  std::ranges::replace_if(
      text, [](char c) { return static_cast<unsigned char>(c) < ' ' || c == '"'; }, ' ');
  return text;
}

LinkTable link_table(std::vector<LinkRow> rows, std::vector<FastaEntry> fasta,
                     const TableOptions& options, const Log& log) {
  require_valid(options);
  LinkTable table{.min_distance = options.min_distance, .fasta = std::move(fasta)};
  table.account.rows = rows.size();
  LinkerBounds bounds(options);
  std::map<std::set<std::set<std::string>>, std::size_t> indices;
  std::vector<std::string> files;
  for (LinkRow& row : rows) {
    if (files.empty() || files.back() != row.file) files.push_back(row.file);
    const double bound = bounds.of(row);
    if (row.left_out.empty() && row.fault.empty()) {
      table.ends.insert(table.ends.end(), row.ends.begin(), row.ends.end());
      apply_filters(row, options);
    }
    if (!row.fault.empty()) {
      ++table.account.left_out["unreadable"];
      table.faulty.push_back(std::move(row));
    } else if (!row.left_out.empty()) {
      ++table.account.left_out[row.left_out];
    } else {
      const auto [index, is_new] = indices.try_emplace(identity_of(row), table.links.size());
      Link& link = is_new ? table.links.emplace_back() : table.links[index->second];
      link.rows.push_back(row.where());
      if (is_new || bound < link.bound) link = {std::move(row), bound, std::move(link.rows)};
    }
  }
  table.name = detail::listed(files);
  if (table.links.empty() && !table.faulty.empty()) {
    throw Error(table.faulty.front().where() + ": " + table.faulty.front().fault);
  }
  if (table.links.empty()) {
    throw Error(table.name + ": no link is left (" + table.account.text() + ")");
  }
  bounds.check(log);
  if (!options.max_fdr) warn_if_unfiltered(table.links, log);
  return table;
}

LinkTable read_table(const std::filesystem::path& path, const TableOptions& options,
                     const Log& log) {
  detail::InputFile file(path);
  return link_table(detail::read_link_table(file), {}, options, log);
}

std::vector<std::string> names_called(const std::string& typed,
                                      const std::vector<std::string>& names) {
  if (std::ranges::count(names, typed) > 0) return {typed};
  std::vector<std::string> exact;
  std::vector<std::string> loose;
  for (const std::string& name : names) {
    auto parts = detail::words(name, "|/ ");
    parts.emplace_back(name);
    if (std::ranges::count(parts, typed) > 0) exact.push_back(name);
    if (std::ranges::count(parts, upper(typed), upper) > 0) loose.push_back(name);
  }
  return exact.empty() ? loose : exact;
}

}  // namespace sixdock::links

std::vector<sixdock::LinkRow> sixdock::read_link_rows(const FileContent& file) {
  detail::InputFile input(file);
  return detail::read_link_table(input);
}

std::vector<sixdock::FastaEntry> sixdock::read_fasta(const FileContent& file) {
  detail::InputFile input(file);
  return detail::read_fasta(input);
}
