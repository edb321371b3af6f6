// The verdicts of a search with compatible sets: what the kept set says of the other restraints,
// and of the pose.
#include "interaction/binomial.hpp"
#include "interaction/sets/results.hpp"
#include "judge/links/kept_set.hpp"
#include "judge/links/verdicts.hpp"
#include "judge/links/wording.hpp"

namespace sixdock::judging {
namespace {

using detail::fixed_text;

double log_of_choices(std::size_t some, std::size_t of) {
  double sum = 0;
  for (std::size_t k = 1; k <= some; ++k) {
    sum += std::log(static_cast<double>(of - some + k) / static_cast<double>(k));
  }
  return sum;
}

/// Whether the restraints that the kept set lacks agree with each other too well for chance, when
/// any few of those left over might have been picked.
bool makes_second_site(const KeptSet& search, const Candidate& other) {
  const LinkEvidence& evidence = search.evidence();
  if (!stands_apart(other.members, search.kept().members, evidence)) return false;
  const Members own = without(other.members, search.kept().members);
  const std::size_t links = evidence.links_in(own);
  const double expected =
      evidence.of_all() - evidence.of(own) + static_cast<double>(links) * std::log(odds_of_truth);
  const double found =
      other.packing > 0 ? other.packing : std::log(search.candidates().count_meeting(own));
  const std::size_t left_over = evidence.links_in(without(search.in_play(), search.kept().members));
  return found - expected - log_of_choices(links, left_over) >= std::log(long_odds);
}

struct Rival {
  Members members;
  bool is_second_site = false;
};

/// A set must be ruled out if it is as large as the kept one, or has several links of its own. Any
/// other need only be less likely.
bool may_replace(const Candidate& kept, const Candidate& other, const LinkEvidence& evidence) {
  const bool is_serious =
      evidence.links_in(other.members) >= evidence.links_in(kept.members) ||
      evidence.links_in(without(other.members, kept.members)) >= least_links_of_rival;
  const double odds = is_serious ? long_odds : short_odds;
  return other.evidence() >= kept.evidence() - std::log(odds);
}

/// Each holds some restraint that neither the kept set nor an earlier rival does. One that could
/// hold with the kept set makes no rival by itself: it is just suspect.
std::vector<Rival> rivals_of(const KeptSet& search) {
  constexpr int most_tests = 200;
  const Candidate& kept = search.kept();
  Members unexplained = without(search.in_play(), kept.members);
  Members addable = unexplained;
  std::erase_if(addable,
                [&](int i) { return !search.candidates().can_hold(with(kept.members, i)); });
  std::vector<Rival> rivals;
  int tests = 0;
  for (const Candidate& other : search.candidates().ranked(0)) {
    Members left = without(unexplained, other.members);
    const Members news = without(unexplained, left);
    if (news.empty() || std::ranges::includes(other.members, kept.members)) continue;
    const bool is_site = news.size() >= least_links_of_site && ++tests <= most_tests &&
                         makes_second_site(search, other);
    if (!is_site &&
        (!may_replace(kept, other, search.evidence()) || std::ranges::includes(addable, news)))
      continue;
    rivals.push_back({other.members, is_site});
    unexplained = std::move(left);
  }
  return rivals;
}

/// The best packed complex that meets these restraints, if it packs better than chance explains.
std::optional<RefinedComplex> outstanding_complex(const KeptSet& search, const Members& members) {
  for (const RefinedComplex& one : search.candidates().refined_meeting(members)) {
    if (search.candidates().packing_of(one) > 0) return one;
  }
  return {};
}

std::vector<DockedPose> docked_poses(const KeptSet& search) {
  constexpr std::size_t most = 10;
  std::vector<DockedPose> poses;
  for (const auto& [best, complexes] :
       search.search().sites(search.candidates().refined_meeting(search.kept().members))) {
    // Below 0, a pose overlaps more than it packs. It is of use only if there is no other.
    if (poses.size() == most || (best.score < 0 && !poses.empty())) break;
    poses.push_back({best.pose, best.score, best.overlap.clash, best.overlap.contact, complexes});
  }
  return poses;
}

/// The kept set, its rivals, and then the grid's largest sets.
std::vector<CompatibleSet> all_sets(const InteractionProblem& problem, const KeptSet& search,
                                    std::span<const detail::SetTally> tallies,
                                    const std::vector<Rival>& rivals,
                                    const std::vector<DockedPose>& docked) {
  constexpr std::size_t full_sample = 128;
  const Candidates& candidates = search.candidates();
  const auto space = rigid::RmsdSpace::of_backbone(problem.analyses->ligand);
  const auto set_of = [&](const Members& members, const std::vector<Motion>& sample,
                          std::optional<Motion> pose) {
    if (const auto best = outstanding_complex(search, members); best && !pose) pose = best->pose;
    return detail::compatible_set(problem, space, {members, candidates.count_meeting(members)},
                                  sample, candidates.tally_of(members), pose);
  };
  std::vector<CompatibleSet> sets{
      set_of(search.kept().members, search.sample(),
             docked.empty() ? std::optional<Motion>{} : docked[0].pose)};
  for (const Rival& rival : rivals) {
    sets.push_back(set_of(rival.members, candidates.poses_meeting(rival.members, full_sample), {}));
    sets.back().is_rival = true;
    sets.back().is_second_site = rival.is_second_site;
  }
  detail::add_largest_sets(sets, problem, space, tallies);
  return sets;
}

struct Ruling {
  Verdict verdict;
  std::string reason;
};

/// Of a restraint that is neither kept nor set aside.
Ruling ruling_on(int restraint, const InteractionProblem& problem, const KeptSet& search,
                 const std::vector<Rival>& rivals, const CompatibleSet& first) {
  for (std::size_t r = 0; r < rivals.size(); ++r) {
    if (!std::ranges::binary_search(rivals[r].members, restraint)) continue;
    return {Verdict::alternative,
            "it is in set " + std::to_string(r + 2) +
                (rivals[r].is_second_site ? ", which makes a second binding site"
                                          : ", which may be the true one in place of set 1")};
  }
  const Candidates& candidates = search.candidates();
  const Members more = with(first.members, restraint);
  const double count = candidates.count_meeting(more);
  const bool can_hold = first.least_miss[restraint] == 0 || candidates.can_hold(more);
  const bool packs_well = search.kept().packing > 0;
  if (can_hold && !packs_well) return {Verdict::suspect, "it " + cut_text(first.count, count)};
  if (can_hold && !search.search().meets(first.pose, more, near_miss)) {
    return {Verdict::suspect, "it holds with the kept ones only in poses that pack far worse"};
  }
  const auto nearly_holds = [&](const RefinedComplex& one) {
    return search.search().meets(one.pose, more, near_miss / 2);
  };
  if (first.least_miss[restraint] <= near_miss ||
      std::ranges::any_of(candidates.refined(), nearly_holds)) {
    return {Verdict::undecided, "it all but holds with the kept ones, and the molecules may flex"};
  }
  // A narrow space of few complexes is also what false links leave.
  if (first.count < handful && !packs_well) {
    return {Verdict::suspect, "it does not hold with the kept ones, but those are far from sure"};
  }
  return {Verdict::rejected,
          "no pose was found that holds it with the kept ones; that of set 1 misses it by " +
              fixed_text(detail::miss_of(problem.restraints[restraint], first.pose), 0) + " Å"};
}

/// Good packing shows a real interface, but a molecule may have several, as in a ring, and the
/// search may miss one. So the links must pick this one: it has to meet more than random pairs
/// would.
bool links_beat_chance(const KeptSet& search, std::optional<double> kept_by_chance) {
  const auto count = [&](const Members& members) {
    return static_cast<int>(search.evidence().links_in(members));
  };
  return !kept_by_chance ||
         detail::binomial_tail(count(search.kept().members), count(search.in_play()),
                               *kept_by_chance) <= pose_significance;
}

/// The data fix a pose if it alone packs well, or if the restraints leave the ligand little room.
void judge_pose(const KeptSet& search, bool has_rivals, Findings& findings) {
  const Candidates& candidates = search.candidates();
  const CompatibleSet& first = findings.sets.front();
  const auto sites = search.search().sites(candidates.refined_meeting(first.members));
  const auto outstanding = std::ranges::count_if(
      sites, [&](const docking::Site& site) { return candidates.packing_of(site.best) > 0; });
  const std::string room =
      "the complexes of set 1 lie " + fixed_text(first.spread, 1) + " Å (RMSD) from it";
  std::string why;
  if (has_rivals) {
    why = "another set puts the ligand elsewhere";
  } else if (outstanding > 1) {
    why = std::to_string(outstanding) + " different poses meet the kept restraints and pack well";
  } else if (const auto best = outstanding_complex(search, first.members)) {
    findings.pose_is_fixed = links_beat_chance(search, findings.kept_by_chance);
    why = "its packing scores " + fixed_text(best->score, 1) + ", where wrong poses reach about " +
          fixed_text(candidates.chance_score(), 0);
    if (!findings.pose_is_fixed)
      why += ", but random pairs would fit it about as well as the links";
  } else {
    // A narrow space of few complexes is also what a false link leaves.
    findings.pose_is_fixed = first.spread <= little_room && first.count >= handful;
    why = findings.pose_is_fixed ? room : room + ", and none stands out by its packing";
  }
  findings.pose_basis =
      (findings.pose_is_fixed ? "The data fix the pose: " : "The data do not fix the pose: ") + why;
}

void add_doubts(const InteractionProblem& problem, const KeptSet& search,
                InteractionResult& result) {
  const Candidate& kept = search.kept();
  const Findings& findings = *result.findings;
  std::vector<Doubt>& doubts = result.assessment.doubts;
  const double count = findings.sets.front().count;
  if (count < handful) {
    doubts.push_back(
        handful_doubt(count, findings.pose_is_fixed ? ", though in a well-packed pose" : ""));
  }
  const LinkEvidence& evidence = search.evidence();
  const double kept_share = static_cast<double>(evidence.links_in(kept.members)) /
                            static_cast<double>(evidence.links_in(search.in_play()));
  if (kept_share < least_kept_share) {
    doubts.push_back({"few_kept", kept_share, least_kept_share, "",
                      "Fewer than half of the restraints are kept."});
  }
  if (findings.kept_by_chance > most_kept_by_chance) {
    doubts.push_back(lenient_doubt(findings.kept_by_chance));
  }
  for (const Candidate& other :
       search.candidates().ranked(kept.evidence() - std::log(short_odds))) {
    const Members lacking = without(kept.members, other.members);
    if (kept.packing > 0 || evidence.links_in(lacking) != 1 ||
        !std::ranges::includes(kept.members, other.members)) {
      continue;
    }
    const std::string name = detail::restraint_name(problem, lacking[0]);
    doubts.push_back(
        {"costly_link", std::exp(kept.evidence() - other.evidence()), short_odds, name,
         "Kept, but barely: " + name + " " + cut_text(other.count + count, count) + "."});
  }
}

}  // namespace

std::vector<Motion> judge_by_sets(const InteractionProblem& problem,
                                  std::span<const detail::SetTally> tallies,
                                  InteractionResult& result, int threads) {
  if (result.at_least[0] == 0) return {};
  const KeptSet search(problem, tallies, result, threads);
  const Members& kept = search.kept().members;
  Findings& findings = *result.findings;
  const std::vector<Rival> rivals = rivals_of(search);
  if (!kept.empty()) {
    if (problem.analyses->dock) findings.poses = docked_poses(search);
    findings.sets = all_sets(problem, search, tallies, rivals, findings.poses);
    findings.kept_by_chance =
        search.kept().packing > 0
            ? share_of_random_pairs(findings, search.evidence(), {&findings.sets[0].pose, 1},
                                    near_miss)
            : share_of_random_pairs(findings, search.evidence(), search.sample(), 0);
    judge_pose(search, !rivals.empty(), findings);
    add_doubts(problem, search, result);
  }
  for (int i = 0; i < std::ssize(problem.restraints); ++i) {
    Ruling ruling{Verdict::kept, ""};
    if (problem.restraints[i].within_copy) {
      ruling = {Verdict::intra, intra_reason};
    } else if (kept.empty()) {
      ruling = {Verdict::rejected, "no pose was found that holds it"};
    } else if (!std::ranges::binary_search(kept, i)) {
      ruling = ruling_on(i, problem, search, rivals, findings.sets.front());
    }
    result.verdicts[i] = ruling.verdict;
    result.reasons[i] = std::move(ruling.reason);
  }
  return search.sample();
}

}  // namespace sixdock::judging
