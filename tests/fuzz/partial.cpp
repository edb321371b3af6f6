// The tally in a partial result. What decodes must encode to the same, and give a finite answer.
#include "fuzz.hpp"
#include "sixdock/density/result.hpp"
#include "sixdock/interaction/result.hpp"
#include "sixdock/partial_bytes.hpp"

namespace sixdock::fuzz {
namespace {

const RotationSet two_orbits{0, 24, {identity_matrix, identity_matrix}, {1, 1}};

template <class Problem>
auto decoded(const Problem& problem, std::string_view bytes) {
  auto partial = from_bytes(problem, bytes);
  require(from_bytes(problem, to_bytes(problem, partial)) == partial);
  auto twice = partial;
  twice.units.clear();
  merge(twice, partial);
  return partial;
}

void parse_interaction(std::string_view bytes) {
  InteractionProblem problem{two_orbits, {3, 2, 2}};
  problem.restraints.assign(2, {.pairs = {AtomPair{}}});
  const Analyses all{true, ResidueSelection{{0}, {0}}, 1, ComplexListing{75, 3}};
  const Structure one_atom{"", {Atom{}}};
  problem.analyses = detail::AnalysisProblem{all, one_atom, one_atom};
  const InteractionResult result = interaction_result(problem, decoded(problem, bytes));
  for (const double z : result.z_score) require(std::isfinite(z));
}

void parse_density(std::string_view bytes) {
  const DensityProblem problem{two_orbits, Grid<float>({3, 2, 2}), {}, {0, 1, 5, 11}};
  for (const Solution& one : density_result(problem, decoded(problem, bytes)).solutions) {
    require(std::isfinite(one.cc) && std::isfinite(one.rel_z));
  }
}

void parse_scored(std::string_view bytes) {
  const ScoredProblem problem{two_orbits, {{Grid<float>({3, 2, 2})}}, {}, {0, 1, 5, 11}};
  for (const RankedPeak& one : best_peaks(problem, decoded(problem, bytes), 2, 2)) {
    require(std::isfinite(one.score));
  }
}

}  // namespace

void parse(std::string_view bytes) {
  if (bytes.starts_with('\3')) return parse_scored(bytes);
  bytes.starts_with('\2') ? parse_density(bytes) : parse_interaction(bytes);
}

}  // namespace sixdock::fuzz
