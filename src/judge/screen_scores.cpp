#include <algorithm>
#include <cmath>
#include <set>

#include "judge/screen_limits.hpp"
#include "judge/screen_scores.hpp"

namespace sixdock::judging {
namespace {

/// In widths above the mode.
double gumbel_decile(std::size_t decile) {
  return -std::log(-std::log(static_cast<double>(decile) / 10));
}

}  // namespace

std::optional<WrongModels> WrongModels::among(const Glances& glances) {
  std::set<ScreenScore> distinct;
  for (const auto& [model, score] : glances) distinct.insert(score);
  if (distinct.size() <= few_models) return std::nullopt;

  const std::vector<ScreenScore> by_size(distinct.begin(), distinct.end());
  WrongModels made;
  made.count_ = by_size.size();
  const std::size_t groups = std::max<std::size_t>(made.count_ / models_per_law, 1);
  for (std::size_t group = 0; group < groups; ++group) {
    const std::size_t end = (group + 1) * made.count_ / groups;
    std::vector<double> scores;
    for (std::size_t i = group * made.count_ / groups; i < end; ++i) {
      scores.push_back(by_size[i].rel_z);
    }
    std::ranges::sort(scores);
    const double lower = scores[scores.size() * lower_decile / 10];
    const double upper = scores[scores.size() * upper_decile / 10];
    const double span = gumbel_decile(upper_decile) - gumbel_decile(lower_decile);
    const double width = std::max((upper - lower) / span, least_law_width);
    const double mode = lower - width * gumbel_decile(lower_decile);
    made.laws_.push_back({by_size[end - 1].atoms, mode, width});
  }
  return made;
}

double WrongModels::e_value(const ScreenScore& score) const {
  const Law& law = *std::find_if(laws_.begin(), laws_.end() - 1,
                                 [&](const Law& one) { return score.atoms <= one.most_atoms; });
  const double chance = -std::expm1(-std::exp((law.mode - score.rel_z) / law.width));
  return static_cast<double>(count_) * chance;
}

std::vector<std::size_t> worth_a_fit(const Glances& glances,
                                     const std::optional<WrongModels>& wrong, double best) {
  std::vector<std::size_t> ranked;
  for (const auto& [model, score] : glances) ranked.push_back(model);
  if (!wrong) return ranked;
  std::ranges::stable_sort(ranked, std::greater{},
                           [&](std::size_t model) { return glances.at(model).rel_z; });
  std::vector<std::size_t> worth;
  for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
    const ScreenScore& score = glances.at(ranked[rank]);
    const bool might_lead = rank < most_contenders && most_gain_of_a_fit * score.rel_z >= best;
    if (might_lead || wrong->e_value(score) <= significant_e_value) worth.push_back(ranked[rank]);
  }
  std::ranges::sort(worth);
  return worth;
}

}  // namespace sixdock::judging
