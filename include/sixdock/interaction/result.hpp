// The answer to an interaction-space problem.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sixdock/assessment.hpp"
#include "sixdock/backend.hpp"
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
  /// [i]: the probability that restraint i holds in the true complex.
  std::vector<double> link_probabilities;
  std::vector<Verdict> verdicts;     ///< [i]: whether restraint i is to be believed.
  std::vector<std::string> reasons;  ///< [i]: why it is not kept, in words; else empty.
  std::vector<int> numbers;          ///< [i]: its number in its file.
  /// The texts of the assessment's doubts, but for those that are a restraint's verdict.
  std::vector<std::string> doubts;
  Assessment assessment;

  /// [p]: the probability that the ligand binds as in docked pose p.
  std::vector<double> pose_probabilities() const;

  /// The most restraints that any complex meets.
  std::size_t most_met() const {
    std::size_t k = at_least.size() - 1;
    while (k > 0 && at_least[k] == 0) --k;
    return k;
  }
};

/// The partial result must hold all of the problem's units. A problem with analyses ends with
/// docking, on that many threads (0 takes all the cores) and that back end (by default `cpu`).
InteractionResult interaction_result(const InteractionProblem& problem, InteractionPartial partial,
                                     const Log& log = {}, int threads = 0,
                                     std::shared_ptr<const Backend> backend = {});

/// The whole search in one call: the problem, its scan on the `cpu` back end, and the result.
InteractionResult interaction_space(const Structure& receptor, const Structure& ligand,
                                    std::vector<Restraint> restraints,
                                    const InteractionOptions& options = {}, const Log& log = {});

}  // namespace sixdock
