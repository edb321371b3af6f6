// Compatible sets: how their tally is trimmed, merged and stored.
//
// Complexes are tallied by the exact set of restraints that they meet. N restraints can make 2^N
// sets, so each restraint keeps only the first few that hold it, in an order that depends on their
// members alone: the largest first. A set that is kept at the end was therefore never dropped in
// any share of the work, nor was any set that contains it. So its count is exact, and so is whether
// it is maximal. The sets of a second binding site are kept by its own restraints, however many
// subsets the first site has.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "interaction/counting/sample.hpp"

namespace sixdock::analysis {

using detail::SetTally;
using Members = std::vector<std::uint16_t>;

inline constexpr std::size_t set_sample_size = 128;

/// How many sets each restraint keeps. Of up to 13 restraints, none is in more than 4096.
inline std::size_t sets_per_restraint(std::size_t restraints) {
  return restraints <= 13 ? 4096 : std::max<std::size_t>(16384 / restraints, 8);
}

struct LargerFirst {
  bool operator()(const Members& a, const Members& b) const {
    return a.size() != b.size() ? a.size() > b.size() : a < b;
  }
};

inline void trim_sample(std::vector<FoundComplex>& sample) {
  sort_by_hash(sample);
  sample.resize(std::min(sample.size(), set_sample_size));
}

/// Drops the sets that no restraint keeps, and the sample and misses of those that are not maximal.
/// Returns, for each restraint, the size that a new set needs for that restraint to keep it.
inline std::vector<int> trim_sets(std::vector<SetTally>& sets, std::size_t restraints) {
  const std::size_t most = sets_per_restraint(restraints);
  std::vector<int> least_sizes(restraints);
  std::vector<std::size_t> seen(restraints);
  std::vector<std::vector<const Members*>> maximal(restraints);
  for (SetTally& set : sets) {
    int kept_by = -1;
    for (const int i : set.members) {
      if (++seen[i] <= most) kept_by = i;
      if (seen[i] == most) least_sizes[i] = static_cast<int>(set.members.size());
    }
    if (kept_by < 0) set.weight = 0;
    if (kept_by < 0 || set.misses.empty()) continue;
    const auto contains = [&](const Members* other) {
      return std::ranges::includes(*other, set.members);
    };
    if (std::ranges::any_of(maximal[kept_by], contains)) {
      set = {std::move(set.members), set.weight};
    } else {
      for (const int i : set.members) maximal[i].push_back(&set.members);
    }
  }
  std::erase_if(sets, [](const SetTally& set) { return set.weight == 0; });
  return least_sizes;
}

inline SetTally* find_set(std::span<SetTally> sets, const Members& members) {
  const auto found = std::ranges::lower_bound(sets, members, LargerFirst{}, &SetTally::members);
  return found != sets.end() && found->members == members ? &*found : nullptr;
}

/// Sorts in the new sets, which follow the first `known` and are in order among themselves. Then
/// does what trim_sets() does.
inline std::vector<int> sort_in_new_sets(std::vector<SetTally>& sets, std::size_t known,
                                         std::size_t restraints) {
  std::ranges::inplace_merge(sets, sets.begin() + static_cast<std::ptrdiff_t>(known), LargerFirst{},
                             &SetTally::members);
  return trim_sets(sets, restraints);
}

inline void merge_sets(std::vector<SetTally>& into, const std::vector<SetTally>& other,
                       std::size_t restraints) {
  const std::size_t known = into.size();
  for (const SetTally& set : other) {
    SetTally* const same = find_set({into.data(), known}, set.members);
    if (same == nullptr) {
      into.push_back(set);
      continue;
    }
    same->weight += set.weight;
    if (same->misses.empty() || set.misses.empty()) continue;
    same->sample.insert(same->sample.end(), set.sample.begin(), set.sample.end());
    trim_sample(same->sample);
    for (std::size_t i = 0; i < restraints; ++i) {
      same->misses[i] = std::min(same->misses[i], set.misses[i]);
    }
  }
  sort_in_new_sets(into, known, restraints);
}

inline void put_set(NumberWriter& out, const SetTally& set) {
  out.put_list(set.members);
  out.put(set.weight);
  put_sample(out, set.sample);
  for (const double miss : set.misses) out.put(std::bit_cast<std::uint64_t>(miss));
}

inline SetTally read_set(NumberReader& in, const InteractionProblem& problem) {
  constexpr auto infinity = std::bit_cast<std::uint64_t>(std::numeric_limits<double>::infinity());
  SetTally set;
  set.members = in.rising_list<std::uint16_t>(problem.restraints.size(), "a set's restraints");
  set.weight = in.at_most(most_weight, "a set's weight");
  NumberReader::require(!set.members.empty() && set.weight > 0, "an empty set");
  set.sample = read_sample(in, problem);
  set.misses.resize(set.sample.empty() ? 0 : problem.restraints.size());
  for (double& miss : set.misses) miss = std::bit_cast<double>(in.at_most(infinity, "a distance"));
  return set;
}

inline void put_sets(NumberWriter& out, const std::vector<SetTally>& sets) {
  out.put(sets.size());
  for (const SetTally& set : sets) put_set(out, set);
}

inline void read_sets(NumberReader& in, const InteractionProblem& problem,
                      std::vector<SetTally>& sets) {
  for (std::size_t left = in.length("the number of sets"); left > 0; --left) {
    SetTally set = read_set(in, problem);
    NumberReader::require(sets.empty() || LargerFirst{}(sets.back().members, set.members),
                          "the sets' order");
    sets.push_back(std::move(set));
  }
}

}  // namespace sixdock::analysis
