#include "judge/links/candidates.hpp"

#include <tuple>

#include "interaction/placed_complex.hpp"
#include "structure/atoms.hpp"

namespace sixdock::judging {
namespace {

/// A ring of like chains has its site once for each.
std::size_t real_sites(const detail::AnalysisProblem& molecules) {
  std::size_t most = usual_real_sites;
  for (const Structure* molecule : {&molecules.receptor, &molecules.ligand}) {
    std::map<std::string, std::string> sequences;
    for (const Atom& atom : molecule->atoms) {
      if (detail::is_alpha_carbon(atom)) sequences[detail::chain_name(atom)] += atom.residue_name;
    }
    std::map<std::string, std::size_t> copies;
    for (const auto& [chain, sequence] : sequences) most = std::max(most, ++copies[sequence]);
  }
  return most;
}

/// Rounded, so that sets whose evidence is equal go by their counts and not by rounding errors.
auto rank_of(const Candidate& one) {
  return std::tuple(std::round(one.evidence() * 1e4), one.count, one.members.size());
}

}  // namespace

Candidates::Candidates(const InteractionProblem& problem, std::span<const detail::SetTally> tallies,
                       const LinkEvidence& evidence, const docking::PoseSearch& search)
    : problem_(problem),
      tallies_(tallies),
      evidence_(evidence),
      search_(search),
      real_sites_(real_sites(*problem.analyses)) {
  candidate({});
  for (const detail::SetTally& tally : tallies) {
    Members members(tally.members.begin(), tally.members.end());
    std::erase_if(members, [&](int i) { return problem.restraints[i].within_copy; });
    if (members.empty()) continue;
    candidate(members).count += static_cast<double>(tally.weight) / RotationSet::weight_unit;
  }
}

void Candidates::add(std::vector<RefinedComplex> found) {
  std::ranges::move(found, std::back_inserter(refined_));
  std::ranges::stable_sort(refined_, std::greater{}, &RefinedComplex::score);
  const std::vector<docking::Site> sites = search_.sites(refined_);
  chance_score_ =
      std::max(usual_chance_score, sites.size() > real_sites_ ? sites[real_sites_].best.score : 0);
  outstanding_.clear();
  for (const docking::Site& site : sites) {
    if (site.best.score >= (1 + least_packing_lead) * chance_score_)
      outstanding_.push_back(site.best);
  }
  for (const RefinedComplex& one : refined_) candidate(one.members).packing = 0;
  for (const RefinedComplex& one : refined_) {
    double& packing = candidate(one.members).packing;
    if (!one.members.empty()) packing = std::max(packing, packing_of(one));
  }
}

// A site with the least lead counts for as much as all the grid's complexes, and a better one for
// more. Its credit is shared with the
// complexes within the models' error of it, a little less the farther they lie.
double Candidates::packing_of(const RefinedComplex& complex) const {
  if (complex.score < chance_score_) return 0;
  for (const RefinedComplex& site : outstanding_) {
    const double distance = search_.rmsd(site.pose, complex.pose);
    if (distance > near_miss) continue;
    const double leads = (site.score / chance_score_ - 1) / least_packing_lead;
    return std::min(leads, most_packing_leads) * evidence_.of_all() - distance;
  }
  return 0;
}

// Between sets with little in common, the evidence is rough: links from neighbouring residues count
// as if each were news. So of those the larger is taken, unless it is ruled out.
Candidate Candidates::best() const {
  const auto rank = [](const auto& entry) { return rank_of(entry.second); };
  const Candidate& likeliest = std::ranges::max_element(all_, {}, rank)->second;
  for (const Candidate& other : ranked(likeliest.evidence() - std::log(long_odds))) {
    if (evidence_.links_in(other.members) > evidence_.links_in(likeliest.members) &&
        stands_apart(likeliest.members, other.members, evidence_)) {
      return other;
    }
  }
  return likeliest;
}

bool Candidates::can_hold(const Members& members) const {
  return count_meeting(members) > 0 || !refined_meeting(members).empty();
}

std::vector<Candidate> Candidates::ranked(double least) const {
  std::vector<Candidate> found;
  for (const auto& [members, one] : all_) {
    if (one.evidence() >= least && !members.empty()) found.push_back(one);
  }
  std::ranges::stable_sort(found, std::greater{}, rank_of);
  return found;
}

double Candidates::count_meeting(const Members& members) const {
  WeightSum weight = 0;
  for (const detail::SetTally& tally : tallies_) {
    if (std::ranges::includes(tally.members, members)) weight += tally.weight;
  }
  return static_cast<double>(weight) / RotationSet::weight_unit;
}

std::vector<RefinedComplex> Candidates::refined_meeting(const Members& members) const {
  std::vector<RefinedComplex> found;
  std::ranges::copy_if(refined_, std::back_inserter(found), [&](const RefinedComplex& one) {
    return std::ranges::includes(one.members, members);
  });
  return found;
}

std::vector<Motion> Candidates::poses_meeting(const Members& members, std::size_t most) const {
  std::vector<Motion> on_grid;
  for (const detail::SetTally& tally : tallies_) {
    if (!std::ranges::includes(tally.members, members)) continue;
    std::ranges::copy(detail::sampled_poses(problem_, tally), std::back_inserter(on_grid));
  }
  std::vector<Motion> poses;
  for (const RefinedComplex& one : refined_meeting(members)) poses.push_back(one.pose);
  std::ranges::copy(rigid::subsample(on_grid, most), std::back_inserter(poses));
  if (poses.empty()) throw Error("the partial result is damaged: a set has no complexes");
  return poses;
}

const detail::SetTally* Candidates::tally_of(const Members& members) const {
  const auto found = std::ranges::find_if(tallies_, [&](const detail::SetTally& tally) {
    return !tally.sample.empty() && std::ranges::equal(tally.members, members);
  });
  return found == tallies_.end() ? nullptr : &*found;
}

Candidate& Candidates::candidate(const Members& members) {
  return all_.try_emplace(members, Candidate{members, 0, evidence_.of(members)}).first->second;
}

}  // namespace sixdock::judging
