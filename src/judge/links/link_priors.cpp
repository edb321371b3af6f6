#include "judge/links/link_priors.hpp"

#include <numeric>

#include "structure/atom_index.hpp"

namespace sixdock::judging {

std::vector<LinkPrior> link_priors(const std::vector<Restraint>& restraints,
                                   const InteractionResult& result) {
  std::vector<LinkPrior> priors;
  for (const Restraint& one : restraints) {
    double repeats = 0;
    double alike = 0;
    double shares = 0;
    for (std::size_t i = 0; i < restraints.size(); ++i) {
      const Restraint& other = restraints[i];
      if (other.pairs.size() != one.pairs.size()) continue;
      if (&other == &one || detail::joins_same_atoms(other, one)) ++repeats;
      if (other.min_distance != one.min_distance || other.max_distance != one.max_distance)
        continue;
      ++alike;
      shares += 1 - result.violated[0][i];
    }
    priors.push_back({one.fdr, std::max(shares / alike, least_share_in_reach),
                      one.within_copy ? 0 : 1 / repeats});
  }
  return priors;
}

double normalise(std::vector<double>& logs) {
  const double most = std::ranges::max(logs);
  for (double& one : logs) one = std::exp(one - most);
  const double sum = std::accumulate(logs.begin(), logs.end(), 0.0);
  for (double& one : logs) one /= sum;
  return most + std::log(sum);
}

}  // namespace sixdock::judging
