// From the tallies of a complete scan to the answer.
#include "sixdock/interaction/result.hpp"

#include <numeric>
#include <span>
#include <utility>

#include "interaction/contacts/results.hpp"
#include "interaction/listing/results.hpp"
#include "interaction/occupancy/results.hpp"
#include "interaction/sets/results.hpp"
#include "interaction/verdicts.hpp"
#include "sixdock/detail/moments.hpp"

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

void report_false_restraints(const InteractionProblem& problem, const InteractionResult& result,
                             const Log& log) {
  const std::size_t n = problem.restraints.size();
  if (result.at_least[n] > 0) return;
  if (result.at_least[0] == 0) {
    warn(log, "no placement of the ligand is a complex; try a lower -iv or a higher -cv");
    return;
  }
  const std::size_t least = n - result.most_met();
  inform(log, "No complex meets every restraint: at least " + std::to_string(least) + " of the " +
                  std::to_string(n) + (least == 1 ? " is" : " are") + " false");
  for (std::size_t i = 0; i < n; ++i) {
    if (result.z_score[i] < 1 - 1e-9) continue;  // Of two restraints, the worse has exactly 1.
    inform(log, "Likely to be false, with a z-score of " + fixed_text(result.z_score[i], 2) + ": " +
                    restraint_name(problem, i));
  }
  if (!problem.analyses) inform(log, "--sets would show which of them hold together");
}

/// [k]: the weight of the complexes that meet k restraints or more.
std::vector<WeightSum> weights_at_least(std::vector<WeightSum> count) {
  std::partial_sum(count.rbegin(), count.rend(), count.rbegin());
  return count;
}

/// The problem must have analyses.
Findings findings_of(const InteractionProblem& problem, InteractionPartial partial,
                     const Log& log) {
  const AnalysisProblem& asked = *problem.analyses;
  Findings findings{asked.receptor, asked.ligand, problem.restraints, *asked.cutoff};
  findings.sets = compatible_sets(problem, partial.analyses.sets);
  findings.verdicts = verdicts_of(findings.sets, problem.restraints.size());
  take_exact_sets(findings, partial);

  const std::vector<WeightSum> all_weights = weights_at_least(partial.count);
  const auto weights = std::span(all_weights).subspan(findings.cutoff);
  findings.occupancy =
      occupancy_maps(problem.shape, std::move(partial.analyses.occupancy), weights);
  if (asked.selection) {
    const auto& [receptor, ligand] = *asked.selection;
    const WeightSum* const sums = partial.analyses.contacts.data();
    const std::size_t stride = receptor.size() + ligand.size();
    findings.receptor_contacts = mean_contacts(receptor, sums, stride, weights);
    findings.ligand_contacts = mean_contacts(ligand, sums + receptor.size(), stride, weights);
  }
  if (asked.listing) findings.complexes = complex_list(problem, partial.analyses.listing);
  report_sets(problem, findings, log);
  report_contacts(findings, log);
  return findings;
}

}  // namespace
}  // namespace detail

InteractionResult interaction_result(const InteractionProblem& problem, InteractionPartial partial,
                                     const Log& log) {
  if (partial.count.size() != problem.restraints.size() + 1 ||
      partial.space.shape != problem.shape) {
    throw Error("the partial result belongs to another problem");
  }
  detail::require_complete(problem, partial.units);
  if (problem.analyses && partial.analyses.rotations != problem.rotations.size()) {
    throw Error("the scan left out the analyses that were asked for; use --backend cpu");
  }
  InteractionResult result;
  detail::count_complexes(result, partial);
  detail::compute_z_scores(result);
  result.space = std::move(partial.space);
  result.lattice = problem.lattice;
  detail::report_false_restraints(problem, result, log);
  if (problem.analyses) result.findings = detail::findings_of(problem, std::move(partial), log);
  result.verdicts = detail::verdicts_of(result);
  return result;
}

AtomPair nearest_pair(const Restraint& restraint, const Motion& pose) {
  if (restraint.pairs.empty()) throw Error("the restraint has no pair of atoms");
  return std::ranges::min(restraint.pairs, {}, [&](const AtomPair& pair) {
    const double distance = length(pose(pair.ligand) - pair.receptor);
    return std::pair(detail::miss_of(restraint, distance), distance);
  });
}

}  // namespace sixdock
