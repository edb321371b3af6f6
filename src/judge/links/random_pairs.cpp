// What "kept" is worth: how many links would be kept if their ends were picked at random.
#include <random>
#include <set>

#include "judge/links/verdicts.hpp"
#include "structure/atoms.hpp"

namespace sixdock::judging {
namespace {

/// The atoms with the same name, in the same kind of residue, as the end of some link.
std::vector<Vec3> possible_ends(const Structure& molecule,
                                const std::vector<const Restraint*>& links,
                                RestraintEnd AtomPair::*side) {
  const detail::AtomsByPosition atoms(molecule);
  std::set<std::pair<std::string, std::string>> kinds;
  for (const Restraint* link : links) {
    const Atom* const atom = atoms.at(link->pairs.front().*side);
    if (atom != nullptr) kinds.emplace(atom->residue_name, atom->name);
  }
  std::vector<Vec3> ends;
  for (const Atom& atom : molecule.atoms) {
    if (kinds.contains({atom.residue_name, atom.name})) ends.push_back(atom.position);
  }
  return ends;
}

}  // namespace

// Each pair takes its bounds and its evidence from one of the links.
std::optional<double> share_of_random_pairs(const Findings& findings, const LinkEvidence& evidence,
                                            std::span<const Motion> poses, double slack) {
  constexpr int tries = 2000;
  const auto index_of = [&](const Restraint& one) {
    return static_cast<int>(&one - findings.restraints.data());
  };
  std::vector<const Restraint*> links;
  for (const Restraint& one : findings.restraints) {
    // --homomer makes two pairs of one.
    const bool counts = !one.within_copy && evidence.link_of(index_of(one)) == index_of(one);
    if (one.pairs.size() <= 2 && counts) links.push_back(&one);
  }
  const std::vector<Vec3> fixed = possible_ends(findings.receptor, links, &AtomPair::receptor);
  const std::vector<Vec3> moving = possible_ends(findings.ligand, links, &AtomPair::ligand);
  if (fixed.empty() || moving.empty()) return {};
  std::mt19937_64 random(links.size());
  int kept = 0;
  for (int t = 0; t < tries; ++t) {
    const Restraint& like = *links[t % links.size()];
    std::vector<AtomPair> pairs(like.pairs.size());
    for (AtomPair& pair : pairs) {
      pair = {fixed[random() % fixed.size()], moving[random() % moving.size()]};
    }
    const auto meeting = std::ranges::count_if(poses, [&](const Motion& pose) {
      return std::ranges::any_of(pairs, [&](const AtomPair& pair) {
        return like.miss(pair.receptor, pose(pair.ligand)) <= slack;
      });
    });
    const double share = static_cast<double>(meeting) / static_cast<double>(poses.size());
    if (share > std::exp(-evidence.of(index_of(like)))) ++kept;
  }
  return static_cast<double>(kept) / tries;
}

}  // namespace sixdock::judging
