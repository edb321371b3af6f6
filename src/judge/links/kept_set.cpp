#include "judge/links/kept_set.hpp"

#include "interaction/sets/results.hpp"

namespace sixdock::judging {
namespace {

// Of the search off the grid. They keep verdicts within half the time of a scan, and docking within
// as much again.
constexpr double verdict_effort = 0.6;
constexpr double docking_effort = 1;

Members not_set_aside(const std::vector<Restraint>& restraints) {
  Members members;
  for (int i = 0; i < std::ssize(restraints); ++i) {
    if (!restraints[i].within_copy) members.push_back(i);
  }
  return members;
}

/// The few poses that come nearest to meeting the restraint, the nearest first.
std::vector<Motion> nearest_to_meeting(const Restraint& restraint, const std::vector<Motion>& poses,
                                       std::size_t few) {
  std::multimap<double, const Motion*> by_miss;
  for (const Motion& pose : poses) by_miss.emplace(detail::miss_of(restraint, pose), &pose);
  std::vector<Motion> nearest;
  for (auto entry = by_miss.begin(); entry != by_miss.end() && nearest.size() < few; ++entry) {
    nearest.push_back(*entry->second);
  }
  return nearest;
}

}  // namespace

KeptSet::KeptSet(const InteractionProblem& problem, std::span<const detail::SetTally> tallies,
                 const InteractionResult& result, int threads)
    : problem_(problem),
      in_play_(not_set_aside(problem.restraints)),
      evidence_(problem.restraints, result),
      search_(problem, in_play_, threads),
      candidates_(problem, tallies, evidence_, search_) {
  if (in_play_.empty()) return;
  explore_all();
  settle();
  if (!problem.analyses->dock || kept_.members.empty()) return;
  explore_kept();
  settle();
}

/// The grid's best sets show where to start, though the right pose may be far from all of them.
void KeptSet::explore_all() {
  constexpr std::size_t starts_each = 10;
  std::vector<Candidate> best = candidates_.ranked(0);
  best.resize(std::min(best.size(), starting_sets));
  std::vector<Motion> starts;
  for (const Candidate& one : best) {
    std::ranges::copy(candidates_.poses_meeting(one.members, starts_each),
                      std::back_inserter(starts));
  }
  candidates_.add(search_.explore(in_play_, starts, verdict_effort));
}

/// With the false links out of the way, a second search finds more. Poses that pack well and
/// miss a kept link are then drawn in to meet it.
void KeptSet::explore_kept() {
  constexpr std::size_t most_drawn_in = 20;
  candidates_.add(search_.explore(kept_.members, sample_, docking_effort));
  std::vector<Motion> starts;
  for (const docking::Site& site : search_.sites(candidates_.refined())) {
    if (starts.size() == most_drawn_in) break;
    if (!std::ranges::includes(site.best.members, kept_.members)) starts.push_back(site.best.pose);
  }
  std::ranges::copy(rigid::subsample(sample_, most_drawn_in / 2), std::back_inserter(starts));
  candidates_.add(search_.hold(kept_.members, starts));
}

/// Tries each other restraint with the kept ones, the nearest miss first, until the set stays.
void KeptSet::settle() {
  constexpr int most_rounds = 5;
  kept_ = candidates_.best();
  draw_sample();
  for (int round = 0; round < most_rounds && !kept_.members.empty(); ++round) {
    const Members before = kept_.members;
    const std::vector<Motion> known = candidates_.poses_meeting(before, 1);
    std::multimap<double, int> by_miss;
    for (const int i : without(in_play_, before)) {
      by_miss.emplace(detail::miss_of(problem_.restraints[i], known.front()), i);
    }
    for (const auto& [miss, i] : by_miss) try_to_add(i);
    if (kept_.members == before) return;
    draw_sample();
  }
}

/// The grid's own sample if it is a full one.
void KeptSet::draw_sample() {
  constexpr std::size_t many = 100;
  if (kept_.members.empty()) return;
  if (const auto* tally = candidates_.tally_of(kept_.members); tally && kept_.count >= handful) {
    sample_ = detail::sampled_poses(problem_, *tally);
  } else {
    sample_ = search_.wander(kept_.members, candidates_.poses_meeting(kept_.members, many));
  }
}

void KeptSet::try_to_add(int restraint) {
  constexpr std::size_t few = 6;
  const auto failure = failed_with_.find(restraint);
  const bool is_hopeless =
      failure != failed_with_.end() && std::ranges::includes(kept_.members, failure->second);
  if (is_hopeless || std::ranges::binary_search(kept_.members, restraint)) return;

  const Members more = with(kept_.members, restraint);
  const std::vector<RefinedComplex> refined = candidates_.refined_meeting(kept_.members);
  std::vector<Motion> starts;
  if (!candidates_.can_hold(more)) {
    std::vector<Motion> poses = sample_;
    for (const RefinedComplex& one : refined) poses.push_back(one.pose);
    starts = nearest_to_meeting(problem_.restraints[restraint], poses, few);
  }
  if (!refined.empty()) starts.push_back(refined.front().pose);
  candidates_.add(search_.hold(more, starts));
  if (!candidates_.can_hold(more)) {
    failed_with_[restraint] = kept_.members;
  }
  kept_ = candidates_.best();
}

}  // namespace sixdock::judging
