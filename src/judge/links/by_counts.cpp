// The probabilities of a plain search. It knows how many complexes meet k restraints, and how many
// of those meet each, but not which restraints hold together. That is enough if all gain alike.
#include "judge/links/link_priors.hpp"
#include "judge/links/verdicts.hpp"
#include "judge/links/wording.hpp"
#include "sixdock/detail/moments.hpp"

namespace sixdock::judging {
namespace {

/// [i]: of the complexes that meet exactly k restraints, the share that meet restraint i.
std::vector<double> shares_meeting(const InteractionResult& result, std::size_t k) {
  const auto at_least = [&](std::size_t level, std::size_t i) {
    if (level == result.count.size()) return 0.0;
    return result.at_least[level] * (1 - result.violated[level][i]);
  };
  std::vector<double> shares(result.count.size() - 1);
  for (std::size_t i = 0; i < shares.size(); ++i) {
    shares[i] = std::clamp((at_least(k, i) - at_least(k + 1, i)) / result.count[k], 0.0, 1.0);
  }
  return shares;
}

/// Weights those complexes by their likelihood, which favours the restraints that gain more than
/// the rest. Returns the logarithm of their mean likelihood.
double weigh_level(std::span<const LinkPrior> priors, double false_rate,
                   std::vector<double>& shares) {
  std::vector<double> gains;
  double spread = 1e-9;
  double mean_gain = 0;  // Of the restraints that could stand in for each other.
  double sum = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const LinkModel model = priors[i].model(false_rate);
    gains.push_back(priors[i].weight * model.gain());
    spread += shares[i] * (1 - shares[i]);
    mean_gain += shares[i] * (1 - shares[i]) * gains[i];
    sum += priors[i].weight * std::log(model.likelihood(0));
  }
  mean_gain /= spread;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const double meeting = shares[i] * std::exp(gains[i] - mean_gain);
    sum += shares[i] * mean_gain + std::log(meeting + 1 - shares[i]);
    shares[i] = meeting / (meeting + 1 - shares[i]);
  }
  return sum;
}

std::vector<double> probabilities_of(std::span<const LinkPrior> priors,
                                     const InteractionResult& result) {
  std::vector<double> weights;
  std::vector<std::pair<std::size_t, double>> cases;  // A level, and a rate of false links.
  for (std::size_t k = 0; k < result.count.size(); ++k) {
    if (result.count[k] == 0) continue;
    for (const auto& [false_rate, prior] : list_qualities) {
      std::vector<double> shares = shares_meeting(result, k);
      weights.push_back(std::log(prior * result.count[k]) +
                        weigh_level(priors, false_rate, shares));
      cases.emplace_back(k, false_rate);
    }
  }
  std::vector<double> probabilities(priors.size());
  if (cases.empty()) return probabilities;
  normalise(weights);
  for (std::size_t c = 0; c < cases.size(); ++c) {
    const auto [k, false_rate] = cases[c];
    std::vector<double> shares = shares_meeting(result, k);
    weigh_level(priors, false_rate, shares);
    const double unseen = unseen_complexes / (unseen_complexes + result.count[k]);
    for (std::size_t i = 0; i < priors.size(); ++i) {
      // The complexes that the grid misses are taken to meet a link or not with even odds.
      probabilities[i] += weights[c] * std::lerp(shares[i], 0.5, unseen);
    }
  }
  return probabilities;
}

}  // namespace

void judge_by_counts(const InteractionProblem& problem, InteractionResult& result) {
  result.link_probabilities = probabilities_of(link_priors(problem.restraints, result), result);
  give_verdicts(problem, {}, result);
  // A false link is kept at least as often as it is met by any one complex.
  if (result.at_least[0] > 0 &&
      detail::moments(result.violated[0]).mean < 1 - most_kept_by_chance) {
    result.assessment.doubts.push_back(lenient_doubt({}));
  }
}

}  // namespace sixdock::judging
