#include "links/sequences.hpp"

#include <algorithm>
#include <cmath>

namespace sixdock::links {

std::string weighed(std::string letters) {
  std::ranges::transform(letters, letters.begin(), as_weighed);
  return letters;
}

std::string numbered_letters(const Chain& chain) {
  std::string letters;
  std::int64_t before = 0;
  for (std::size_t i = 0; i < chain.letters.size(); ++i) {
    const std::int64_t number = chain.alpha_carbons[i]->residue_number;
    const std::int64_t skipped = number - before - 1;
    if (skipped > 0 && std::ssize(letters) + skipped < longest_protein) {
      letters.append(skipped, unknown);
    }
    letters += chain.letters[i];
    before = number;
  }
  return letters;
}

std::vector<int> starts_of(const std::string& peptide, const std::string& sequence) {
  const int size = static_cast<int>(peptide.size());
  const int least = std::min<int>(size - std::ranges::count(peptide, unknown), telling_length);
  std::vector<int> starts;
  for (int start = least - size; least > 0 && start + least <= std::ssize(sequence); ++start) {
    const int stop = std::min<std::ptrdiff_t>(size, std::ssize(sequence) - start);
    int matches = 0;
    for (int i = std::max(-start, 0); i < stop && matches >= 0; ++i) {
      const char letter = sequence[start + i];
      if (letter != unknown && peptide[i] != unknown)
        matches = letter == peptide[i] ? matches + 1 : -1;
    }
    if (matches >= least) starts.push_back(start);
  }
  return starts;
}

Stretches::Stretches(std::string_view sequence, std::size_t other_residues) {
  constexpr double few = 100;
  constexpr int longest_code = 12;
  const double tries = static_cast<double>(sequence.size()) * static_cast<double>(other_residues);
  while (length_ < longest_code && tries * std::pow(chance_of_match, length_) > few) ++length_;
  for_each_stretch(sequence, length_, [&](std::uint64_t code, int) { all_.insert(code); });
}

int Stretches::shared_with(std::string_view other) const {
  int shared = 0;
  for_each_stretch(other, length_, [&](std::uint64_t code, int) {
    if (all_.contains(code)) ++shared;
  });
  return shared;
}

}  // namespace sixdock::links
