#include "interaction/docking/pose_search.hpp"

#include <algorithm>

#include "rigid/climb.hpp"
#include "rigid/merging.hpp"
#include "sixdock/detail/parallel.hpp"
#include "sixdock/interruption.hpp"

namespace sixdock::docking {
namespace {

/// A missed link costs about a fifth of what a small interface scores at that detail. So links lead
/// the search, but a false one cannot buy a badly packed pose a high rank.
constexpr std::array<Pull, 3> pulls{{{8, 8}, {3, 5}, {2, 3}}};
constexpr std::array<bfgs::StepLimits, 3> step_limits{{{6, 0.7}, {2, 0.3}, {1, 0.04}}};
constexpr Pull long_pull{100, 15};
constexpr bfgs::StepLimits long_steps{15, 1};

/// Two rigid models never fit as the real molecules do, and the larger their interface, the more
/// side chains are in the way. So this share of the contact is allowed as further clash.
constexpr double clash_per_contact = 0.1;

/// From -1 to 1. The library's distributions differ between platforms.
double uniform(std::mt19937_64& random) {
  return static_cast<double>(random() >> 11) * 0x1p-52 - 1;
}

Vec3 in_unit_ball(std::mt19937_64& random) {
  while (true) {
    const Vec3 point{uniform(random), uniform(random), uniform(random)};
    if (dot(point, point) <= 1) return point;
  }
}

Mat3 random_rotation(std::mt19937_64& random) {
  while (true) {
    const detail::Quaternion q{uniform(random), in_unit_ball(random)};
    if (cosine(q, q) <= 1) return to_matrix(normalised(q));
  }
}

/// Moved by up to `shift` Å, and turned by up to `turn` radians.
Pose shaken(const Pose& pose, double shift, double turn, std::mt19937_64& random) {
  const Vec3 step = in_unit_ball(random) * shift;
  return stepped(pose, step, in_unit_ball(random) * turn);
}

}  // namespace

PoseSearch::PoseSearch(const InteractionProblem& problem, Members in_play, int threads)
    : problem_(problem),
      in_play_(std::move(in_play)),
      threads_(threads),
      packing_(problem.analyses->receptor, problem.analyses->ligand, problem.interaction_radius) {}

// Random placements seldom fall into the right site, but often near it. So the best are shaken and
// refined again, a few times over.
std::vector<RefinedComplex> PoseSearch::explore(const Members& members,
                                                std::span<const Motion> starts,
                                                double effort) const {
  constexpr int rounds = 4;
  constexpr double shake_shift = 9;    // Å
  constexpr double shake_turn = 0.55;  // Radians.
  const std::size_t count = placements(effort);
  std::mt19937_64 random(count);
  Poses poses(count);
  for (ScoredPose& one : poses) one.pose = likely_placement(members, random);
  for (const Motion& start : starts) poses.push_back({packing_.ligand().pose(start)});
  // Many links fix the pose by themselves, and a few only draw the ligand into the receptor.
  poses = refined(std::move(poses), members, coarse, count / 3);
  for (int round = 0; round < rounds; ++round) {
    poses = best(poses, count / 4);
    Poses more(count / 4);
    for (std::size_t i = 0; i < more.size(); ++i) {
      more[i].pose = shaken(poses[i / 4 % poses.size()].pose, shake_shift, shake_turn, random);
    }
    std::ranges::copy(refined(std::move(more), members, coarse), std::back_inserter(poses));
  }
  poses = refined(best(poses, count / 5), members, medium);
  poses = refined(best(poses, 20 + count / 40), members, fine);

  std::vector<Trial> trials;
  for (const ScoredPose& one : best(poses, 20)) {
    const Motion pose = packing_.ligand().motion(one.pose);
    trials.push_back({pose, met_by(pose, members, 0)});
    Members more = met_by(pose, members, near_miss);
    if (more != trials.back().members) trials.push_back({pose, std::move(more)});
  }
  return held(trials);
}

std::vector<RefinedComplex> PoseSearch::hold(const Members& members,
                                             std::span<const Motion> starts) const {
  std::vector<Trial> trials;
  for (const Motion& start : starts) trials.push_back({start, members});
  return held(trials);
}

std::vector<Motion> PoseSearch::wander(const Members& members,
                                       std::span<const Motion> starts) const {
  constexpr std::size_t walks = 16;
  constexpr int poses_each = 8;
  constexpr int steps_between = 40;
  constexpr int passed_over = 4;  // The first few are still near the start.
  std::vector<Motion> sample(walks * poses_each);
  const auto walk = [&](std::size_t w) {
    std::mt19937_64 random(w);
    Pose pose = packing_.ligand().pose(starts[w * starts.size() / walks]);
    for (int taken = -passed_over; taken < poses_each; ++taken) {
      for (int step = 0; step < steps_between; ++step) {
        const double size = 4 * std::pow(4, uniform(random));  // From 1 to 16 Å.
        const Pose next = shaken(pose, size, size / packing_.ligand().radius(), random);
        if (!meets(packing_.ligand().motion(next), members)) continue;
        const Overlap overlap = packing_.overlap(next);
        if (touches(overlap) && !clashes(overlap)) pose = next;
      }
      if (taken >= 0) sample[w * poses_each + taken] = packing_.ligand().motion(pose);
    }
  };
  detail::for_each_in_parallel(walks, threads_, walk, detail::allow_interruption);
  return sample;
}

std::vector<Site> PoseSearch::sites(std::vector<RefinedComplex> complexes) const {
  Poses poses;
  for (const RefinedComplex& one : complexes) {
    poses.push_back({packing_.ligand().pose(one.pose), one.score});
  }
  std::vector<Site> found;
  for (const auto& [first, size] : grouped(poses, within_rmsd(packing_.ligand(), site_radius))) {
    found.push_back({std::move(complexes[first]), size});
  }
  return found;
}

bool PoseSearch::meets(const Motion& pose, const Members& members, double slack) const {
  return std::ranges::all_of(members, [&](int i) {
    const Restraint& restraint = problem_.restraints[i];
    return std::ranges::any_of(restraint.pairs, [&](const AtomPair& pair) {
      return restraint.miss(pair.receptor, pose(pair.ligand)) <= slack;
    });
  });
}

double PoseSearch::rmsd(const Motion& a, const Motion& b) const {
  return packing_.ligand().rmsd(packing_.ligand().pose(a), packing_.ligand().pose(b));
}

Members PoseSearch::met_by(const Motion& pose, const Members& members, double slack) const {
  Members met;
  std::ranges::copy_if(members, std::back_inserter(met),
                       [&](int i) { return meets(pose, {i}, slack); });
  return met;
}

bool PoseSearch::clashes(const Overlap& overlap) const {
  const double voxel = std::pow(problem_.lattice.spacing, 3);
  return overlap.clash > problem_.max_clash * voxel + clash_per_contact * overlap.contact;
}

bool PoseSearch::touches(const Overlap& overlap) const {
  return overlap.contact >= problem_.min_contact * std::pow(problem_.lattice.spacing, 3);
}

/// Larger molecules have more places to try. A scan finer than 15° and 2 Å takes longer, and earns
/// a longer search; a coarser one gets no less, since it needs the search the more.
std::size_t PoseSearch::placements(double effort) const {
  // A placement's time goes with the ligand's beads, and a scan's with the box.
  const double cubic_angstroms_each = 3 * (static_cast<double>(packing_.beads(coarse)) + 90);
  constexpr double usual_poses_per_cubic_angstrom = 1992 / 8.0;
  const double h = problem_.lattice.spacing;
  const double across = 3 * packing_.ligand().radius();
  const Vec3 box = to_vec3(problem_.core.grid.shape) * h + Vec3{across, across, across};
  const double usual = std::clamp(box.x * box.y * box.z / cubic_angstroms_each, 200.0, 4000.0);
  const double fineness =
      static_cast<double>(problem_.rotations.size()) / (h * h * h) / usual_poses_per_cubic_angstrom;
  return static_cast<std::size_t>(effort * usual * std::clamp(fineness / 2, 1.0, 4.0));
}

/// One in which some restraint holds.
Pose PoseSearch::random_placement(const Members& members, std::mt19937_64& random) const {
  const Restraint& restraint = problem_.restraints[members[random() % members.size()]];
  const AtomPair& pair = restraint.pairs[random() % restraint.pairs.size()];
  const Mat3 rotation = product(random_rotation(random), packing_.own_axes());
  const double reach = std::min(restraint.max_distance, 50.0);  // Farther, nothing would touch.
  const Vec3 end = pair.receptor + in_unit_ball(random) * reach;
  return {rotation, end - rotation * (pair.ligand - packing_.ligand().centre())};
}

/// Of a few random ones, that which comes nearest to meeting the restraints.
Pose PoseSearch::likely_placement(const Members& members, std::mt19937_64& random) const {
  std::array<Pose, 10> drawn;
  for (Pose& pose : drawn) pose = random_placement(members, random);
  const Springs springs = springs_near(drawn[0], members);
  std::array<double, drawn.size()> energies{};
  std::ranges::transform(drawn, energies.begin(), [&](const Pose& pose) {
    return springs.energy(pose, pulls[coarse]).value;
  });
  return drawn[std::ranges::min_element(energies) - energies.begin()];
}

Springs PoseSearch::springs_near(const Pose& pose, const Members& members,
                                 std::size_t most_tried) const {
  return {problem_.restraints, members, packing_.ligand().centre(), pose, most_tried};
}

/// With no detail, the molecules pass through each other.
ScoredPose PoseSearch::maximise(const Pose& start, const Springs& springs, const Pull& pull,
                                std::optional<Detail> detail) const {
  constexpr double scale = 0.1;  // The optimiser's first step suits values of about 1.
  const auto score = [&](const Pose& pose) {
    ValueAndGradient sum;
    if (detail) sum.add(packing_.score(pose, *detail), scale);
    sum.add(springs.energy(pose, pull), -scale);
    return sum;
  };
  const auto [pose, value] =
      climb(start, score, packing_.ligand().radius(), detail ? step_limits[*detail] : long_steps);
  return {pose, value / scale};
}

/// The first `pulled` poses are pulled in by the links alone beforehand.
PoseSearch::Poses PoseSearch::refined(Poses poses, const Members& members, Detail detail,
                                      std::size_t pulled) const {
  const auto refine = [&](std::size_t i) {
    Pose pose = poses[i].pose;
    const Springs springs = springs_near(pose, members);
    if (i < pulled) pose = maximise(pose, springs, long_pull, {}).pose;
    poses[i] = maximise(pose, springs, pulls[detail], detail);
  };
  detail::for_each_in_parallel(poses.size(), threads_, refine, detail::allow_interruption);
  return poses;
}

/// Of poses within `near_miss` of each other, only the better is kept.
PoseSearch::Poses PoseSearch::best(const Poses& poses, std::size_t most) const {
  return merged(poses, within_rmsd(packing_.ligand(), near_miss), most);
}

// The springs do not let go here, and are stiffened until they hold or the molecules clash.
std::optional<RefinedComplex> PoseSearch::held(const Trial& trial) const {
  constexpr double range = 1000;
  const auto holds_within = [&](const Pose& pose, double slack) {
    return meets(packing_.ligand().motion(pose), trial.members, slack);
  };
  Pose pose = packing_.ligand().pose(trial.start);
  const auto pull_in = [&](double stiffness, std::optional<Detail> detail) {
    const Springs springs = springs_near(pose, trial.members, -1);
    return maximise(pose, springs, {stiffness * range * range, range}, detail).pose;
  };
  if (!holds_within(pose, near_miss)) {
    if (!holds_within(pull_in(10, {}), near_miss)) return {};
    pose = pull_in(0.3, coarse);
    pose = pull_in(1, medium);
  }
  std::optional<RefinedComplex> found;
  for (const double stiffness : {3, 20, 150}) {
    pose = pull_in(stiffness, fine);
    const Overlap overlap = packing_.overlap(pose);
    if (clashes(overlap) || !touches(overlap)) break;
    const Motion motion = packing_.ligand().motion(pose);
    found = {met_by(motion, in_play_, 0), motion, packing_.score(pose, fine).value, overlap};
    if (holds_within(pose, 0)) break;
  }
  return found;
}

std::vector<RefinedComplex> PoseSearch::held(const std::vector<Trial>& trials) const {
  std::vector<std::optional<RefinedComplex>> ends(trials.size());
  detail::for_each_in_parallel(
      trials.size(), threads_, [&](std::size_t i) { ends[i] = held(trials[i]); },
      detail::allow_interruption);
  std::vector<RefinedComplex> found;
  for (std::optional<RefinedComplex>& end : ends) {
    if (end) found.push_back(std::move(*end));
  }
  return found;
}

}  // namespace sixdock::docking
