#include <algorithm>
#include <cmath>
#include <set>

#include "judge/screen_limits.hpp"
#include "judge/screen_scores.hpp"

namespace sixdock::judging {

std::optional<WrongModels> WrongModels::among(const Glances& glances) {
  std::set<ScreenScore> distinct;
  for (const auto& [model, score] : glances) distinct.insert(score);
  if (distinct.size() <= few_models) return std::nullopt;

  const std::vector<ScreenScore> by_size(distinct.begin(), distinct.end());
  WrongModels made;
  const std::size_t count = by_size.size();
  const std::size_t groups = std::max<std::size_t>(count / models_per_law, 1);
  for (std::size_t group = 0; group < groups; ++group) {
    const std::size_t end = (group + 1) * count / groups;
    std::vector<double> scores;
    for (std::size_t i = group * count / groups; i < end; ++i) scores.push_back(by_size[i].llg);
    std::ranges::sort(scores, std::greater{});
    scores.resize(scores.size() / 2);  // The lower half is no tail.
    made.laws_.push_back({by_size[end - 1].atoms, WrongPoses::among(scores)});
  }
  return made;
}

double WrongModels::e_value(const ScreenScore& score) const {
  const Law& law = *std::find_if(laws_.begin(), laws_.end() - 1,
                                 [&](const Law& one) { return score.atoms <= one.most_atoms; });
  return static_cast<double>(laws_.size()) * law.scores.expected_above(score.llg);
}

std::vector<std::size_t> worth_a_fit(const Glances& glances,
                                     const std::optional<WrongModels>& wrong, double best) {
  std::vector<std::size_t> ranked;
  for (const auto& [model, score] : glances) ranked.push_back(model);
  if (!wrong) return ranked;
  std::ranges::stable_sort(ranked, std::greater{},
                           [&](std::size_t model) { return glances.at(model).llg; });
  std::vector<std::size_t> worth;
  for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
    const ScreenScore& score = glances.at(ranked[rank]);
    const bool might_lead = rank < most_contenders && most_gain_of_a_fit * score.llg >= best;
    if (might_lead || wrong->e_value(score) <= significant_e_value) worth.push_back(ranked[rank]);
  }
  std::ranges::sort(worth);
  return worth;
}

}  // namespace sixdock::judging
