// The listing of complexes: how its tally is trimmed, merged and stored.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "interaction/counting/sample.hpp"

namespace sixdock::analysis {

using detail::ListingTally;

inline int highest_level(std::span<const std::uint64_t> count) {
  int level = static_cast<int>(count.size()) - 1;
  while (level > 0 && count[level] == 0) --level;
  return level;
}

/// A percentage of the highest level found so far, so it can only rise as a scan goes on.
inline int lowest_listed_level(const ListingTally& tally) {
  const double share = tally.options.percent * highest_level(tally.count) / 100;
  return static_cast<int>(std::ceil(share - 1e-9));
}

/// Drops the complexes that can never be listed: those below the lowest listed level, and those
/// whose place is taken by `most` others with a lower hash and no lower level. Returns, for each
/// level, the highest hash with which a new complex could still be listed.
inline std::vector<std::uint64_t> trim_listing(ListingTally& tally) {
  std::vector<std::uint64_t> hash_limits(tally.count.size(), highest_hash);
  std::vector<std::size_t> kept(hash_limits.size());
  std::size_t open = lowest_listed_level(tally);  // The lowest level that still has room.
  std::size_t kept_from_open = 0;
  sort_by_hash(tally.complexes);
  auto end = tally.complexes.begin();
  for (const FoundComplex complex : tally.complexes) {
    if (complex.level < open) continue;
    *end++ = complex;
    ++kept[complex.level];
    ++kept_from_open;
    for (; tally.options.most > 0 && kept_from_open == tally.options.most; ++open) {
      hash_limits[open] = hash_of(complex);
      kept_from_open -= kept[open];
    }
  }
  tally.complexes.erase(end, tally.complexes.end());
  return hash_limits;
}

inline void merge_listing(ListingTally& into, const ListingTally& other) {
  if (into.count.empty()) return;
  add_sums(into.count, other.count);
  into.complexes.insert(into.complexes.end(), other.complexes.begin(), other.complexes.end());
  trim_listing(into);
}

inline void put_listing(NumberWriter& out, const ListingTally& tally) {
  out.put_array(tally.count);
  put_sample(out, tally.complexes);
}

inline void read_listing(NumberReader& in, const InteractionProblem& problem, ListingTally& tally) {
  constexpr std::uint64_t any = std::numeric_limits<std::uint64_t>::max();
  in.fill_array(tally.count, any, "the complexes that could be listed");
  tally.complexes = read_sample(in, problem);
  NumberReader::require(tally.complexes.empty() || !tally.count.empty(), "listed complexes");
}

}  // namespace sixdock::analysis
