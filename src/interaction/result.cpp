// From the tallies of a complete scan to the answer.
#include "sixdock/interaction/result.hpp"

#include <numeric>
#include <span>
#include <utility>

#include "interaction/contacts/results.hpp"
#include "interaction/listing/results.hpp"
#include "interaction/occupancy/results.hpp"
#include "interaction/sets/results.hpp"
#include "judge/links/verdicts.hpp"
#include "sixdock/detail/moments.hpp"
#include "sixdock/scan.hpp"

namespace sixdock {
namespace detail {
namespace {

void count_complexes(InteractionResult& result, const InteractionPartial& partial) {
  const std::size_t n = partial.count.size() - 1;
  result.count.resize(n + 1);
  result.at_least.resize(n + 1);
  result.violated.assign(n + 1, std::vector<double>(n));
  WeightSum at_least = 0;
  std::vector<WeightSum> met(n);
  for (std::size_t k = n + 1; k-- > 0;) {
    at_least += partial.count[k];
    result.count[k] = static_cast<double>(partial.count[k]) / RotationSet::weight_unit;
    result.at_least[k] = static_cast<double>(at_least) / RotationSet::weight_unit;
    for (std::size_t i = 0; i < n && at_least > 0; ++i) {
      met[i] += partial.met[k * n + i];
      result.violated[k][i] =
          static_cast<double>(at_least - met[i]) / static_cast<double>(at_least);
    }
  }
}

void compute_z_scores(InteractionResult& result) {
  const std::size_t levels = result.most_met();
  for (std::size_t i = 0; i + 1 < result.count.size(); ++i) {
    std::vector<double> column(levels);
    for (std::size_t k = 1; k <= levels; ++k) column[k - 1] = result.violated[k][i];
    const Moments own = moments(column);
    result.mean_violation.push_back(own.mean);
    result.std_violation.push_back(own.deviation);
  }
  const Moments all = moments(result.mean_violation);
  for (const double mean : result.mean_violation) {
    result.z_score.push_back(all.deviation > 0 ? (mean - all.mean) / all.deviation : 0);
  }
}

/// [k]: the weight of the complexes that meet k restraints or more.
std::vector<WeightSum> weights_at_least(std::vector<WeightSum> count) {
  std::partial_sum(count.rbegin(), count.rend(), count.rbegin());
  return count;
}

/// All that the tallies give by themselves. The problem must have analyses.
Findings findings_of(const InteractionProblem& problem, InteractionPartial& partial) {
  const AnalysisProblem& asked = *problem.analyses;
  Findings findings{asked.receptor, asked.ligand, problem.restraints, *asked.cutoff};
  const std::vector<WeightSum> all_weights = weights_at_least(partial.count);
  const auto weights = std::span(all_weights).subspan(findings.cutoff);
  findings.occupancy =
      occupancy_maps(problem.shape, std::move(partial.analyses.occupancy), weights);
  if (asked.selection) {
    const auto& [receptor, ligand] = *asked.selection;
    const std::size_t stride = receptor.size() + ligand.size();
    partial.analyses.contacts.resize(stride * weights.size());  // A network's scan counts none.
    const WeightSum* const sums = partial.analyses.contacts.data();
    findings.receptor_contacts = mean_contacts(receptor, sums, stride, weights);
    findings.ligand_contacts = mean_contacts(ligand, sums + receptor.size(), stride, weights);
  }
  if (asked.listing) findings.complexes = complex_list(problem, partial.analyses.listing);
  return findings;
}

InteractionResult result_of_tallies(const InteractionProblem& problem,
                                    InteractionPartial& partial) {
  InteractionResult result;
  count_complexes(result, partial);
  compute_z_scores(result);
  result.space = std::move(partial.space);
  result.lattice = problem.lattice;
  const std::size_t n = problem.restraints.size();
  for (std::size_t i = 0; i < n; ++i) {
    result.numbers.push_back(restraint_number(problem.restraints, i));
  }
  if (problem.analyses) result.findings = findings_of(problem, partial);
  return result;
}

}  // namespace
}  // namespace detail

InteractionResult interaction_result(const InteractionProblem& problem, InteractionPartial partial,
                                     const Log& log, int threads,
                                     std::shared_ptr<const Backend> backend) {
  if (partial.count.size() != problem.restraints.size() + 1 ||
      partial.space.shape != problem.shape) {
    throw Error("the partial result belongs to another problem");
  }
  detail::require_complete(problem, partial.units);
  if (problem.analyses && partial.analyses.rotations != problem.rotations.size()) {
    throw Error("the scan left out the analyses that were asked for; use " +
                option("backend=\"cpu\""));
  }
  InteractionResult result = detail::result_of_tallies(problem, partial);
  if (result.findings) {
    const std::vector<Motion> sample =
        judging::judge_by_poses(problem, partial.analyses.sets,
                                backend ? std::move(backend) : open_backend(), threads, result);
    detail::count_contacts_in(sample, *result.findings);
    detail::take_exact_sets(*result.findings, partial);
  } else {
    judging::judge_by_counts(problem, result);
  }
  judging::assess(problem, result, log);
  if (result.findings) {
    detail::report_contacts(*result.findings, static_cast<int>(result.most_met()), log);
  }
  return result;
}

std::vector<double> InteractionResult::pose_probabilities() const {
  if (!findings) return {};
  std::vector<double> all(findings->poses.size());
  std::ranges::transform(findings->poses, all.begin(), &DockedPose::probability);
  return all;
}

InteractionResult interaction_space(const Structure& receptor, const Structure& ligand,
                                    std::vector<Restraint> restraints,
                                    const InteractionOptions& options, const Log& log) {
  const auto problem = interaction_problem(receptor, ligand, std::move(restraints), options, log);
  return interaction_result(problem, scan(problem), log);
}

AtomPair nearest_pair(const Restraint& restraint, const Motion& pose) {
  if (restraint.pairs.empty()) throw Error("the restraint has no pair of atoms");
  return std::ranges::min(restraint.pairs, {}, [&](const AtomPair& pair) {
    const double distance = length(pose(pair.ligand) - pair.receptor);
    return std::pair(detail::miss_of(restraint, distance), distance);
  });
}

double distance_in_pose(const Restraint& restraint, const Motion& pose) {
  const AtomPair pair = nearest_pair(restraint, pose);
  return length(pose(pair.ligand) - pair.receptor);
}

}  // namespace sixdock
