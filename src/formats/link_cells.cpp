#include "formats/link_cells.hpp"

#include <algorithm>
#include <map>

#include "formats/text.hpp"
#include "sixdock/error.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::detail {
namespace {

constexpr bool is_capital(char c) {
  return c >= 'A' && c <= 'Z';
}

/// From "R.PEPK.A" or "[R].PEPK.[A]".
std::string_view without_neighbours(std::string_view text) {
  const std::size_t first = text.find('.');
  const std::size_t last = text.rfind('.');
  if (first == 0 || first >= last || last + 1 == text.size()) return text;
  const bool has_both = (first == 1 && last + 2 == text.size()) ||
                        (text[0] == '[' && text[first - 1] == ']' && text[last + 1] == '[');
  return has_both ? text.substr(first + 1, last - first - 1) : text;
}

/// MeroX's "[PEPmK]", with a brace at a protein's end. Its m is an oxidised M, and B a capped C.
bool is_merox_peptide(std::string_view text) {
  return text.size() > 3 && text.find_first_of("[{") == 0 &&
         text.find_first_of("]}") == text.size() - 1;
}

/// The text before a last "(12)", and that number.
std::optional<std::pair<std::string_view, int>> numbered_name(std::string_view text) {
  const std::size_t open = text.rfind('(');
  if (open == text.npos || !text.ends_with(')')) return std::nullopt;
  const auto number = parse<int>(text.substr(open + 1, text.size() - open - 2));
  if (!number || *number < 0) return std::nullopt;
  return std::pair(trim(text.substr(0, open)), *number);
}

/// Two sets of words in capitals, which mean yes and no.
class Answers {
 public:
  Answers(std::string_view yes, std::string_view no) {
    for (const std::string_view word : words(yes)) meanings_.emplace(word, true);
    for (const std::string_view word : words(no)) meanings_.emplace(word, false);
  }

  std::optional<bool> operator()(std::string_view cell) const {
    std::string word = upper(cell);
    std::erase_if(word, [](char c) { return c == ' ' || c == '-' || c == '_'; });
    const auto found = meanings_.find(word);
    return found == meanings_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::map<std::string, bool> meanings_;
};

}  // namespace

// Modifications are in brackets, or in small letters among capitals. Some engines put the linked
// residue itself in brackets.
Peptide peptide_in(std::string_view cell) {
  std::string text(without_neighbours(cell));
  if (is_merox_peptide(text)) {
    text = upper(trim(text, "[]{}"));
    std::ranges::replace(text, 'B', 'C');
  }
  if (std::ranges::none_of(text, is_capital)) text = upper(text);
  Peptide peptide;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '(' || c == '[') ++depth;
    if (c == ')' || c == ']') --depth;
    if (!is_capital(c)) continue;
    const bool is_marked = i > 0 && text[i - 1] == '[' && text[i + 1] == ']';
    if (depth == 0 || is_marked) peptide.letters += c;
    if (is_marked && !peptide.linked) peptide.linked = static_cast<int>(peptide.letters.size());
  }
  return peptide;
}

std::optional<std::array<Peptide, 2>> two_peptides_in(std::string_view cell) {
  using Texts = std::array<std::string_view, 2>;
  const auto made = [](Texts peptides, std::optional<int> first, std::optional<int> second) {
    std::array<Peptide, 2> both{Peptide{peptide_in(peptides[0]).letters, first},
                                Peptide{peptide_in(peptides[1]).letters, second}};
    return first && second ? std::optional(std::move(both)) : std::nullopt;
  };
  if (const std::size_t start = cell.find("P1_"); start != cell.npos) {
    const auto parts = words(cell.substr(start, cell.find(';', start) - start));
    if (parts.size() < 4 || !parts[1].starts_with("P2_")) return std::nullopt;
    return made({parts[0].substr(3), parts[1].substr(3)}, parse<int>(parts[2]),
                parse<int>(parts[3]));
  }
  const auto parts = words(cell, "-");
  if (parts.size() == 4 && upper(parts[2])[0] == 'A' && upper(parts[3])[0] == 'B') {
    return made({parts[0], parts[1]}, parse<int>(parts[2].substr(1)),
                parse<int>(parts[3].substr(1)));
  }
  if (parts.size() != 2) return std::nullopt;
  const auto first = numbered_name(parts[0]);
  const auto second = numbered_name(parts[1]);
  if (!first || !second) return std::nullopt;
  return made({first->first, second->first}, first->second, second->second);
}

// A name may hold brackets, dashes and slashes too, so a site ends only after a number.
std::array<RowEnd, 2> two_ends_in(std::string_view cell) {
  std::array<RowEnd, 2> ends;
  std::size_t start = 0;
  int side = 0;
  for (std::size_t stop = 1; stop <= cell.size(); ++stop) {
    const char next = stop < cell.size() ? cell[stop] : '/';
    if (cell[stop - 1] != ')' || (next != '-' && next != '/')) continue;
    const auto site = numbered_name(cell.substr(start, stop - start));
    if (!site) continue;
    const ProteinSite found{std::string(trim(site->first, " /")), ResidueNumber{site->second}};
    const auto is_same = [&](const ProteinSite& other) {
      return other.protein == found.protein && other.residue->number == site->second;
    };
    if (std::ranges::none_of(ends[side].sites, is_same)) ends[side].sites.push_back(found);
    side = next == '-' ? 1 : 0;
    start = stop + 1;
  }
  const std::size_t unread = ends[1].sites.empty() ? 0 : start - 2;
  if (cell.find(")-", unread) != cell.npos) {
    throw Error("expected sites such as P1(12)-P2(34), not " + in_quotes(cell));
  }
  return ends;
}

std::vector<std::string> proteins_in(std::string_view cell, std::string_view separators,
                                     std::string_view descriptions) {
  // MeroX gives a whole FASTA heading, and then in brackets others whose numbers it does not give.
  if (cell.starts_with('>') || cell.starts_with("DEC_>")) {
    return {std::string(trim(cell.substr(0, cell.find("(>")), " >"))};
  }
  const auto rests = words(descriptions, ";");
  std::vector<std::string> names;
  for (const std::string_view text : words(cell, separators)) {
    std::string& name = names.emplace_back(trim(text));
    if ((name != "sp" && name != "tr") || names.size() > rests.size()) continue;
    const auto rest = words(rests[names.size() - 1]);
    for (std::size_t i = 0; i < rest.size() && i < 2; ++i) name.append("|").append(rest[i]);
  }
  return names;
}

std::optional<ResidueNumber> place_in(std::string_view cell) {
  if (const auto number = parse_residue_number(cell)) return number;
  const std::string text = upper(cell);
  if (text.starts_with("N-TERM") || text.starts_with("NTERM")) return ResidueNumber{0};
  const bool follows_residue = text.size() > 1 && is_digit(text[1]) &&
                               (is_capital(text[0]) || text.find_first_of("{}") == 0);
  return follows_residue ? parse_residue_number(cell.substr(1)) : std::nullopt;
}

std::optional<bool> truth_in(std::string_view cell) {
  static const Answers answers(
      "TRUE T YES Y + 1 1.0 1,0 WAHR VRAI VERDADERO VERDADEIRO VERO WAAR PRAWDA PRAVDA SANT SAND "
      "TOSI \u0418\u0421\u0422\u0418\u041D\u0410",
      "FALSE F NO N 0 0.0 0,0 FALSCH FAUX FALSO ONWAAR FA\u0141SZ NEPRAVDA FALSKT FALSK "
      "EP\u00C4TOSI \u041B\u041E\u0416\u042C");
  return answers(cell);
}

std::optional<bool> decoy_kind_in(std::string_view cell) {
  static const Answers answers(
      "D TD DT DD DECOY TARGETDECOY DECOYTARGET DECOYDECOY REVERSE FULLDECOY ALPHATARGET "
      "BETATARGET",
      "T TT TARGET TARGETTARGET FORWARD FULLTARGET");
  return answers(cell);
}

}  // namespace sixdock::detail
