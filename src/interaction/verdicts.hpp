// The rules that give each restraint its verdict.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "sixdock/interaction/result.hpp"

namespace sixdock::detail {

inline bool holds(const CompatibleSet& set, int restraint) {
  return std::ranges::binary_search(set.members, restraint);
}

/// Whether a set is as large as the first, or looks like a second binding site: it has three or
/// more restraints that the first lacks, and more of those than it shares with it. Two would prove
/// nothing, as almost any two restraints can hold together by chance.
inline bool is_rival(const CompatibleSet& set, const CompatibleSet& first) {
  const auto own = std::ranges::count_if(set.members, [&](int i) { return !holds(first, i); });
  return set.members.size() == first.members.size() ||
         (own >= 3 && 2 * own > std::ssize(set.members));
}

/// What the compatible sets say of each of `count` restraints.
std::vector<Verdict> verdicts_of(std::span<const CompatibleSet> sets, std::size_t count);

/// By the sets if there are any, and else by the best complexes. All else in the result must be
/// filled in.
std::vector<Verdict> verdicts_of(const InteractionResult& result);

}  // namespace sixdock::detail
