#include "interaction/verdicts.hpp"

namespace sixdock {

std::string verdict_name(Verdict verdict) {
  switch (verdict) {
    case Verdict::kept:
      return "kept";
    case Verdict::alternative:
      return "alternative";
    case Verdict::rejected:
      return "rejected";
    case Verdict::undecided:
      return "undecided";
    case Verdict::untested:
      break;
  }
  return "untested";
}

std::vector<Verdict> detail::verdicts_of(std::span<const CompatibleSet> sets, std::size_t count) {
  std::vector<Verdict> verdicts(count, Verdict::rejected);
  for (std::size_t s = sets.size(); s-- > 0;) {
    if (!is_rival(sets[s], sets[0])) continue;
    for (const int i : sets[s].members) verdicts[i] = s == 0 ? Verdict::kept : Verdict::alternative;
  }
  return verdicts;
}

std::vector<Verdict> detail::verdicts_of(const InteractionResult& result) {
  const bool has_complexes = result.at_least[0] > 0;
  if (result.findings && !result.findings->sets.empty()) return result.findings->verdicts;
  std::vector<Verdict> verdicts;
  for (const double share_missing : result.violated[result.most_met()]) {
    if (!has_complexes) {
      verdicts.push_back(Verdict::untested);
    } else if (share_missing == 0) {
      verdicts.push_back(Verdict::kept);
    } else {
      verdicts.push_back(share_missing == 1 ? Verdict::rejected : Verdict::undecided);
    }
  }
  return verdicts;
}

}  // namespace sixdock
