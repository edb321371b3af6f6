// Finding peptides in sequences.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "links/alignment.hpp"

namespace sixdock::links {

/// Longer than any protein, so that a wild number takes no memory.
inline constexpr int longest_protein = 100'000;
/// Relatives share stretches of this many residues. Any shorter one is in every large complex.
inline constexpr int stretch_length = 6;
/// A peptide must be this long to say which chain its protein is.
inline constexpr int telling_length = 7;
/// Of two residues of real proteins.
inline constexpr double chance_of_match = 0.07;

std::string weighed(std::string letters);

/// The chain's letters at the places of their numbers, from 1, as far as those rise.
std::string numbered_letters(const Chain& chain);

/// Where a peptide starts, from 0. Both are as weighed. A part of a long peptide may lie where the
/// sequence is not known.
std::vector<int> starts_of(const std::string& peptide, const std::string& sequence);

/// Calls `visit` with a code for each stretch of known residues, and with where it starts.
template <class Visit>
void for_each_stretch(std::string_view letters, int length, Visit&& visit) {
  const std::uint64_t mask = (std::uint64_t{1} << 5 * length) - 1;
  std::uint64_t code = 0;
  int known = 0;
  for (int i = 0; i < std::ssize(letters); ++i) {
    code = (code << 5 | (as_weighed(letters[i]) & 31U)) & mask;
    known = letters[i] == unknown ? 0 : known + 1;
    if (known >= length) visit(code, i + 1 - length);
  }
}

/// The short stretches of a sequence. Another that has none of them is not worth an alignment.
class Stretches {
 public:
  /// They are made longer until chance would put only a few of them among so many other residues.
  explicit Stretches(std::string_view sequence, std::size_t other_residues = 0);

  int length() const { return length_; }
  /// How many of the other's are among them.
  int shared_with(std::string_view other) const;

 private:
  int length_ = stretch_length;
  std::unordered_set<std::uint64_t> all_;
};

}  // namespace sixdock::links
