#include "links/evidence.hpp"

#include <algorithm>

#include "formats/text.hpp"
#include "links/names.hpp"
#include "links/peptide_order.hpp"
#include "links/row_store.hpp"

namespace sixdock::links {
namespace {

/// Sequences by their names.
using Sequences = std::map<std::string, std::string>;

/// The entries of FASTA files, by the name that a table gives them.
class Entries {
 public:
  explicit Entries(const std::vector<FastaEntry>& fasta) {
    for (const FastaEntry& entry : fasta) {
      by_name_.emplace(entry.name, &entry);
      for (const std::string_view part : parts_of_name(entry.name)) {
        // A part that entries of different sequences have, such as "sp", names none.
        const auto [known, is_new] = by_part_.emplace(detail::upper(part), &entry);
        if (known->second != nullptr && known->second->letters != entry.letters)
          known->second = nullptr;
      }
    }
  }

  /// Null if there is none.
  const FastaEntry* called(const std::string& protein) const {
    if (by_name_.empty()) return nullptr;
    if (const auto same = by_name_.find(protein); same != by_name_.end()) return same->second;
    for (const std::string_view text : parts_of_name(protein)) {
      const std::string part = detail::upper(text);
      const auto found = by_part_.find(part);
      if (part == "SP" || part == "TR" || found == by_part_.end() || found->second == nullptr)
        continue;
      if (looks_like_decoy(protein) == looks_like_decoy(found->second->name)) return found->second;
    }
    return nullptr;
  }

 private:
  std::map<std::string, const FastaEntry*> by_name_;
  std::map<std::string, const FastaEntry*> by_part_;
};

Sequences distinct_chains(const std::vector<Chain>& chains) {
  Sequences sequences;
  std::set<std::string> seen;
  for (const Chain& chain : chains) {
    if (!seen.insert(chain.letters).second) continue;
    std::string name = std::string(chain_prefix) + chain.name;
    while (sequences.contains(name)) name += '\'';  // Two structures may each have a chain A.
    sequences[name] = numbered_letters(chain);
  }
  return sequences;
}

std::string joined(const Sequences& sequences) {
  std::string all;
  for (const auto& [name, letters] : sequences) all.append(detail::trim(letters, "X")) += unknown;
  return all;
}

/// Those that may be in the chains, as a file may hold a proteome. Without chains, all of them.
Sequences modelled_entries(const std::vector<FastaEntry>& fasta, const Sequences& chains) {
  std::size_t residues = 0;
  for (const FastaEntry& entry : fasta) residues += entry.letters.size();
  const Stretches stretches(joined(chains), residues);
  Sequences entries;
  for (const FastaEntry& entry : fasta) {
    if (!chains.empty() && stretches.shared_with(entry.letters) == 0) continue;
    std::string name = entry.name;
    while (entries.contains(name) && entries[name] != weighed(entry.letters)) name += '\'';
    entries[name] = weighed(entry.letters);
  }
  return entries;
}

/// Of the sequences that hold at least half of the protein's peptides, the one with most.
std::string home_among(const Sequences& sequences, const KnownProtein& protein) {
  std::string home;
  std::size_t most = (protein.peptides.size() - 1) / 2;
  for (const auto& [name, letters] : sequences) {
    const std::size_t found = protein.peptides_in(letters);
    if (found > most) std::tie(most, home) = std::pair(found, letters);
  }
  return home;
}

/// How much higher the table's numbers are than the sequence's, as they are after a tag.
int shift_from(const std::string& sequence, const KnownProtein& protein) {
  std::map<int, int> votes{{0, 0}};
  for (const auto& [peptide, start] : protein.numbered) {
    for (const int own : starts_of(peptide, sequence)) ++votes[start - own];
  }
  const auto merit = [](const auto& vote) { return std::pair(vote.second, -std::abs(vote.first)); };
  return std::ranges::max_element(votes, {}, merit)->first;
}

void write_at(std::string& sequence, const std::string& letters, int start) {
  for (int i = std::max(-start, 0); i < std::ssize(letters); ++i) {
    if (start + i >= std::ssize(sequence)) sequence.resize(start + i + 1, unknown);
    if (letters[i] != unknown) sequence[start + i] = letters[i];
  }
}

void add_peptide(const RowEnd& end, KnownProteins& proteins) {
  const std::string peptide = weighed(end.peptide);
  for (const ProteinSite& site : end.sites) {
    const auto found = proteins.find(site.protein);
    if (found == proteins.end() || peptide.empty()) continue;
    KnownProtein& protein = found->second;
    if (std::ssize(peptide) >= telling_length) {
      for (const ProteinSite& other : end.sites) protein.peptides[peptide].insert(other.protein);
    }
    if (site.residue && site.residue->number > 0 && site.residue->number < longest_protein) {
      protein.numbered.emplace(peptide, site.residue->number - end.in_peptide);
    }
  }
}

class EvidenceFinder {
 public:
  EvidenceFinder(const LinkTable& table, const std::vector<Chain>& chains)
      : store_(*table.rows),
        entries_(table.fasta),
        chains_(distinct_chains(chains)),
        modelled_(modelled_entries(table.fasta, chains_)),
        stretches_(chains.empty() ? "" : joined(chains_) + joined(modelled_),
                   store_.peptide_letters()) {
    for (const Chain& chain : chains) chain_names_.insert(chain.name);
  }

  Evidence gather(const std::set<std::string>& named) {
    choose_proteins(named);
    // A peptide too short for any stretch may be anywhere.
    const auto concerns_us = [&](const std::string& protein, std::string_view peptide) {
      if (!protein.empty()) return found_.proteins.contains(protein);
      return chains_.empty() || std::ssize(peptide) < stretches_.length() ||
             stretches_.shared_with(peptide) > 0;
    };
    found_.rows = store_.select(concerns_us);
    order_peptides(found_.rows, references_);
    for (LinkRow& row : found_.rows) {
      for (RowEnd& end : row.ends) {
        if (end.sites.front().protein.empty()) place_by_peptide(end);
        add_peptide(end, found_.proteins);
      }
    }
    for (auto& [name, protein] : found_.proteins) {
      if (!protein.is_whole) piece_together(name, protein);
    }
    return std::move(found_);
  }

 private:
  /// Those that are named, are called as a chain or a modelled entry is, or have a peptide of one.
  void choose_proteins(const std::set<std::string>& named) {
    for (const auto& [name, letters] : chains_) references_.insert(letters);
    for (const std::string& name : named) found_.proteins[name];
    for (const std::string& name : store_.proteins()) {
      const FastaEntry* entry = entries_.called(name);
      const bool is_modelled =
          entry != nullptr && !chains_.empty() && modelled_.contains(entry->name);
      if (entry != nullptr && (is_modelled || named.contains(name)))
        references_.insert(entry->letters);
      const bool is_chain =
          !name.empty() && chain_names_.contains(name.substr(name.rfind('/') + 1));
      if (is_modelled || is_chain) found_.proteins[name];
    }
    if (chains_.empty()) return;
    std::vector<LinkRow> rows =
        store_.select([&](const std::string& protein, std::string_view peptide) {
          return !protein.empty() && stretches_.shared_with(peptide) > 0;
        });
    order_peptides(rows, references_);
    for (const LinkRow& row : rows) {
      for (const RowEnd& end : row.ends) {
        if (stretches_.shared_with(end.peptide) == 0) continue;
        for (const ProteinSite& site : end.sites) found_.proteins[site.protein];
      }
    }
  }

  /// Gives an end that has only a peptide its places: in the FASTA entries, or else in the chains.
  void place_by_peptide(RowEnd& end) {
    const auto [known, is_new] = sites_of_peptides_.try_emplace({end.peptide, end.in_peptide});
    std::vector<ProteinSite>& sites = known->second;
    for (const Sequences* sequences : {&modelled_, &chains_}) {
      if (!is_new || !sites.empty()) break;
      for (const auto& [name, letters] : *sequences) {
        for (const int place : places_of_peptide(end, letters)) {
          sites.push_back({name, detail::ResidueNumber{place}});
          found_.proteins[name].sequence = letters;
          found_.proteins[name].is_whole = true;
        }
      }
    }
    if (!sites.empty()) end.sites = sites;
  }

  void piece_together(const std::string& name, KnownProtein& protein) const {
    const FastaEntry* entry = entries_.called(name);
    std::string whole = entry != nullptr ? weighed(entry->letters) : "";
    const bool is_by_a_part = entry != nullptr && entry->name != name;
    if (is_by_a_part && !protein.peptides.empty() && protein.peptides_in(whole) == 0) whole.clear();
    protein.is_whole = !whole.empty();
    if (whole.empty() && !protein.peptides.empty()) {
      whole = home_among(modelled_, protein);
      if (whole.empty() && protein.numbered.empty()) whole = home_among(chains_, protein);
    }
    write_at(protein.sequence, whole, shift_from(whole, protein));
    for (const auto& [peptide, start] : protein.numbered)
      write_at(protein.sequence, peptide, start);
  }

  const RowStore& store_;
  Entries entries_;
  Sequences chains_;
  Sequences modelled_;
  Stretches stretches_;  ///< Of those two.
  std::set<std::string> chain_names_;
  std::set<std::string> references_;  ///< The sequences that tell the order of a row's peptides.
  std::map<std::pair<std::string, int>, std::vector<ProteinSite>> sites_of_peptides_;
  Evidence found_;
};

}  // namespace

std::size_t KnownProtein::peptides_in(const std::string& letters) const {
  return std::ranges::count_if(
      peptides, [&](const auto& peptide) { return !starts_of(peptide.first, letters).empty(); });
}

Evidence gather_evidence(const LinkTable& table, const std::vector<Chain>& chains,
                         const std::set<std::string>& named) {
  return EvidenceFinder(table, chains).gather(named);
}

std::vector<int> places_of_peptide(const RowEnd& end, const std::string& sequence) {
  std::vector<int> places = starts_of(weighed(end.peptide), sequence);
  for (int& place : places) place += end.in_peptide;
  return places;
}

}  // namespace sixdock::links
