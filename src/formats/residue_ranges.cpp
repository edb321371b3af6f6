// Picking residues by their numbers.
#include <algorithm>

#include "formats/text.hpp"
#include "sixdock/fit/domains.hpp"
#include "structure/atom_index.hpp"

namespace sixdock {
namespace detail {
namespace {

struct ResidueRange {
  std::string chain;  ///< Empty for all.
  int first = 0;
  int last = 0;

  bool holds(const Atom& atom) const {
    return atom.residue_number >= first && atom.residue_number <= last &&
           (chain.empty() || chain == chain_name(atom));
  }
};

ResidueRange residue_range(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::string_view numbers = trim(text.substr(colon + 1));
  const std::size_t dash = numbers.find('-', 1);  // The first number may be negative.
  const auto first = parse<int>(numbers.substr(0, dash));
  const auto last = dash == std::string_view::npos ? first : parse<int>(numbers.substr(dash + 1));
  if (!first || !last || *last < *first) {
    throw Error(option("residues") + " takes ranges such as 5-120,B:1-80, not " +
                in_quotes(trim(text)));
  }
  return {std::string(colon == std::string_view::npos ? "" : trim(text.substr(0, colon))), *first,
          *last};
}

}  // namespace
}  // namespace detail

Structure select_residues(Structure model, const std::string& ranges) {
  using namespace detail;
  std::vector<ResidueRange> wanted;
  for (const std::string_view text : words(trim(ranges), ",")) {
    const ResidueRange& range = wanted.emplace_back(residue_range(text));
    if (std::ranges::none_of(model.atoms, [&](const Atom& atom) { return range.holds(atom); })) {
      throw Error(model.source + " has no residue in " + in_quotes(trim(text)));
    }
  }
  if (wanted.empty()) throw Error(option("residues") + " needs a range, such as 5-120");
  std::erase_if(model.atoms, [&](const Atom& atom) {
    return std::ranges::none_of(wanted, [&](const ResidueRange& one) { return one.holds(atom); });
  });
  return model;
}

}  // namespace sixdock
