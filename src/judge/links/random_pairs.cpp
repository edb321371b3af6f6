#include "judge/links/random_pairs.hpp"

#include <random>
#include <set>

#include "rigid/pose.hpp"
#include "structure/atoms.hpp"

namespace sixdock::judging {
namespace {

constexpr std::size_t farthest = 255;  // Å. Longer distances are not told apart.

/// Where no end is an atom, any atom could be one.
std::vector<Vec3> possible_ends(const Structure& molecule, const std::vector<Restraint>& restraints,
                                RestraintEnd AtomPair::*side) {
  constexpr std::size_t most = 120;
  const detail::AtomsByPosition atoms(molecule);
  std::set<std::pair<std::string, std::string>> kinds;
  for (const Restraint& restraint : restraints) {
    const Atom* const atom = atoms.at(restraint.pairs.front().*side);
    if (atom != nullptr) kinds.emplace(atom->residue_name, atom->name);
  }
  std::vector<Vec3> ends;
  for (const Atom& atom : molecule.atoms) {
    if (kinds.empty() || kinds.contains({atom.residue_name, atom.name})) {
      ends.push_back(atom.position);
    }
  }
  return rigid::subsample(ends, most);
}

Reach reach_of(const Restraint& restraint, double distance) {
  return reach_at(distance, restraint.min_distance, restraint.max_distance);
}

void add(Reach& sum, const Reach& one, float weight) {
  sum.by_linker += weight * one.by_linker;
  sum.in_bounds += weight * one.in_bounds;
}

}  // namespace

RandomPairs::RandomPairs(const InteractionProblem& problem)
    : restraints_(problem.restraints),
      fixed_(possible_ends(problem.analyses->receptor, restraints_, &AtomPair::receptor)),
      moving_(possible_ends(problem.analyses->ligand, restraints_, &AtomPair::ligand)) {
  for (const Restraint& restraint : restraints_) {
    std::vector<Reach>& reach = reach_.emplace_back();
    const double longest =
        std::min(1.25 * restraint.max_distance + 10 * edge_width, farthest + 1.0);
    for (int d = 0; d < longest; ++d) reach.push_back(reach_of(restraint, d + 0.5));
  }
}

std::vector<Reach> RandomPairs::shares_in_reach(const Motion& pose) const {
  std::array<float, farthest + 1> counts{};
  for (const Vec3& end : moving_) {
    const Vec3 place = pose(end);
    for (const Vec3& other : fixed_) {
      ++counts[static_cast<std::size_t>(std::min<double>(length(place - other), farthest))];
    }
  }
  const auto all = static_cast<double>(fixed_.size() * moving_.size());
  std::vector<Reach> shares;
  for (std::size_t i = 0; i < reach_.size(); ++i) {
    Reach sum;
    for (std::size_t d = 0; d < reach_[i].size(); ++d) add(sum, reach_[i][d], counts[d]);
    const auto share_of = [&](double within) {
      const double share = std::max((within + 1) / (all + 1), least_share_in_reach);
      const auto pairs = static_cast<double>(restraints_[i].pairs.size());
      return static_cast<float>(1 - std::pow(std::max(1 - share, 0.0), pairs));
    };
    shares.push_back({share_of(sum.by_linker), share_of(sum.in_bounds)});
  }
  return shares;
}

// Each pair takes its bounds from one of the links.
std::optional<double> RandomPairs::share_kept(std::span<const LinkPrior> priors,
                                              std::span<const Motion> poses) const {
  constexpr std::size_t tries = 1000;
  std::vector<std::size_t> links;
  for (std::size_t i = 0; i < restraints_.size(); ++i) {
    // --homomer makes two pairs of one.
    if (restraints_[i].pairs.size() <= 2 && priors[i].weight > 0) links.push_back(i);
  }
  if (links.empty()) return {};
  const std::vector<Reach> shares = shares_in_reach(poses.front());
  std::mt19937_64 random(links.size());
  int kept = 0;
  for (std::size_t t = 0; t < tries; ++t) {
    const std::size_t like = links[t % links.size()];
    std::vector<AtomPair> pairs(restraints_[like].pairs.size());
    for (AtomPair& pair : pairs) {
      pair = {fixed_[random() % fixed_.size()], moving_[random() % moving_.size()]};
    }
    Reach mean;
    for (const Motion& pose : poses) {
      const auto span = [&](const AtomPair& pair) {
        return length(pose(pair.ligand) - pair.receptor);
      };
      add(mean, reach_of(restraints_[like], span(std::ranges::min(pairs, {}, span))),
          1 / static_cast<float>(poses.size()));
    }
    const LinkModel model{usual_false_rate, shares[like].by_linker};
    if (model.holds(mean) >= kept_probability) ++kept;
  }
  return static_cast<double>(kept) / tries;
}

}  // namespace sixdock::judging
