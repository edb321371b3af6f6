#include "formats/selection.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "structure/atom_index.hpp"

namespace sixdock::detail {
namespace {

/// A * stands for any text, and a % for any one character.
bool matches(std::string_view pattern, std::string_view text) {
  constexpr std::size_t none = std::string_view::npos;
  std::size_t star = none;
  std::size_t resume = 0;
  std::size_t p = 0;
  for (std::size_t t = 0; t < text.size();) {
    if (p < pattern.size() && pattern[p] == '*') {
      star = ++p;
      resume = t;
    } else if (p < pattern.size() && (pattern[p] == '%' || pattern[p] == text[t])) {
      ++p;
      ++t;
    } else if (star != none) {
      p = star;
      t = ++resume;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == none;
}

std::pair<int, std::string> residue_order(int number, char insertion_code) {
  return {number, upper({&insertion_code, 1})};
}

bool is_empty(const std::vector<std::uint64_t>& bits) {
  return std::ranges::count(bits, 0) == std::ssize(bits);
}

}  // namespace

CnsWords::CnsWords(const InputFile& file, std::span<const NumberedLine> lines) : file_(file) {
  int open_braces = 0;
  for (const NumberedLine& line : lines) split(line, open_braces);
  if (open_braces > 0) file.fail("a comment that starts with { has no }");
}

void CnsWords::split(const NumberedLine& line, int& open_braces) {
  for (std::string_view rest = line.text; !(rest = trim(rest)).empty();) {
    const char first = rest.front();
    std::size_t length = 1;
    if (first == '{' || open_braces > 0) {
      open_braces += first == '{' ? 1 : first == '}' ? -1 : 0;
    } else if (first == '!') {
      return;
    } else if (first == '"') {
      length = std::min(rest.find('"', 1), rest.size() - 1) + 1;
      words_.push_back({line.number, std::string(trim(rest.substr(0, length), " \""))});
    } else {
      length = std::clamp<std::size_t>(rest.find_first_of(" \t():!{"), 1, rest.size());
      words_.push_back({line.number, std::string(rest.substr(0, length))});
    }
    rest.remove_prefix(length);
  }
}

std::size_t CnsWords::line() const {
  return words_.empty() ? 1 : words_[std::min(next_, words_.size() - 1)].number;
}

bool CnsWords::is_next(std::string_view keyword) const {
  if (at_end()) return false;
  const std::string word = upper(words_[next_].text);
  return keyword.starts_with(word) && word.size() >= std::min<std::size_t>(keyword.size(), 4);
}

bool CnsWords::accept(std::string_view keyword) {
  if (!is_next(keyword)) return false;
  ++next_;
  return true;
}

std::string CnsWords::take(const std::string& wanted) {
  if (at_end() || is_next("(") || is_next(")")) fail_expecting(wanted);
  return words_[next_++].text;
}

void CnsWords::fail(const std::string& cause) const {
  throw Error(file_.name() + ", line " + std::to_string(line()) + ": " + cause);
}

void CnsWords::fail_expecting(const std::string& wanted) const {
  fail("expected " + wanted + ", not " +
       (at_end() ? "the end of the file" : in_quotes(words_[next_].text)));
}

SelectionReader::SelectionReader(CnsWords& words, const Structure& receptor,
                                 const Structure& ligand)
    : words_(words), receptor_atoms_(receptor.atoms.size()) {
  for (const Structure* molecule : {&receptor, &ligand}) {
    for (const Atom& atom : molecule->atoms) atoms_.push_back(&atom);
  }
}

Picked SelectionReader::read() {
  const Bits bits = bracketed(0);
  Picked picked;
  for (std::size_t i = 0; i < atoms_.size(); ++i) {
    if ((bits[i / 64] >> i % 64 & 1) == 0) continue;
    (i < receptor_atoms_ ? picked.receptor : picked.ligand).push_back(atoms_[i]);
  }
  return picked;
}

std::vector<std::string> SelectionReader::take_unmatched() {
  return std::exchange(unmatched_, {});
}

SelectionReader::Bits SelectionReader::bracketed(int depth) {
  if (!words_.accept("(")) words_.fail_expecting("a selection in brackets");
  Bits bits = alternatives(depth);
  if (!words_.accept(")")) words_.fail_expecting("and, or, or a closing bracket");
  return bits;
}

SelectionReader::Bits SelectionReader::alternatives(int depth) {
  Bits bits = conjunction(depth);
  while (words_.accept("OR")) {
    std::ranges::transform(bits, conjunction(depth), bits.begin(), std::bit_or{});
  }
  return bits;
}

SelectionReader::Bits SelectionReader::conjunction(int depth) {
  Bits bits = term(depth);
  while (words_.accept("AND")) {
    std::ranges::transform(bits, term(depth), bits.begin(), std::bit_and{});
  }
  return bits;
}

SelectionReader::Bits SelectionReader::term(int depth) {
  constexpr int deepest = 100;
  if (depth > deepest) words_.fail("the selection is nested more than 100 deep");
  if (words_.is_next("(")) return bracketed(depth + 1);
  if (words_.accept("NOT")) {
    Bits bits = term(depth + 1);
    for (std::uint64_t& word : bits) word = ~word;
    return bits;
  }
  if (words_.accept("ALL")) return where("all", [](const Atom&) { return true; });
  if (words_.accept("SEGID")) return segment();
  if (words_.accept("RESIDUE")) return residue_range();
  if (words_.accept("NAME")) return named("name", &Atom::name);
  if (words_.accept("RESNAME")) return named("resname", &Atom::residue_name);
  words_.fail_expecting("segid, resid, name, resname, all, not or a bracket");
}

/// A chain of that very name; failing that a segment; failing that, a chain in any letter case.
SelectionReader::Bits SelectionReader::segment() {
  const std::string word = words_.take("a chain's id");
  const std::string name = word.empty() ? "_" : word;
  Bits bits = where("chain " + name, [&](const Atom& a) { return matches(name, chain_name(a)); });
  if (is_empty(bits)) bits = where("segment " + name, [&](auto& a) { return a.segment == name; });
  if (is_empty(bits)) {
    bits = where("any case " + name, [&](auto& a) { return upper(chain_name(a)) == upper(name); });
  }
  return noted("segid " + name, std::move(bits));
}

SelectionReader::Bits SelectionReader::residue_range() {
  std::string text = "resid ";
  const auto take_end = [&] {
    const std::string wanted = "a residue number such as 27 or 52A";
    const std::string word = words_.take(wanted);
    const auto end = parse_residue_number(word);
    if (!end) {
      words_.put_back();
      words_.fail_expecting(wanted);
    }
    text += word;
    return residue_order(end->number, end->insertion_code);
  };
  const auto first = take_end();
  auto last = first;
  if (words_.accept(":")) {
    text += ':';
    last = take_end();
  }
  return noted(text, where(text, [&](const Atom& atom) {
                 const auto place = residue_order(atom.residue_number, atom.insertion_code);
                 return first <= place && place <= last;
               }));
}

SelectionReader::Bits SelectionReader::named(const std::string& keyword, std::string Atom::*field) {
  const std::string pattern = upper(words_.take("a name"));
  const std::string text = keyword + " " + pattern;
  return noted(text, where(text, [&](const Atom& a) { return matches(pattern, upper(a.*field)); }));
}

template <class Test>
const SelectionReader::Bits& SelectionReader::where(const std::string& key, Test test) {
  constexpr std::size_t most_known = 4096;
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  if (known_.size() == most_known) known_.clear();
  Bits& bits = known_[key] = Bits((atoms_.size() + 63) / 64);
  for (std::size_t i = 0; i < atoms_.size(); ++i) {
    if (test(*atoms_[i])) bits[i / 64] |= std::uint64_t{1} << i % 64;
  }
  return bits;
}

SelectionReader::Bits SelectionReader::noted(const std::string& text, Bits bits) {
  if (is_empty(bits) && std::ranges::count(unmatched_, excerpt(text)) == 0) {
    unmatched_.push_back(excerpt(text));
  }
  return bits;
}

}  // namespace sixdock::detail
