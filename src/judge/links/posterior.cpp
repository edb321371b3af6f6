#include "judge/links/posterior.hpp"

#include <map>
#include <numeric>

#include "rigid/rmsd_space.hpp"

namespace sixdock::judging {
namespace {

using Priors = std::span<const LinkPrior>;

/// Of the grid's complexes it is known only that they are within the bounds or not.
Reach on_grid(double chance) {
  return {static_cast<float>(chance), static_cast<float>(chance)};
}

LinkModel model_in(const Answer& answer, Priors priors, std::size_t i,
                   double false_rate = usual_false_rate) {
  return {priors[i].model(false_rate).false_rate, answer.shares[i].by_linker};
}

double log_likelihood(const Answer& answer, Priors priors, double false_rate = usual_false_rate) {
  double sum = 0;
  for (std::size_t i = 0; i < priors.size(); ++i) {
    const LinkModel model = model_in(answer, priors, i, false_rate);
    sum += priors[i].weight * std::log(model.likelihood(answer.reach[i].by_linker));
  }
  return sum;
}

std::vector<Answer> docked_answers(const InteractionProblem& problem, Priors priors,
                                   const RandomPairs& pairs,
                                   std::span<const docking::PackedPose> poses, double complexes) {
  const double touching_volume = complexes * std::pow(problem.lattice.spacing, 3) /
                                 static_cast<double>(problem.rotations.size());
  // A trace's peaks lie in its gaps, and say nothing: only the grid's complexes then have weight.
  const bool has_gaps =
      is_coarse(problem.analyses->receptor) || is_coarse(problem.analyses->ligand);
  const double log_volume = std::log(peak_volume / touching_volume) - (has_gaps ? 30 : 0);
  std::vector<Answer> answers;
  for (const docking::PackedPose& one : poses) {
    detail::allow_interruption();
    Answer& answer = answers.emplace_back(Answer{.docked = &one});
    answer.log_odds = one.packing + log_volume;
    answer.shares = pairs.shares_in_reach(one.pose);
    for (std::size_t i = 0; i < priors.size(); ++i) {
      const Restraint& restraint = problem.restraints[i];
      // So many are the atoms of whole residues, and no random pairs.
      constexpr std::size_t many_pairs = 12;
      if (restraint.pairs.size() > many_pairs) answer.shares[i] = on_grid(priors[i].share_in_reach);
      answer.reach.push_back(reach_at(distance_in_pose(restraint, one.pose), restraint.min_distance,
                                      restraint.max_distance));
    }
  }
  return answers;
}

/// Most of the grid's complexes barely touch, but the true one does not. So they are taken to have
/// as many pairs in reach as the docked poses do.
std::vector<Reach> usual_shares(const std::vector<Answer>& docked, Priors priors) {
  std::vector<Reach> shares(priors.size());
  for (std::size_t i = 0; i < priors.size(); ++i) {
    double sum = std::log(priors[i].share_in_reach);
    for (const Answer& answer : docked) sum += std::log(answer.shares[i].in_bounds);
    shares[i] = on_grid(std::exp(sum / static_cast<double>(docked.size() + 1)));
  }
  return shares;
}

void add_grid_answers(std::span<const detail::SetTally> tallies, double complexes, Priors priors,
                      std::vector<Answer>& answers) {
  const Answer none{.reach = std::vector<Reach>(priors.size()),
                    .shares = usual_shares(answers, priors)};
  double left = complexes;
  for (const detail::SetTally& tally : tallies) {
    const double count = static_cast<double>(tally.weight) / RotationSet::weight_unit;
    Answer& answer = answers.emplace_back(none);
    answer.tally = &tally;
    answer.log_odds = std::log(count / complexes);
    for (const int i : tally.members) answer.reach[i] = on_grid(1);
    left -= count;
  }
  answers.emplace_back(none).log_odds = std::log(std::max(left, 1.0) / complexes);
}

/// [a]: the logarithm of the answer's prior, if those that are not `allowed` have none.
template <class Allowed>
std::vector<double> log_priors(const std::vector<Answer>& answers, const Allowed& allowed) {
  std::vector<double> odds{0};  // The grid's, and then the poses'.
  for (const Answer& answer : answers) {
    if (answer.docked != nullptr && allowed(answer)) odds.push_back(answer.log_odds);
  }
  const double of_poses = std::log1p(-least_prior_of_no_pose) - normalise(odds);
  const double of_grid = std::log(std::lerp(odds[0], 1.0, least_prior_of_no_pose));
  std::vector<double> logs;
  logs.reserve(answers.size());
  for (const Answer& answer : answers) {
    const bool is_docked = answer.docked != nullptr;
    logs.push_back(is_docked && !allowed(answer)
                       ? -HUGE_VAL
                       : answer.log_odds + (is_docked ? of_poses : of_grid));
  }
  return logs;
}

void weigh_single_sites(Priors priors, Posterior& made) {
  const std::vector<double> logs = log_priors(made.answers, [](const Answer&) { return true; });
  std::vector<double> weights;
  for (std::size_t a = 0; a < made.answers.size(); ++a) {
    for (const auto& [false_rate, prior] : list_qualities) {
      weights.push_back(logs[a] + std::log(prior) +
                        log_likelihood(made.answers[a], priors, false_rate));
    }
  }
  normalise(weights);
  auto weight = weights.begin();
  for (Answer& answer : made.answers) {
    for (const ListQuality& quality : list_qualities) {
      answer.probability += *weight;
      for (std::size_t i = 0; i < priors.size(); ++i) {
        made.links[i] +=
            *weight * model_in(answer, priors, i, quality.false_rate).holds(answer.reach[i]);
      }
      ++weight;
    }
  }
  std::ranges::stable_sort(made.answers, std::greater{}, &Answer::probability);
}

/// How much likelier the links are if each true one is of either site, with even odds. A pair of
/// sites comes up in both orders, and counts in that whose first site explains the links better.
/// The other is too seldom drawn to be weighed.
double log_ratio_of_two(const Answer& first, const Answer& second, Priors priors) {
  double sum = 0;
  double lead_of_second = 0;
  for (std::size_t i = 0; i < priors.size(); ++i) {
    const double alone = model_in(first, priors, i).likelihood(first.reach[i].by_linker);
    const double other = model_in(second, priors, i).likelihood(second.reach[i].by_linker);
    sum += priors[i].weight * std::log((1 + other / alone) / 2);
    lead_of_second += priors[i].weight * std::log(other / alone);
  }
  return sum + std::log(2) - std::max(lead_of_second, 0.0) -
         std::log1p(std::exp(-std::abs(lead_of_second)));
}

// The first site is drawn from the single sites, and every other answer is tried as the second.
void weigh_second_sites(const InteractionProblem& problem, Priors priors, Posterior& made) {
  constexpr std::size_t draws = 16;
  const auto space = rigid::RmsdSpace::of_backbone(problem.analyses->ligand);
  std::map<const Answer*, double> firsts;
  for (const Answer* first : made.draw(draws)) firsts[first] += 1.0 / draws;
  std::vector<double> weights{0};  // Of a single site, and then of each pair.
  for (const auto& [first, share] : firsts) {
    detail::allow_interruption();
    const auto is_apart = [&, own = first->docked](const Answer& other) {
      return own == nullptr ||
             rigid::RmsdSpace::squared_distance(space(own->pose), space(other.docked->pose)) >
                 site_radius * site_radius;
    };
    const std::vector<double> logs = log_priors(made.answers, is_apart);
    for (std::size_t a = 0; a < logs.size(); ++a) {
      weights.push_back(std::log(odds_of_two_sites * share) + logs[a] +
                        log_ratio_of_two(*first, made.answers[a], priors));
    }
  }
  normalise(weights);
  made.two_sites = 1 - weights[0];
  // What was found for a single site counts only as far as there is no second.
  for (double& link : made.links) link *= weights[0];
  auto weight = weights.begin() + 1;
  for (const auto& [first, share] : firsts) {
    for (Answer& second : made.answers) {
      const double both = *weight++;
      second.as_second_site += both;
      for (std::size_t i = 0; i < priors.size() && both > 1e-9; ++i) {
        const double here = model_in(*first, priors, i).holds(first->reach[i]);
        made.links[i] += both * here;
        made.elsewhere[i] += both * (1 - here) * model_in(second, priors, i).holds(second.reach[i]);
      }
    }
  }
  for (std::size_t i = 0; i < priors.size(); ++i) {
    made.links[i] = std::clamp(made.links[i] + made.elsewhere[i], 0.0, 1.0);
  }
}

}  // namespace

std::vector<int> Answer::members(std::span<const LinkPrior> priors) const {
  std::vector<int> all;
  for (int i = 0; i < std::ssize(priors); ++i) {
    if (priors[i].weight > 0 && model_in(*this, priors, i).holds(reach[i]) > 0.5) all.push_back(i);
  }
  return all;
}

std::vector<const Answer*> Posterior::draw(std::size_t count) const {
  std::vector<const Answer*> drawn;
  double due = 0.5;
  for (const Answer& answer : answers) {
    due += answer.probability * static_cast<double>(count);
    drawn.resize(std::min(static_cast<std::size_t>(due), count), &answer);
  }
  return drawn;
}

Posterior posterior_of(const InteractionProblem& problem, std::span<const LinkPrior> priors,
                       const RandomPairs& pairs, std::span<const docking::PackedPose> poses,
                       std::span<const detail::SetTally> tallies, double complexes) {
  Posterior made{docked_answers(problem, priors, pairs, poses, complexes),
                 std::vector<double>(priors.size()), std::vector<double>(priors.size())};
  add_grid_answers(tallies, complexes, priors, made.answers);
  weigh_single_sites(priors, made);
  weigh_second_sites(problem, priors, made);
  return made;
}

}  // namespace sixdock::judging
