#include "sixdock/links.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "formats/link_table.hpp"
#include "formats/text.hpp"

namespace sixdock {
namespace detail {
namespace {

using Kind = LinkRow::Kind;
using Places = std::vector<const ProteinChain*>;

/// A chain or an atom name must be a single field in a line of the restraints file.
void require_word(const std::string& text, const std::string& role) {
  const bool plain = text.find_first_of(" ,;#\"") == std::string::npos;
  if (!text.empty() && plain && std::ranges::all_of(text, is_printable)) return;
  throw Error(in_quotes(text) + " cannot be the name of " + role);
}

void require_valid(const LinkOptions& options) {
  if (!(0 <= options.min_distance && options.min_distance <= options.max_distance)) {
    throw Error("--min must be from 0 to --max");
  }
  for (const ProteinChain& place : options.chains) require_word(place.chain, "a chain");
}

/// The names that are just what was typed; failing that, those with such a part; failing that,
/// such a part in any letter case.
std::vector<std::string> proteins_called(const std::string& typed,
                                         const std::vector<std::string>& proteins) {
  if (std::ranges::count(proteins, typed) > 0) return {typed};
  std::vector<std::string> exact;
  std::vector<std::string> loose;
  for (const std::string& protein : proteins) {
    auto parts = words(protein, "|/ ");
    parts.emplace_back(protein);
    if (std::ranges::count(parts, typed) > 0) exact.push_back(protein);
    if (std::ranges::count(parts, upper(typed), upper) > 0) loose.push_back(protein);
  }
  return exact.empty() ? loose : exact;
}

std::map<std::string, Places> place_proteins(const InputFile& file,
                                             const std::vector<LinkRow>& rows,
                                             const std::vector<ProteinChain>& chains) {
  std::set<std::string> seen;
  for (const LinkRow& row : rows) {
    if (row.kind == Kind::link) seen.insert({row.first.protein, row.second.protein});
  }
  if (seen.empty()) file.fail("it holds only decoys, ambiguous links and links within a peptide");
  const std::vector<std::string> proteins(seen.begin(), seen.end());
  if (chains.empty()) {
    file.fail("say which chain each protein is, as in --receptor NAME=A --ligand NAME=B; it has " +
              excerpt(listed(proteins), 2000));
  }
  std::map<std::string, Places> places;
  for (const ProteinChain& place : chains) {
    const auto found = proteins_called(place.protein, proteins);
    if (found.size() != 1) {
      file.fail((found.empty() ? "no protein is called " : "several proteins are called ") +
                in_quotes(place.protein) + "; it has " +
                excerpt(listed(found.empty() ? proteins : found), 2000));
    }
    places[found.front()].push_back(&place);
  }
  return places;
}

std::string end_text(const RowEnd& end, const ProteinChain& place, const LinkOptions& options) {
  const std::string atom = options.atom.value_or(end.atom.empty() ? "CA" : end.atom);
  require_word(atom, "an atom");
  return place.chain + " " + std::to_string(std::int64_t{end.residue.number} + place.offset) +
         std::string(trim({&end.residue.insertion_code, 1})) + " " + atom;
}

/// Sorts rows into restraints and the reasons for leaving them out.
class LinkFilter {
 public:
  LinkFilter(std::map<std::string, Places> places, const LinkOptions& options)
      : places_(std::move(places)), options_(options) {}

  void add(const LinkRow& row) {
    if (const char* reason = keep(row)) ++left_out_[reason];
  }

  const std::string& text() const { return text_; }
  bool has_self_links() const { return has_self_links_; }

  std::string summary() const {
    std::string text = std::to_string(kept_.size()) + (kept_.size() == 1 ? " link" : " links");
    const char* separator = " kept; left out: ";
    for (const auto& [reason, count] : left_out_) {
      text.append(std::exchange(separator, ", ")).append(std::to_string(count)) += ' ' + reason;
    }
    return left_out_.empty() ? text + " kept" : text;
  }

 private:
  /// Adds the row's restraint and returns null, or returns why the row is left out.
  const char* keep(const LinkRow& row) {
    if (row.kind == Kind::decoy) return "decoy";
    if (row.kind == Kind::one_peptide) return "within one peptide";
    if (row.kind == Kind::ambiguous) return "ambiguous";
    if (!places_.contains(row.first.protein) || !places_.contains(row.second.protein)) {
      return "of other proteins";
    }
    const std::vector<std::string> ways = ways_to_place(row);
    if (ways.empty()) return "within one body";
    const bool self_link = row.first.protein == row.second.protein;
    if (ways.size() > (self_link ? 2 : 1)) {
      throw Error("a link from " + in_quotes(row.first.protein) + " to " +
                  in_quotes(row.second.protein) +
                  " could join several pairs of chains; name one copy of each protein");
    }
    if (!kept_.insert(std::ranges::min(ways)).second) return "repeated";
    has_self_links_ = has_self_links_ || self_link;
    text_ += ways.front() + " " + brief(options_.min_distance) + " " +
             brief(options_.max_distance) + "\n";
    return nullptr;
  }

  /// Those that keep the row's order come first.
  std::vector<std::string> ways_to_place(const LinkRow& row) const {
    std::vector<std::string> ways;
    for (const auto& [from, to] : {std::pair(row.first, row.second), {row.second, row.first}}) {
      for (const ProteinChain* a : places_.at(from.protein)) {
        for (const ProteinChain* b : places_.at(to.protein)) {
          if (a->body >= b->body) continue;
          ways.push_back(end_text(from, *a, options_) + " " + end_text(to, *b, options_));
        }
      }
    }
    return ways;
  }

  std::map<std::string, Places> places_;
  const LinkOptions& options_;
  std::set<std::string> kept_;
  std::map<std::string, std::size_t> left_out_;
  std::string text_;
  bool has_self_links_ = false;
};

}  // namespace
}  // namespace detail

std::string restraints_from_links(const std::filesystem::path& table, const LinkOptions& options,
                                  const Log& log) {
  using namespace detail;
  require_valid(options);
  InputFile file(table);
  file.expect({Content::text}, "a table of cross-links");
  file.refuse_gzip_bombs();
  const std::vector<LinkRow> rows = read_link_table(file);
  LinkFilter filter(place_proteins(file, rows, options.chains), options);
  for (const LinkRow& row : rows) filter.add(row);
  const std::string account = std::to_string(rows.size()) + " rows: " + filter.summary();
  if (filter.text().empty())
    file.fail("no link joins the chains that were named (" + account + ")");
  inform(log, account);
  if (filter.has_self_links()) {
    inform(log, "A link between two copies of a protein may hold either way round: use --homomer");
  }
  return "# chain1 resi1 atom1 chain2 resi2 atom2 min max\n" + filter.text();
}

}  // namespace sixdock
