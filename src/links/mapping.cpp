#include "links/mapping.hpp"

#include <algorithm>
#include <utility>

#include "formats/text.hpp"
#include "links/names.hpp"
#include "links/row_store.hpp"
#include "structure/residue_kinds.hpp"

namespace sixdock::links {
namespace {

using detail::ResidueNumber;

constexpr const char* on_another_residue = "on another kind of residue";
constexpr double length_of_residue = 3.8;  // Å, in a stretched chain.

template <class Visit>
void for_each_copy(const Copies& copies, const std::string& protein, Visit&& visit) {
  const auto [first, end] = copies.equal_range(protein);
  for (auto entry = first; entry != end; ++entry) visit(entry->second);
}

/// The index of the chain's residue, if it is modelled.
std::optional<int> residue_at(const Copy& copy, std::int64_t place, char insertion_code = ' ') {
  const auto found = copy.alignment.residues.find(static_cast<int>(place));
  if (found == copy.alignment.residues.end() || found->first != place) return {};
  if (insertion_code == ' ') return found->second;
  const auto& atoms = copy.chain->alpha_carbons;
  const int number = atoms[found->second]->residue_number;
  for (int i = found->second; i < std::ssize(atoms) && atoms[i]->residue_number == number; ++i) {
    if (atoms[i]->insertion_code == insertion_code) return i;
  }
  return {};
}

/// Whether the chain has the linked residue there, and most of its peptide round it.
bool agrees(const Copy& copy, const RowEnd& end, int place, const std::string& sequence) {
  const auto agreement = [&](std::int64_t at, char letter) {
    const auto residue = residue_at(copy, at);
    const char own = residue ? copy.chain->letters[*residue] : unknown;
    return own == unknown || letter == unknown ? 0 : own == as_weighed(letter) ? 1 : -1;
  };
  if (end.peptide.empty()) {
    return place < 1 || place > std::ssize(sequence) || agreement(place, sequence[place - 1]) >= 0;
  }
  int sum = 0;
  for (int i = 0; i < std::ssize(end.peptide); ++i) {
    sum += agreement(std::int64_t{place} - end.in_peptide + 1 + i, end.peptide[i]);
  }
  return sum >= 0 && agreement(place, end.peptide[end.in_peptide - 1]) >= 0;
}

std::optional<Anchor> anchor_in(const Copy& copy, const ResidueNumber& place,
                                const std::string& atom_name, int max_move) {
  Anchor anchor{copy.place.protein, copy.place.body, copy.place.chain, place, atom_name};
  if (copy.chain == nullptr) {
    const std::int64_t number = std::int64_t{place.number} + copy.place.offset;
    anchor.number.number = static_cast<int>(number);
    return anchor.number.number == number ? std::optional(anchor) : std::nullopt;
  }
  for (int tried = 0; tried <= 2 * max_move; ++tried) {
    const int move = tried % 2 == 1 ? -(tried + 1) / 2 : tried / 2;
    const auto index =
        residue_at(copy, std::int64_t{place.number} + move, move == 0 ? place.insertion_code : ' ');
    if (!index) continue;
    anchor.residue = copy.chain->residues[*index];
    const auto atom = std::ranges::find(anchor.residue, detail::upper(atom_name), &Atom::name);
    if (atom == anchor.residue.end()) continue;
    anchor.atom = &*atom;
    anchor.number = {atom->residue_number, atom->insertion_code};
    anchor.slack = length_of_residue * std::abs(move);
    return anchor;
  }
  return {};
}

}  // namespace

Mapping::Mapping(const LinkTable& table, std::span<const Structure> bodies, MappingOptions options,
                 const Log& log)
    : table_(table), options_(std::move(options)), account_(table.account) {
  for (int body = 0; body < std::ssize(bodies); ++body) {
    std::vector<Chain> own = protein_chains(bodies[body], body);
    if (own.empty() && !bodies[body].atoms.empty()) {
      throw Error(bodies[body].source + ": it has no protein chain with CA atoms");
    }
    std::ranges::move(own, std::back_inserter(chains_));
  }
  std::set<std::string> named;
  for (ProteinChain& place : options_.chains) {
    place.protein = protein_called(place.protein, table);
    named.insert(place.protein);
  }
  Evidence evidence = gather_evidence(table, chains_, named);
  proteins_ = std::move(evidence.proteins);
  copies_ = find_copies(table, proteins_, chains_, options_.chains);
  check_faulty_rows(log);
  links_ = distinct_links(placed_among(std::move(evidence.rows)));
  for (const Link& link : links_) {
    MappedLink& mapped = mapped_.emplace_back();
    mapped.link = &link;
    for (int side = 0; side < 2 && mapped.left_out.empty(); ++side) {
      mapped.ends[side] = anchors_of(link.row.ends[side], options_.max_move, mapped.left_out);
    }
  }
  describe(copies_, log);
  warn_of_residues(log);
}

std::vector<LinkRow> Mapping::placed_among(std::vector<LinkRow> rows) {
  std::vector<LinkRow> placed;
  for (LinkRow& row : rows) {
    if (!row.left_out.empty()) continue;
    --account_.left_out[std::string(why_unplaced(table_.rows->row(row.index)))];
    if (is_placed(row.ends[0]) && is_placed(row.ends[1])) {
      placed.push_back(std::move(row));
      continue;
    }
    // The name of a protein that is in a chain makes no decoy of the row.
    for (RowEnd& end : row.ends) {
      if (is_placed(end)) end.sites.clear();
    }
    ++account_.left_out[std::string(why_unplaced(row))];
  }
  return placed;
}

std::vector<Anchors> Mapping::ends_like(const RowEnd& end) const {
  std::string why_none;
  const Anchors own = anchors_of(end, options_.max_move, why_none);
  if (own.empty()) return {};
  // An end that has moved is on a residue of any kind.
  const std::string kind = own[0].slack > 0 ? "LYS" : own[0].atom->residue_name;
  const std::string& protein = std::ranges::find_if(end.sites, [&](const ProteinSite& site) {
                                 return copies_.contains(site.protein);
                               })->protein;
  std::set<int> places;
  for_each_copy(copies_, protein, [&](const Copy& copy) {
    for (const auto& [place, residue] : copy.alignment.residues) {
      if (copy.chain->alpha_carbons[residue]->residue_name == kind) places.insert(place);
    }
  });
  std::vector<Anchors> all;
  for (const int place : places) {
    const RowEnd like{.sites = {{protein, ResidueNumber{place}}}, .atom = end.atom};
    if (Anchors anchors = anchors_of(like, 0, why_none); !anchors.empty()) all.push_back(anchors);
  }
  if (all.empty()) all.push_back(own);
  return all;
}

std::set<std::string> Mapping::proteins_in(int body) const {
  std::set<std::string> proteins;
  for (const auto& [protein, copy] : copies_) {
    if (copy.place.body == body) proteins.insert(protein);
  }
  return proteins;
}

bool Mapping::are_copies(int body, int other) const {
  const auto is_within = [&](int part, int whole) {
    return std::ranges::all_of(copies_, [&](const auto& one) {
      return one.second.place.body != part || std::ranges::any_of(copies_, [&](const auto& twin) {
               return twin.second.place.body == whole && cover_the_same(one.second, twin.second);
             });
    });
  };
  return !proteins_in(body).empty() && is_within(body, other) && is_within(other, body);
}

void Mapping::check_faulty_rows(const Log& log) const {
  constexpr std::size_t most_told = 5;
  for (const LinkRow& row : table_.faulty) {
    const auto may_be_placed = [&](const RowEnd& end) {
      return end.sites.empty() || end.sites[0].protein.empty() || is_placed(end);
    };
    if (std::ranges::all_of(row.ends, may_be_placed)) throw Error(row.where() + ": " + row.fault);
  }
  for (std::size_t i = 0; i < std::min(table_.faulty.size(), most_told); ++i) {
    const LinkRow& row = table_.faulty[i];
    detail::warn(log, row.where() + ": left out, as it is about other proteins: " + row.fault);
  }
}

/// Where neither a peptide nor a FASTA file says what an end should be, the linkers' chemistry
/// does.
void Mapping::warn_of_residues(const Log& log) const {
  std::vector<std::string> mismatched;
  std::map<std::string, std::map<std::string, bool>> is_linkable;  // By protein, and then by end.
  for (const auto& [ends, left_out, link] : mapped_) {
    if (left_out == on_another_residue) mismatched.push_back(link->row.where());
    for (int side = 0; side < 2 && left_out.empty(); ++side) {
      const Anchor& anchor = ends[side].front();
      const std::string& protein = anchor.protein;
      if (anchor.atom == nullptr || anchor.slack > 0 || !proteins_.at(protein).sequence.empty())
        continue;
      is_linkable[protein][anchor.text()] =
          detail::linkable_residues.contains(anchor.atom->residue_name);
    }
  }
  if (!mismatched.empty()) {
    detail::warn(log, "at an end of " + std::to_string(mismatched.size()) +
                          " of the links, the structure has other residues than the table, first "
                          "in " +
                          mismatched.front() + "; those are left out");
  }
  for (const auto& [protein, ends] : is_linkable) {
    const std::size_t hits = std::ranges::count_if(ends, [](auto& end) { return end.second; });
    if (ends.size() < 3 || 2 * hits > ends.size()) continue;
    detail::warn(log, "only " + std::to_string(hits) + " of the " + std::to_string(ends.size()) +
                          " linked residues of " + protein +
                          " are Lys, Asp, Glu or Cys; check its numbering, or give " +
                          option("fasta"));
  }
}

bool Mapping::is_placed(const RowEnd& end) const {
  return std::ranges::any_of(
      end.sites, [&](const ProteinSite& site) { return copies_.contains(site.protein); });
}

std::vector<ResidueNumber> Mapping::places_of(const RowEnd& end, const ProteinSite& site) const {
  const KnownProtein& protein = proteins_.at(site.protein);
  const std::string& sequence = protein.sequence;
  if (site.residue) {
    const bool is_c_terminus =
        protein.is_whole && site.residue->number - 1L == std::ssize(sequence);
    return {is_c_terminus ? ResidueNumber{site.residue->number - 1} : *site.residue};
  }
  if (sequence.empty()) {
    throw Error(table_.name + ": it gives each link's place within its peptide, but not where " +
                "the peptides are in " + detail::in_quotes(site.protein) +
                "; add a PepPos column, or give the sequences with " + option("fasta"));
  }
  std::vector<ResidueNumber> places;
  for (const int place : places_of_peptide(end, sequence)) places.push_back({place});
  return places;
}

Anchors Mapping::anchors_of(const RowEnd& end, int max_move, std::string& why_none) const {
  const std::string atom_name = options_.atom.value_or(end.atom.empty() ? "CA" : end.atom);
  Anchors anchors;
  const char* reason = "not modelled";
  const auto add = [&](const Copy& copy, const ResidueNumber& place) {
    if (!agrees(copy, end, place.number, proteins_.at(copy.place.protein).sequence)) {
      reason = on_another_residue;
    } else if (const auto anchor = anchor_in(copy, place, atom_name, max_move)) {
      const auto is_same = [&](const Anchor& other) {
        return other.body == anchor->body && other.text() == anchor->text();
      };
      if (std::ranges::none_of(anchors, is_same)) anchors.push_back(*anchor);
    }
  };
  for (const ProteinSite& site : end.sites) {
    for_each_copy(copies_, site.protein, [&](const Copy& copy) {
      for (const ResidueNumber& place : places_of(end, site)) add(copy, place);
    });
  }
  // An end moves only if no copy has it, or one loose copy would loosen the bound of all.
  const auto has_moved = [](const Anchor& anchor) { return anchor.slack > 0; };
  if (!std::ranges::all_of(anchors, has_moved)) std::erase_if(anchors, has_moved);
  if (anchors.empty()) why_none = reason;
  return anchors;
}

}  // namespace sixdock::links
