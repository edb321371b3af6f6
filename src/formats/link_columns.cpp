#include "formats/link_columns.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "formats/link_cells.hpp"
#include "formats/text.hpp"
#include "sixdock/error.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::detail {
namespace {

bool is_among(std::string_view text, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, text) > 0;
}

/// For a row that cannot be read: every name that the cells may hold.
RowEnd any_of_proteins(const Cells& cells) {
  RowEnd end;
  for (const std::string_view text : cells) {
    for (std::string& name : proteins_in(text, "", "")) end.sites.push_back({std::move(name), {}});
    for (const std::string_view name : words(text, ";,/()")) {
      end.sites.push_back({std::string(trim(name, " -")), {}});
    }
  }
  return end;
}

/// A list with a single entry has it for every place.
template <class T>
const T& entry(const std::vector<T>& list, std::size_t place) {
  return list[list.size() == 1 ? 0 : place];
}

/// A link to a peptide's N terminus has the place 0, and one to its C terminus its length + 1.
int as_residue_of(const std::string& peptide, int place) {
  if (!peptide.empty() && place == std::ssize(peptide) + 1) return place - 1;
  return place == 0 ? 1 : place;
}

/// A peptide is of use only with the place of the linked residue in it.
void set_peptide(RowEnd& end, Peptide peptide) {
  const int place = peptide.linked ? as_residue_of(peptide.letters, *peptide.linked) : 0;
  const bool is_inside = place >= 1 && place <= std::ssize(peptide.letters);
  end.peptide = is_inside ? std::move(peptide.letters) : "";
  end.in_peptide = is_inside ? place : 0;
}

/// Of a column such as "Accepted".
std::optional<bool> verdict_in(std::string_view text) {
  if (const auto truth = truth_in(text)) return truth;
  const std::string word = plain_word(text);
  if (is_among(word, {"ACCEPT", "ACCEPTED", "PASS", "PASSED", "VALID"})) return true;
  if (is_among(word, {"REJECT", "REJECTED", "FAIL", "FAILED", "INVALID"})) return false;
  return std::nullopt;
}

/// For one of a header's `classes`.
bool marks_decoy(std::string_view name, std::string_view text) {
  // An isotope's label may be D, and a swap of labels "reverse". Percolator's decoys have -1.
  if (name == "LABEL" && is_among(upper(text), {"D", "REVERSE"})) return false;
  if (is_among(text, {"-1", "-1.0"})) return true;
  return decoy_kind_in(text).value_or(name == "TARGET" && !truth_in(text).value_or(true));
}

/// For one of a header's `verdicts`.
bool marks_failure(std::string_view name, std::string_view text) {
  if (name == "REJECTED") return truth_in(text).value_or(false);
  if (name == "STATUS" && truth_in(text).has_value()) return false;  // It may be any code.
  return !verdict_in(text).value_or(true);
}

class RowReader {
 public:
  RowReader(const LinkHeader& header, const Cells& cells, LinkRow& row)
      : header_(header), cells_(cells), row_(row) {}

  void read() {
    if (header_.score) row_.score = cells_[*header_.score];
    if (header_.fdr) {
      row_.fdr = cell(header_.fdr);
      if (header_.fdr_is_percent && !row_.fdr->empty() && !row_.fdr->ends_with('%'))
        *row_.fdr += '%';
    }
    row_.linker = cell(header_.linker);
    if (is_decoy()) row_.left_out = "decoy";
    if (row_.left_out.empty() && is_one_peptide()) row_.left_out = one_peptide;
    if (!row_.left_out.empty()) return;
    read_ends();
    if (says(header_.passed_flags, false, verdict_in) || any(header_.verdicts, marks_failure)) {
      row_.left_out = "below the engine's threshold";
    }
    if (!cell(header_.bound).empty()) row_.bound = bound();
    if (const std::string_view rank = cell(header_.rank); !rank.empty()) {
      const auto number = parse_residue_number(rank);
      if (!number) throw Error("the rank " + in_quotes(rank) + " is not a whole number");
      row_.has_lower_rank = number->number > 1;
    }
  }

  /// For a row whose ends could not be read.
  RowEnd proteins_of(int side) const {
    const EndColumns& columns = header_.ends[side];
    RowEnd end = any_of_proteins({cell(header_.both_sites ? header_.both_sites : columns.protein)});
    for (std::string& name : proteins_in(cell(columns.protein), ";", cell(columns.description))) {
      end.sites.push_back({std::move(name), {}});
    }
    return end;
  }

 private:
  static constexpr std::string_view one_peptide = "within one peptide";

  std::string_view cell(const Column& column) const {
    if (!column) return "";
    const std::string_view text = cells_[*column];
    if (text.empty() || text.size() > 3 || is_digit(text[0])) return text;
    return is_among(upper(text), {"-", "N/A", "NA", "NAN"}) ? "" : text;
  }

  /// Whether any of these columns has that answer. An empty cell says nothing, but a mark that is
  /// not understood is a fault, as it may mean that the row is no link.
  template <class Meaning>
  bool says(std::span<const std::size_t> columns, bool answer, Meaning meaning) const {
    return std::ranges::any_of(columns, [&](std::size_t column) {
      const std::string_view text = cells_[column];
      if (text.empty() || text == "-") return false;
      if (const std::optional<bool> meant = meaning(text)) return *meant == answer;
      throw Error("the mark " + in_quotes(text) + " in column " + std::to_string(column + 1) +
                  ", " + header_.names[column] +
                  ", is not understood; write TRUE or FALSE, or where " +
                  "the column names a kind, target or decoy");
    });
  }

  bool any(const std::vector<std::size_t>& columns,
           bool (&marks)(std::string_view, std::string_view)) const {
    return std::ranges::any_of(columns, [&](std::size_t column) {
      return !cells_[column].empty() && marks(header_.names[column], cells_[column]);
    });
  }

  double bound() const {
    std::string text(cell(header_.bound));
    std::ranges::replace(text, ',', '.');
    const double length = parse<double>(text).value_or(0);
    if (length > 0 && length < 1e6) return length;
    throw Error("the longest distance " + in_quotes(cell(header_.bound)) +
                " is not a number over 0");
  }

  bool is_decoy() const {
    // T is "true" in a column that asks, and "target" in one that names the kind.
    const auto either = [](std::string_view text) {
      const auto truth = truth_in(text);
      return truth ? truth : decoy_kind_in(text);
    };
    // "Decoy status" may do either, so an F there leaves open what its T means.
    const auto is_decoy_kind = [&](std::size_t i) {
      const bool may_ask = header_.names[i].starts_with("DECOY") &&
                           header_.names[i].find("TARGET") == std::string::npos;
      return says(std::array{i}, true, [&](std::string_view text) {
        const auto kind = decoy_kind_in(text);
        return kind || !may_ask || upper(text) == "F" ? kind : truth_in(text);
      });
    };
    const auto is_decoy_type = [&](std::size_t i) { return upper(cells_[i]).starts_with("DECOY"); };
    return says(header_.decoy_flags, true, either) || says(header_.target_flags, false, truth_in) ||
           std::ranges::any_of(header_.decoy_kinds, is_decoy_kind) ||
           any(header_.classes, marks_decoy) || std::ranges::any_of(header_.types, is_decoy_type);
  }

  bool is_one_peptide() const {
    const EndColumns& second = header_.ends[1];
    const bool has_second_place = !cell(second.residue).empty() || !cell(second.link).empty();
    if (second.protein && cell(second.protein).empty()) {
      // Merged cells that were saved as text leave both proteins empty, which is a fault.
      return !has_second_place || !cell(header_.ends[0].protein).empty();
    }
    // MeroX has a digit in place of the second peptide.
    const std::string_view peptide = cell(second.peptide);
    const bool should_have_peptide = second.peptide && (!second.protein || !peptide.empty());
    if (should_have_peptide && std::ranges::none_of(peptide, is_letter)) return true;
    return std::ranges::any_of(header_.types, [&](std::size_t column) {
      const std::string type = plain_word(cells_[column]);
      // To xQuest, an intralink is a loop such as "AKGKR-K2-K4". To others, it is in one protein.
      if (type == "INTRALINK") {
        return words(cell(header_.both_peptides), "-").size() == 3 ||
               (!header_.both_sites && peptide.empty() && !has_second_place);
      }
      return is_among(type, {"MONOLINK", "MONOLINKED", "DEADEND", "LOOPLINK", "LOOPLINKED",
                             "LINEAR", "UNLINKED"});
    });
  }

  void read_ends() {
    if (header_.both_sites) {
      row_.ends = two_ends_in(cell(header_.both_sites));
    } else {
      row_.ends = {end(header_.ends[0]), end(header_.ends[1])};
    }
    if (row_.ends[1].sites.empty()) {
      row_.ends = {};
      row_.left_out = one_peptide;
      return;
    }
    const auto peptides = two_peptides_in(cell(header_.both_peptides));
    for (const int side : {0, 1}) {
      RowEnd& end = row_.ends[side];
      const bool takes_peptide = peptides && end.peptide.empty();
      if (takes_peptide) set_peptide(end, (*peptides)[side]);
      const bool is_c_terminus =
          takes_peptide && end.in_peptide > 0 && end.in_peptide < (*peptides)[side].linked;
      for (ProteinSite& site : end.sites) {
        if (site.residue && is_c_terminus) --site.residue->number;
        if (site.residue && site.residue->number == 0) site.residue->number = 1;  // The N terminus.
      }
    }
  }

  /// MS Annika counts a peptide's start from 0, and Scout's table of all matches the link's place.
  int counted_from(const Column& column) const {
    const std::string& name = header_.names[*column];
    return is_among(name, {"AINPROTEIN", "BINPROTEIN", "ALPHAPOS", "BETAPOS"}) ? 0 : 1;
  }

  // A peptide that fits several places has a list of them. But 27,0 is a spreadsheet's 27, and
  // 1,234 is a list only if it has two proteins to go with.
  std::vector<ResidueNumber> numbers(const Column& column, std::size_t proteins) const {
    constexpr int longest_protein = 50'000;
    const std::string_view text = cell(column);
    const auto parts = place_in(text) ? Cells{text} : words(text, ";,");
    if (parts.size() == 2 && proteins != 2 && text.find(',') != text.npos) {
      const auto joined = parse<int>(std::string(parts[0]).append(parts[1]));
      const bool may_be_thousands = parts[1].size() == 3 && joined && *joined < longest_protein;
      if (may_be_thousands || row_.source->comma_is_decimal) {
        throw Error(
            "the comma in " + in_quotes(text) +
            " may mark thousands, decimals or a list; write 1234 for one residue, or 1;234");
      }
    }
    std::vector<ResidueNumber> all;
    for (const std::string_view part : parts) {
      const auto one = place_in(trim(part));
      if (!one || std::abs(std::int64_t{one->number}) > 100'000'000) break;
      all.push_back({one->number + 1 - counted_from(column), one->insertion_code});
    }
    if (all.empty() || all.size() < parts.size()) {
      throw Error(in_quotes(text) + " is not a residue number");
    }
    return all;
  }

  std::vector<std::string> proteins(const EndColumns& columns, std::string_view places) const {
    if (!columns.protein) return {""};
    std::string_view names = cell(columns.protein);
    // MaxLynx adds other proteins in brackets, without their numbers.
    if (header_.names[*columns.protein].starts_with("PROTEINS")) {
      names = names.substr(0, names.find('('));
    }
    // A name may hold commas, so they part the proteins only if they part the residues too.
    const bool by_commas = places.find(',') != places.npos && !place_in(places);
    auto all = proteins_in(names, by_commas ? ";," : ";", cell(columns.description));
    if (all.empty()) throw Error("the cell of a protein is empty");
    return all;
  }

  RowEnd end(const EndColumns& columns) const {
    Peptide peptide = peptide_in(cell(columns.peptide));
    const auto link = place_in(cell(columns.link));
    const bool has_residue = !cell(columns.residue).empty();
    const bool has_start =
        !has_residue && !cell(columns.start).empty() && (columns.link || peptide.linked);
    const Column& listing = has_start                      ? columns.start
                            : has_residue || !columns.link ? columns.residue
                                                           : columns.link;
    const std::vector<std::string> names = proteins(columns, cell(listing));
    const bool is_by_peptide = !columns.protein || (cell(listing).empty() && peptide.linked);
    const bool is_lone_number = !is_by_peptide && link && listing == columns.link;
    if (!peptide.linked && link && !is_lone_number)
      peptide.linked = numbers(columns.link, 1)[0].number;

    RowEnd end;
    if (is_by_peptide || !listing) {
      set_peptide(end, peptide);
      if (end.peptide.empty()) {
        throw Error("nothing says which residue of " + in_quotes(cell(columns.peptide)) +
                    " is linked. The columns are: " + header_.shown + ". " + how_to_name_columns());
      }
      for (const std::string& name : names) end.sites.push_back({name, {}});
      return end;
    }
    const std::vector<ResidueNumber> places = numbers(listing, names.size());
    const std::vector<ResidueNumber> links =
        has_start && !peptide.linked ? numbers(columns.link, names.size())
                                     : std::vector{ResidueNumber{peptide.linked.value_or(1)}};
    const std::size_t count = std::max(names.size(), places.size());
    for (const std::size_t size : {names.size(), places.size(), links.size()}) {
      if (size == 1 || size == count) continue;
      throw Error("the proteins " + in_quotes(cell(columns.protein)) +
                  " do not go with the residues " + in_quotes(cell(listing)));
    }
    for (std::size_t i = 0; i < count; ++i) {
      ResidueNumber residue = entry(places, i);
      const int written = entry(links, i).number;
      const int place = as_residue_of(peptide.letters, written);
      // To MeroX, a protein's first peptide starts at 0.
      if (has_start) residue = {(residue.number == 0 ? 1 : residue.number) + place - 1};
      if (!has_start && place < written) --residue.number;  // It was one past the C terminus.
      end.sites.push_back({entry(names, i), residue});
    }
    end.may_count_in_peptide = is_lone_number && !peptide.letters.empty();
    set_peptide(end, peptide);
    if (end.may_count_in_peptide) end.peptide = peptide.letters;
    return end;
  }

  const LinkHeader& header_;
  const Cells& cells_;
  LinkRow& row_;
};

}  // namespace

void read_link_row(const LinkHeader& header, Cells cells, LinkRow& row) {
  const std::size_t width = header.names.size();
  while (cells.size() > width && cells.back().empty()) cells.pop_back();
  if (cells.size() > width || cells.size() < header.needed) {
    row.fault = "it has " + std::to_string(cells.size()) + " fields, but the header has " +
                std::to_string(width);
    row.ends.fill(any_of_proteins(cells));
    return;
  }
  cells.resize(width);
  RowReader reader(header, cells, row);
  try {
    reader.read();
  } catch (const Error& error) {
    row.fault = error.what();
    row.ends = {reader.proteins_of(0), reader.proteins_of(1)};
  }
}

bool lies_past_peptide(const RowEnd& end) {
  const auto last = end.in_peptide > 0 ? end.in_peptide : std::ssize(end.peptide) + 1;
  return end.may_count_in_peptide && end.sites[0].residue->number > last;
}

void settle(LinkRow& row) {
  if (row.has_lower_rank && row.left_out.empty() && !row.source->ranks_are_places) {
    row.left_out = "of lower rank";
  }
  for (RowEnd& end : row.ends) {
    if (!std::exchange(end.may_count_in_peptide, false)) continue;
    if (row.source->counts_in_protein) {
      if (end.in_peptide == 0) end.peptide.clear();
      continue;
    }
    set_peptide(end, {end.peptide, end.sites[0].residue->number});
    for (ProteinSite& site : end.sites) site.residue.reset();
  }
}

}  // namespace sixdock::detail
