// The answer of a search with docking: all of it is read off one posterior.
#include <numeric>

#include "interaction/sets/results.hpp"
#include "judge/links/likely_poses.hpp"
#include "judge/links/verdicts.hpp"
#include "judge/links/wording.hpp"

namespace sixdock::judging {
namespace {

using Members = std::vector<int>;
using Tallies = std::span<const detail::SetTally>;
using rigid::RmsdSpace;

/// Docks by those of the links that are not `explained`. Packing can make up for a few links, so
/// poses that gain far less than the grid's best are skipped, as are those that meet under
/// `fewest`.
void search(docking::Docker& docker, std::span<const LinkPrior> priors, const Members& explained,
            Tallies tallies, double fewest) {
  constexpr double packing_lead = 10;  // Nats
  std::vector<double> gains(priors.size());
  std::ranges::transform(priors, gains.begin(), &LinkPrior::gain);
  for (const int i : explained) gains[i] = 0;
  double least = HUGE_VAL;
  for (const double gain : gains) least = gain > 0 ? std::min(least, gain) : least;
  if (least == HUGE_VAL) return;
  double best = 0;
  for (const detail::SetTally& tally : tallies) {
    double sum = 0;
    for (const int i : tally.members) sum += gains[i];
    best = std::max(best, sum);
  }
  // With many links the grid's best may itself have gained several by chance.
  const double hopeful = std::min(best - packing_lead, 0.7 * best);
  docker.search(gains, std::max(hopeful, (fewest - 0.5) * least));
}

double links_missed(const Members& met, std::span<const LinkPrior> priors) {
  double sum = 0;
  for (const LinkPrior& prior : priors) sum += prior.weight;
  for (const int i : met) sum -= priors[i].weight;
  return sum;
}

/// A pose of the answer. Only the grid's maximal sets have samples, so another takes one of those
/// that contain it. `turn` picks among several.
std::optional<Motion> pose_of(const Answer& answer, const InteractionProblem& problem,
                              Tallies tallies, std::size_t turn) {
  if (answer.docked != nullptr) return answer.docked->pose;
  if (answer.tally == nullptr) return {};
  const detail::SetTally* holder = nullptr;
  for (const detail::SetTally& tally : tallies) {
    if (tally.sample.empty() || (holder != nullptr && holder->weight >= tally.weight)) continue;
    if (std::ranges::includes(tally.members, answer.tally->members)) holder = &tally;
  }
  if (holder == nullptr) throw Error("the partial result is damaged: a set has no complexes");
  const detail::FoundComplex& found = holder->sample[turn % holder->sample.size()];
  return ComplexList{"", problem.ligand_centre}.motion(detail::placed_complex(problem, found));
}

/// A mean over two sites would be of neither, so then it has only the first set's.
std::vector<Motion> sample_of(const Posterior& posterior, std::span<const LinkPrior> priors,
                              const Members& first, const InteractionProblem& problem,
                              Tallies tallies) {
  constexpr std::size_t draws = 256;
  std::vector<const Answer*> drawn = posterior.draw(draws);
  const auto is_elsewhere = [&](const Answer* one) {
    return !std::ranges::includes(one->members(priors), first);
  };
  if (posterior.two_sites >= 0.5 && !std::ranges::all_of(drawn, is_elsewhere))
    std::erase_if(drawn, is_elsewhere);
  std::vector<Motion> sample;
  for (const Answer* answer : drawn) {
    const std::optional<Motion> pose = pose_of(*answer, problem, tallies, sample.size());
    if (pose) sample.push_back(*pose);
  }
  return sample;
}

/// As a scan at 1 Å would measure them.
void measure_overlaps(const InteractionProblem& problem, std::vector<DockedPose>& poses) {
  const auto body_of = [](const Structure& molecule, double extra) {
    return detail::union_of(detail::van_der_waals_spheres(molecule, {}, extra));
  };
  const auto core = body_of(problem.analyses->receptor, 0);
  const auto reach = body_of(problem.analyses->receptor, problem.interaction_radius);
  for (DockedPose& one : poses) {
    const auto ligand = body_of(moved(problem.analyses->ligand, one.pose), 0);
    detail::for_each_point(ligand.low, ligand.high(), [&](const Int3& t) {
      if (ligand.at(t) == 0) return;
      one.clash += core.at(t);
      one.contact += reach.at(t);
    });
  }
}

/// The kept restraints. If there are none, those of pose 1 or of the likeliest answer that has any.
Members first_set(const InteractionResult& result, const std::vector<LikelyPose>& likely,
                  const Posterior& posterior, std::span<const LinkPrior> priors) {
  Members kept;
  for (int i = 0; i < std::ssize(result.verdicts); ++i) {
    if (result.verdicts[i] == Verdict::kept) kept.push_back(i);
  }
  if (kept.empty() && !likely.empty()) kept = likely[0].answer->members(priors);
  for (const Answer& answer : posterior.answers) {
    if (kept.empty()) kept = answer.members(priors);
  }
  return kept;
}

CompatibleSet set_of(const Members& members, const InteractionProblem& problem, Tallies tallies,
                     const RmsdSpace& space, const std::vector<Motion>& sample,
                     const std::optional<Motion>& pose) {
  WeightSum weight = 0;
  const detail::SetTally* own = nullptr;
  for (const detail::SetTally& tally : tallies) {
    if (!std::ranges::includes(tally.members, members)) continue;
    weight += tally.weight;
    if (!tally.sample.empty() && tally.members.size() == members.size()) own = &tally;
  }
  const double count = static_cast<double>(weight) / RotationSet::weight_unit;
  return detail::compatible_set(problem, space, {members, count}, sample, own, pose);
}

/// Of the answers whose links are neither part of the first set nor contain it, the likeliest.
std::optional<CompatibleSet> second_site(const Posterior& posterior,
                                         std::span<const LinkPrior> priors, const Members& first,
                                         const InteractionProblem& problem, Tallies tallies,
                                         const RmsdSpace& space) {
  if (posterior.two_sites < 0.5) return {};
  const Answer* best = nullptr;
  for (const Answer& answer : posterior.answers) {
    if (best != nullptr && answer.as_second_site <= best->as_second_site) continue;
    const Members own = answer.members(priors);
    if (!std::ranges::includes(first, own) && !std::ranges::includes(own, first)) best = &answer;
  }
  const std::optional<Motion> pose =
      best != nullptr ? pose_of(*best, problem, tallies, 0) : std::nullopt;
  if (!pose) return {};
  CompatibleSet set = set_of(best->members(priors), problem, tallies, space, {*pose}, pose);
  set.is_second_site = true;
  return set;
}

void judge_pose(double probability, Findings& findings) {
  std::string why = "the likeliest has a probability of " + probability_text(probability);
  if (std::ranges::any_of(findings.sets, &CompatibleSet::is_second_site)) {
    why = "the ligand probably binds at two sites";
  } else if (probability >= sure_link_probability) {
    findings.pose_is_fixed = true;
    why = "its probability is " + probability_text(probability);
  }
  findings.pose_basis =
      (findings.pose_is_fixed ? "The data fix the pose: " : "The data do not fix the pose: ") + why;
}

void add_misses_to_reasons(InteractionResult& result) {
  const Findings& findings = *result.findings;
  for (std::size_t i = 0; i < result.reasons.size(); ++i) {
    const double miss = detail::miss_of(findings.restraints[i], findings.sets[0].pose);
    if (result.reasons[i].empty() || findings.restraints[i].within_copy || miss < 0.5) continue;
    result.reasons[i] += "; the likeliest pose misses it by " + detail::fixed_text(miss, 0) + " Å";
  }
}

}  // namespace

std::vector<Motion> judge_by_poses(const InteractionProblem& problem, Tallies tallies,
                                   std::shared_ptr<const Backend> backend, int threads,
                                   InteractionResult& result) {
  if (result.at_least[0] == 0) {
    judge_by_counts(problem, result);
    return {};
  }
  const std::vector<LinkPrior> priors = link_priors(problem.restraints, result);
  const RandomPairs pairs(problem);
  docking::Docker docker(problem, std::move(backend), threads);
  std::vector<docking::PackedPose> poses;
  const auto posterior_after_search = [&](const Members& explained, std::size_t fewest) {
    search(docker, priors, explained, tallies, static_cast<double>(fewest));
    poses = docker.peaks();
    return posterior_of(problem, priors, pairs, poses, tallies, result.at_least[0]);
  };
  Posterior posterior = posterior_after_search({}, 1);
  if (const Members met = posterior.answers[0].members(priors);
      !met.empty() && links_missed(met, priors) > least_links_of_site - 0.5) {
    posterior = posterior_after_search(met, least_links_of_site);
  }
  result.link_probabilities = posterior.links;
  give_verdicts(problem, posterior.elsewhere, result);

  const std::vector<LikelyPose> likely = likely_poses(posterior, problem);
  const Members first = first_set(result, likely, posterior, priors);
  std::vector<Motion> sample = sample_of(posterior, priors, first, problem, tallies);
  if (first.empty() || sample.empty()) return {};

  Findings& findings = *result.findings;
  const auto space = RmsdSpace::of_backbone(problem.analyses->ligand);
  findings.sets = {set_of(first, problem, tallies, space, sample,
                          likely.empty() ? std::optional<Motion>{} : likely[0].docked.pose)};
  if (const auto second = second_site(posterior, priors, first, problem, tallies, space)) {
    findings.sets.push_back(*second);
  }
  detail::add_largest_sets(findings.sets, problem, space, tallies);
  if (problem.analyses->dock) {
    for (const LikelyPose& one : likely) findings.poses.push_back(one.docked);
    measure_overlaps(problem, findings.poses);
  }
  judge_pose(likely.empty() ? 0 : likely[0].docked.probability, findings);
  add_misses_to_reasons(result);
  findings.kept_by_chance = pairs.share_kept(priors, sample);
  if (findings.kept_by_chance > most_kept_by_chance) {
    result.assessment.doubts.push_back(lenient_doubt(findings.kept_by_chance));
  }
  return sample;
}

}  // namespace sixdock::judging
