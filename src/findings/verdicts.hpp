// What compatible sets say of each restraint.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "sixdock/interaction/findings.hpp"

namespace sixdock::detail {

inline bool holds(const CompatibleSet& set, int restraint) {
  return std::ranges::binary_search(set.members, restraint);
}

/// Whether a set is as large as the first, or has the looks of a second binding site: three or
/// more restraints of its own, and more of those than it shares. Almost any two hold by chance.
inline bool is_rival(const CompatibleSet& set, const CompatibleSet& first) {
  const auto own = std::ranges::count_if(set.members, [&](int i) { return !holds(first, i); });
  return set.members.size() == first.members.size() ||
         (own >= 3 && 2 * own > std::ssize(set.members));
}

inline std::vector<Verdict> verdicts_of(std::span<const CompatibleSet> sets, std::size_t count) {
  std::vector<Verdict> verdicts(count, Verdict::rejected);
  for (std::size_t s = sets.size(); s-- > 0;) {
    if (!is_rival(sets[s], sets[0])) continue;
    for (const int i : sets[s].members) verdicts[i] = s == 0 ? Verdict::kept : Verdict::alternative;
  }
  return verdicts;
}

/// The restraints' numbers, which count from 1.
template <class Members>
std::string numbers_text(const Members& members, const std::string& separator) {
  std::string text;
  for (const int i : members) text.append(text.empty() ? "" : separator) += std::to_string(i + 1);
  return text.empty() ? "none" : text;
}

}  // namespace sixdock::detail
