#include "links/sequences.hpp"

#include <algorithm>
#include <set>

#include "formats/text.hpp"

namespace sixdock::links {
namespace {

/// Longer than any protein, so that a wild number takes no memory.
constexpr int longest_protein = 100'000;
/// Any shorter stretch of residues is found by chance in a large complex.
constexpr std::size_t telling_length = 6;

std::string weighed(std::string letters) {
  std::ranges::transform(letters, letters.begin(), as_weighed);
  return letters;
}

/// Where it starts, from 0. Its unknown residues match any.
std::vector<int> starts_of(const std::string& peptide, const std::string& sequence) {
  const auto matches = [](char known, char own) { return own == known || own == unknown; };
  std::vector<int> starts;
  for (auto at = sequence.begin(); !peptide.empty(); ++at) {
    at = std::search(at, sequence.end(), peptide.begin(), peptide.end(), matches);
    if (at == sequence.end()) break;
    starts.push_back(static_cast<int>(at - sequence.begin()));
  }
  return starts;
}

struct Peptides {
  std::set<std::string> all;                       ///< Those of `telling_length` or more.
  std::set<std::pair<std::string, int>> numbered;  ///< With their starts, from 0.

  std::size_t found_in(const std::string& sequence) const {
    return std::ranges::count_if(
        all, [&](const std::string& peptide) { return !starts_of(peptide, sequence).empty(); });
  }

  /// Of those that hold at least half of the peptides, the one with most.
  std::string home_among(const std::vector<std::string>& sequences) const {
    std::string home;
    std::size_t most = (all.size() - 1) / 2;
    for (const std::string& sequence : sequences) {
      const std::size_t found = found_in(sequence);
      if (found > most) std::tie(most, home) = std::pair(found, sequence);
    }
    return home;
  }

  /// How much higher the table's numbers are than the sequence's, as they are after a tag.
  int shift_from(const std::string& sequence) const {
    std::map<int, int> votes{{0, 0}};
    for (const auto& [peptide, start] : numbered) {
      for (const int own : starts_of(peptide, sequence)) ++votes[start - own];
    }
    return std::ranges::max_element(
               votes, {},
               [](const auto& vote) { return std::pair(vote.second, -std::abs(vote.first)); })
        ->first;
  }
};

std::map<std::string, Peptides> peptides_by_protein(const LinkTable& table) {
  std::map<std::string, Peptides> found;
  for (const RowEnd& end : table.ends) {
    for (const ProteinSite& site : end.sites) {
      Peptides& own = found[site.protein];
      if (end.peptide.empty()) continue;
      if (end.peptide.size() >= telling_length) own.all.insert(weighed(end.peptide));
      if (site.residue && site.residue->number > 0 && site.residue->number < longest_protein) {
        own.numbered.emplace(weighed(end.peptide), site.residue->number - end.in_peptide);
      }
    }
  }
  return found;
}

void write_at(std::string& sequence, const std::string& letters, int start) {
  for (int i = std::max(-start, 0); i < std::ssize(letters); ++i) {
    if (start + i >= std::ssize(sequence)) sequence.resize(start + i + 1, unknown);
    if (letters[i] != unknown) sequence[start + i] = letters[i];
  }
}

/// With room for the residues that its numbers skip.
std::string with_gaps(const Chain& chain) {
  std::string letters;
  for (std::size_t i = 0; i < chain.letters.size(); ++i) {
    const auto number = [&](std::size_t at) -> std::int64_t {
      return chain.alpha_carbons[at]->residue_number;
    };
    const std::int64_t skipped = i == 0 ? 0 : number(i) - number(i - 1) - 1;
    if (skipped > 0 && std::ssize(letters) + skipped < longest_protein) {
      letters.append(skipped, unknown);
    }
    letters += chain.letters[i];
  }
  return letters;
}

/// Those of a FASTA file, by the name that a table gives them.
class Entries {
 public:
  /// Only entries that may be in the chains are ever searched, as the file may hold a proteome.
  Entries(const std::vector<FastaEntry>& fasta, const std::vector<Chain>& chains) {
    std::string modelled;
    for (const Chain& chain : chains) modelled += chain.letters + unknown;
    const Stretches stretches(modelled);
    for (const FastaEntry& entry : fasta) {
      const std::string letters = weighed(entry.letters);
      by_name_.emplace(entry.name, letters);
      for (const std::string_view part : detail::words(entry.name, "|/")) {
        by_part_.emplace(detail::upper(part), entry.name);
      }
      if (chains.empty() || stretches.meet(letters)) searched_.push_back(letters);
    }
  }

  /// Empty if there is none.
  std::string of(const std::string& protein, const Peptides& peptides) const {
    if (const auto same = by_name_.find(protein); same != by_name_.end()) return same->second;
    for (const std::string_view part : detail::words(protein, "|/ ")) {
      // Such a part is a database's mark, or it names one entry.
      const bool is_mark = detail::upper(part) == "SP" || detail::upper(part) == "TR";
      if (is_mark || by_part_.count(detail::upper(part)) != 1) continue;
      const std::string& letters = by_name_.at(by_part_.find(detail::upper(part))->second);
      if (peptides.all.empty() || peptides.found_in(letters) > 0) return letters;
    }
    return peptides.all.empty() ? "" : peptides.home_among(searched_);
  }

 private:
  std::map<std::string, std::string> by_name_;
  std::multimap<std::string, std::string> by_part_;
  std::vector<std::string> searched_;
};

}  // namespace

Stretches::Stretches(const std::string& sequence) {
  for (std::size_t i = 0; i + telling_length <= sequence.size(); ++i) {
    std::string stretch = sequence.substr(i, telling_length);
    if (stretch.find(unknown) == std::string::npos) all_.insert(std::move(stretch));
  }
}

bool Stretches::meet(const std::string& other) const {
  for (std::size_t i = 0; i + telling_length <= other.size(); ++i) {
    if (other[i] != unknown && all_.contains(other.substr(i, telling_length))) return true;
  }
  return false;
}

Sequences known_sequences(const LinkTable& table, const std::vector<Chain>& chains) {
  const Entries entries(table.fasta, chains);
  std::vector<std::string> modelled(chains.size());
  std::ranges::transform(chains, modelled.begin(), with_gaps);
  Sequences sequences;
  for (const auto& [protein, peptides] : peptides_by_protein(table)) {
    std::string whole = entries.of(protein, peptides);
    if (whole.empty() && peptides.numbered.empty() && !peptides.all.empty()) {
      whole = peptides.home_among(modelled);
    }
    std::string& sequence = sequences[protein];
    write_at(sequence, whole, peptides.shift_from(whole));
    for (const auto& [peptide, start] : peptides.numbered) write_at(sequence, peptide, start);
  }
  return sequences;
}

std::vector<int> places_of_peptide(const RowEnd& end, const std::string& sequence) {
  std::vector<int> places = starts_of(weighed(end.peptide), sequence);
  for (int& place : places) place += end.in_peptide;
  return places;
}

}  // namespace sixdock::links
