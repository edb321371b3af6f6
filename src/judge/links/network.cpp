// How sure a network is: as sure as its pairs are.
#include <algorithm>
#include <map>

#include "judge/links/tables.hpp"
#include "judge/wording.hpp"

namespace sixdock::judging {
namespace {

/// Such as "3 rejected, 1 suspect", the commonest first.
std::string verdict_counts(const std::map<Verdict, std::size_t>& counts) {
  std::multimap<std::size_t, Verdict, std::greater<>> by_count;
  for (const auto& [verdict, count] : counts) by_count.emplace(count, verdict);
  std::string text;
  for (const auto& [count, verdict] : by_count) {
    text += (text.empty() ? "" : ", ") + std::to_string(count) + " " + verdict_name(verdict);
  }
  return text;
}

}  // namespace

void doubt_copies(const std::string& subunit, int copies, InteractionResult& result) {
  const std::string text = "There are " + std::to_string(copies) + " copies of " + subunit +
                           ", so links that do not hold together may be true of different copies.";
  result.doubts.push_back(text);
  result.assessment.doubts.push_back({"copies", copies, {}, subunit, text});
  if (result.assessment.tone == Tone::sure) result.assessment.tone = Tone::doubt;
}

std::string pair_summary(const links::LinkedPair& pair) {
  const Tone tone = pair.result.assessment.tone;
  const char* const word = tone == Tone::sure    ? "sure"
                           : tone == Tone::doubt ? "in doubt"
                                                 : "no answer";
  return pair.name() + ": " + std::to_string(pair.kept()) + " of " +
         counted(pair.links.size(), "link") + " kept, " + word +
         (pair.result.findings->pose_is_fixed ? "; the data fix the pose" : "");
}

void assess(links::Network& network) {
  std::map<Verdict, std::size_t> verdicts;
  std::map<Tone, std::size_t> tones;
  std::vector<std::string> unsure;
  std::size_t total = 0;
  std::size_t fixed = 0;
  for (const links::LinkedPair& pair : network.pairs) {
    for (const Verdict verdict : pair.result.verdicts) ++verdicts[verdict];
    total += pair.links.size();
    ++tones[pair.result.assessment.tone];
    if (pair.result.assessment.tone != Tone::sure) unsure.push_back(pair.name());
    if (pair.result.findings->pose_is_fixed) ++fixed;
  }
  Assessment& made = network.assessment;
  made.tone = tones.size() == 1 ? tones.begin()->first : Tone::doubt;
  made.headline = std::to_string(verdicts[Verdict::kept]) + " of " + std::to_string(total) +
                  " links are kept, in " + counted(network.pairs.size(), "pair") + " of subunits";
  made.findings.push_back("The verdicts are sure for " + std::to_string(tones[Tone::sure]) +
                          ", and the data fix the pose of " + std::to_string(fixed) + ".");
  verdicts.erase(Verdict::kept);
  if (!verdicts.empty())
    made.findings.push_back("Of the other links: " + verdict_counts(verdicts) + ".");
  if (!network.single_links.empty()) {
    made.findings.push_back("Not searched: " + counted(network.single_links.size(), "pair") +
                            " with a single link.");
  }
  if (!unsure.empty()) {
    made.doubts.push_back(
        {"pairs", unsure.size(), 0, "", "The verdicts are not sure for " + listed(unsure) + "."});
  }
}

}  // namespace sixdock::judging
