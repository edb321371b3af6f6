#include "links/copies.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/text.hpp"
#include "links/names.hpp"
#include "links/row_store.hpp"

namespace sixdock::links {
namespace {

using detail::excerpt;
using detail::in_quotes;
using detail::listed;

/// Below this, a chain is a distant relative, whose residues need not answer to the protein's.
constexpr double least_identity = 0.7;
/// Strains and mutants differ by less. Relatives within one complex mostly differ by more.
constexpr double slight_difference = 0.05;

/// A table of nothing but peptides has those of its FASTA files.
std::vector<std::string_view> proteins_of(const LinkTable& table) {
  std::vector<std::string_view> names(table.rows->proteins().begin(), table.rows->proteins().end());
  if (std::erase(names, "") == 0) return names;
  for (const FastaEntry& entry : table.fasta) names.emplace_back(entry.name);
  return names;
}

std::string list_of_proteins(const LinkTable& table) {
  constexpr std::ptrdiff_t enough_to_list = 100;
  std::vector<std::string_view> names = proteins_of(table);
  const auto last = names.begin() + std::min(std::ssize(names), enough_to_list);
  std::partial_sort(names.begin(), last, names.end());
  return names.empty() ? "only peptides" : excerpt(listed({names.begin(), last}), 2000);
}

/// Aligns proteins with chains, and keeps what chance would not give.
class Aligner {
 public:
  Aligner(const LinkTable& table, const KnownProteins& proteins, const std::vector<Chain>& chains)
      : proteins_(proteins), all_proteins_(table.rows->proteins().size()) {
    std::set<std::string> distinct;
    for (const Chain& chain : chains) {
      if (distinct.insert(chain.letters).second) residues_ += chain.letters.size();
      stretches_.emplace(&chain, Stretches(chain.letters));
    }
  }

  /// It has no matches unless it is sure.
  Alignment operator()(const std::string& protein, const Chain& chain) const {
    const std::string& sequence = proteins_.at(protein).sequence;
    if (stretches_.at(&chain).shared_with(sequence) == 0) return {};
    Alignment found = align(sequence, chain);
    const bool is_sure = found.score >= least_score(sequence) && found.identity() >= least_identity;
    return is_sure ? found : Alignment{};
  }

 private:
  /// That at which one table in a hundred would have a protein placed by chance.
  double least_score(const std::string& sequence) const {
    const double known = std::ssize(sequence) - std::ranges::count(sequence, unknown);
    const double starts = std::max(known - 6, 1.0);  // A match must start well before their end.
    const double tries = starts * static_cast<double>(residues_ * all_proteins_);
    return std::log(100 * tries) / -std::log(chance_of_match);
  }

  const KnownProteins& proteins_;
  std::size_t all_proteins_;
  std::size_t residues_ = 0;
  std::map<const Chain*, Stretches> stretches_;
};

Alignment by_numbers(const Chain& chain, int offset) {
  Alignment found;
  for (int i = 0; i < std::ssize(chain.residues); ++i) {
    const std::int64_t place = std::int64_t{chain.alpha_carbons[i]->residue_number} - offset;
    found.residues.emplace(static_cast<int>(place), i);
  }
  return found;
}

void add_named(Copies& copies, ProteinChain place, const std::vector<Chain>& chains,
               const Aligner& aligner) {
  const int body = place.body;
  std::vector<std::string> names;
  for (const Chain& chain : chains) {
    if (body >= 0 && chain.body != body) continue;
    names.push_back(chain.name);
    if (chain.name != place.chain) continue;
    place.body = chain.body;
    Copy copy{place, &chain, place.offset == 0 ? aligner(place.protein, chain) : Alignment{}};
    if (!copy.is_by_sequence()) copy.alignment = by_numbers(chain, place.offset);
    copies.emplace(place.protein, std::move(copy));
  }
  if (names.empty() && body >= 0) {
    copies.emplace(place.protein, Copy{place});
  } else if (std::ranges::count(names, place.chain) == 0) {
    throw Error("there is no protein chain " + in_quotes(place.chain) + " for " +
                in_quotes(place.protein) + "; there are " + listed(names));
  }
}

/// Whether each of its peptides in the chain is also one of a protein that has more of them there.
/// They then speak for that protein.
bool has_only_shared_peptides(const std::string& name, const Chain& chain,
                              const KnownProteins& proteins) {
  const KnownProtein& protein = proteins.at(name);
  const std::size_t own = protein.is_whole ? 0 : protein.peptides_in(chain.letters);
  const auto has_more = [&](const std::string& other) {
    return other != name && proteins.contains(other) &&
           proteins.at(other).peptides_in(chain.letters) > own;
  };
  return own > 0 && std::ranges::all_of(protein.peptides, [&](const auto& peptide) {
           return starts_of(peptide.first, chain.letters).empty() ||
                  std::ranges::any_of(peptide.second, has_more);
         });
}

bool overlap_in_chain(const Copy& a, const Copy& b) {
  const auto first = [](const Copy& one) { return one.alignment.residues.begin()->second; };
  const auto last = [](const Copy& one) { return one.alignment.residues.rbegin()->second; };
  return a.chain == b.chain && first(a) <= last(b) && first(b) <= last(a);
}

/// Relatives align with each other's chains too, but less well than with their own.
bool is_of_a_relative(const Copy& copy, const std::vector<Copy>& all) {
  double better_protein = 0;
  double better_chain = 0;
  for (const Copy& other : all) {
    const double lead = other.alignment.identity() - copy.alignment.identity();
    if (overlap_in_chain(copy, other)) better_protein = std::max(better_protein, lead);
    if (cover_the_same(copy, other)) better_chain = std::max(better_chain, lead);
  }
  return std::min(better_protein, better_chain) > 0 ||
         std::max(better_protein, better_chain) > slight_difference;
}

/// A single short peptide may be in any protein. It counts only if it also has the same numbers in
/// the table as in the chain, and no other protein is there.
bool is_by_a_short_peptide(const Copy& copy, const std::vector<Copy>& all) {
  if (copy.alignment.matches >= telling_length) return false;
  const auto is_numbered_alike = [&](const auto& paired) {
    return copy.chain->alpha_carbons[paired.second]->residue_number == paired.first;
  };
  const auto is_rival = [&](const Copy& other) {
    return &other != &copy && overlap_in_chain(copy, other);
  };
  return std::ranges::none_of(copy.alignment.residues, is_numbered_alike) ||
         std::ranges::any_of(all, is_rival);
}

/// How the chain's numbers stand to the table's.
std::string numbering_text(const Copy& copy) {
  std::set<std::int64_t> offsets;
  for (const auto& [place, residue] : copy.alignment.residues) {
    offsets.insert(std::int64_t{copy.chain->alpha_carbons[residue]->residue_number} - place);
  }
  if (offsets.size() > 1) return "renumbered";
  const std::int64_t offset = *offsets.begin();
  if (offset == 0) return "numbered alike";
  return "numbered " + std::to_string(std::abs(offset)) + (offset < 0 ? " lower" : " higher");
}

}  // namespace

std::string protein_called(const std::string& typed, const LinkTable& table) {
  const auto found = names_called(typed, proteins_of(table));
  if (found.size() == 1) return found.front();
  for (const LinkRow& row : table.faulty) {
    std::vector<std::string_view> names;
    for (const RowEnd& end : row.ends) {
      for (const ProteinSite& site : end.sites) names.emplace_back(site.protein);
    }
    if (found.empty() && !names_called(typed, names).empty()) {
      throw Error(row.where() + ": " + row.fault);
    }
  }
  throw Error(table.name + ": " +
              (found.empty() ? "no protein is called " : "several proteins are called ") +
              in_quotes(typed) + "; it has " +
              (found.empty() ? list_of_proteins(table) : excerpt(listed(found), 2000)));
}

Copies find_copies(const LinkTable& table, const KnownProteins& proteins,
                   const std::vector<Chain>& chains, std::span<const ProteinChain> named) {
  const Aligner aligner(table, proteins, chains);
  Copies copies;
  std::set<std::pair<std::string, int>> settled;  // Proteins, with the body that they are named in.
  for (const ProteinChain& place : named) {
    settled.emplace(place.protein, place.body);
    add_named(copies, place, chains, aligner);
  }
  std::vector<Copy> aligned;
  for (const auto& [protein, known] : proteins) {
    for (const Chain& chain : chains) {
      if (settled.contains({protein, -1}) || settled.contains({protein, chain.body})) continue;
      Copy copy{{protein, chain.name, chain.body}, &chain, aligner(protein, chain)};
      if (copy.is_by_sequence()) {
        if (!has_only_shared_peptides(protein, chain, proteins)) aligned.push_back(std::move(copy));
      } else if (known.sequence.empty() && protein.substr(protein.rfind('/') + 1) == chain.name) {
        copy.alignment = by_numbers(chain, 0);
        copies.emplace(protein, std::move(copy));
      }
    }
  }
  for (const Copy& copy : aligned) {
    if (is_of_a_relative(copy, aligned) || is_by_a_short_peptide(copy, aligned)) continue;
    copies.emplace(copy.place.protein, copy);
  }
  if (!copies.empty()) return copies;
  const bool has_sequences = table.rows->peptide_letters() > 0 || !table.fasta.empty();
  throw Error(table.name + ": " +
              (chains.empty() ? "name the structures, or say which chain each protein is, as in "
                                "NAME=A"
               : has_sequences
                   ? "no chain has the sequence of any of its proteins"
                   : "it has no peptides to find the chains by; give the sequences with " +
                         option("fasta") + ", or the chains with " + option("map")) +
              "; it has " + list_of_proteins(table));
}

bool cover_the_same(const Copy& a, const Copy& b) {
  if (a.place.protein != b.place.protein) return false;
  const auto& [own, others] = std::tie(a.alignment.residues, b.alignment.residues);
  const std::size_t shared = std::ranges::count_if(
      own, [&](const auto& entry) { return b.alignment.residues.contains(entry.first); });
  return 2 * shared > std::min(own.size(), others.size());
}

void describe(const Copies& copies, const Log& log) {
  for (auto entry = copies.begin(); entry != copies.end();) {
    const std::string& protein = entry->first;
    std::map<std::string, std::vector<std::string>> by_numbering;
    double identity = 1;
    for (; entry != copies.end() && entry->first == protein; ++entry) {
      if (!entry->second.is_by_sequence() || protein.starts_with(chain_prefix)) continue;
      by_numbering[numbering_text(entry->second)].push_back(entry->second.place.chain);
      identity = std::min(identity, entry->second.alignment.identity());
    }
    for (const auto& [numbering, names] : by_numbering) {
      std::string line = protein + (names.size() > 1 ? " is chains " : " is chain ");
      detail::inform(log, line.append(listed(names)).append(", ").append(numbering));
    }
    if (identity >= 1 - 2 * slight_difference) continue;
    detail::warn(log, "only " + detail::with_decimals(100 * identity, 0) +
                          "% of what is known of " + protein +
                          " matches its chain, which may be a relative's");
  }
}

}  // namespace sixdock::links
