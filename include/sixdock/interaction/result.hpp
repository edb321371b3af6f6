// The answer to an interaction-space problem.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sixdock/detail/moments.hpp"
#include "sixdock/interaction/findings.hpp"
#include "sixdock/interaction/partial.hpp"
#include "sixdock/interaction/setup.hpp"

namespace sixdock {

/// Each complex counts as its rotation's weight. There are N restraints.
struct InteractionResult {
  std::vector<double> count;     ///< [k], k = 0...N: complexes that meet exactly k restraints.
  std::vector<double> at_least;  ///< [k]: those that meet k or more.
  /// [k][i], k = 0...N: of the complexes that meet k or more, the fraction that miss restraint i.
  /// It is 0 where there are none.
  std::vector<std::vector<double>> violated;

  // [i]: over the k from 1 up that have complexes, the mean and the standard deviation of
  // violated[k][i]; and how that mean stands among the other restraints'.
  std::vector<double> mean_violation;
  std::vector<double> std_violation;
  std::vector<double> z_score;

  Grid<std::int16_t> space;  ///< The most restraints met with the ligand's centre at each point.
  Lattice lattice;

  std::optional<Findings> findings;  ///< If the problem has analyses.
  std::vector<Verdict> verdicts;     ///< [i]: whether restraint i is to be believed.

  /// The most restraints that any complex meets.
  std::size_t most_met() const {
    std::size_t k = at_least.size() - 1;
    while (k > 0 && at_least[k] == 0) --k;
    return k;
  }
};

namespace detail {

inline void count_complexes(InteractionResult& result, const InteractionPartial& partial) {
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

inline void score_restraints(InteractionResult& result) {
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

inline void report_false_restraints(const InteractionProblem& problem,
                                    const InteractionResult& result, const Log& log) {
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

}  // namespace detail

/// The partial result must hold all of the problem's units.
inline InteractionResult interaction_result(const InteractionProblem& problem,
                                            InteractionPartial partial, const Log& log = {}) {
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
  detail::score_restraints(result);
  result.space = std::move(partial.space);
  result.lattice = problem.lattice;
  detail::report_false_restraints(problem, result, log);
  if (problem.analyses) result.findings = detail::findings_of(problem, std::move(partial), log);
  result.verdicts = detail::verdicts_of(result);
  return result;
}

}  // namespace sixdock
