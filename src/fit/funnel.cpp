#include "fit/funnel.hpp"

#include <algorithm>
#include <iterator>
#include <numbers>
#include <utility>

#include "fit/candidates.hpp"
#include "fit/confidence.hpp"
#include "judge/fit_limits.hpp"
#include "sixdock/detail/cube.hpp"
#include "sixdock/detail/parallel.hpp"

namespace sixdock::fitting {
namespace {

/// Each step at most halves the resolution, so that a pose starts on the slope of its new peak.
int next_level(int level) {
  const int steps = (level + WorkingMap::levels_per_octave - 2) / WorkingMap::levels_per_octave;
  return steps <= 1 ? 0 : 1 + (level - 1) * (steps - 1) / steps;
}

}  // namespace

void Funnel::add(std::vector<ScoredPose> poses, int level, std::size_t scanned,
                 std::size_t one_in) {
  const WorkingMap& map = input_.map;
  const Shape& shape = input_.body.shape;
  const SearchOptions& options = input_.options;
  poses.resize((poses.size() + one_in - 1) / one_in);
  has_scanned_all_detail_ |= scanned > 0 && level <= 1;
  const auto heartbeat = [&] {
    if (options.progress && !options.progress(scanned, scanned)) throw Cancelled();
  };
  const auto refine_all = [&](const auto& refine) {
    const auto job = [&](std::size_t i) { poses[i] = refine(poses[i].pose); };
    for_each_in_parallel(poses.size(), options.threads, job, heartbeat);
  };
  const auto keep_distinct = [&](int at) {
    poses = distinct(poses, shape, map.resolution_at(at));
    if (scanned == 0 || !input_.is_symmetric()) return;
    poses = one_of_each_set_of_mates(std::move(poses), shape, map.resolution_at(at), map.symmetry);
  };
  const auto keep_best = [&](int at, std::size_t least) {
    keep_distinct(at);
    keep_those_in_density(poses, shape, map);
    poses.resize(worth_keeping(poses, least / one_in));
  };

  // The unfiltered score leads to a peak from farther away, but a neighbour's density can mislead
  // it. So where no sharper level follows, the filtered score is maximised twice: from the start,
  // and from the other's peak.
  const Refiner& first = refiner(level);
  const Refiner* const unfiltered =
      level <= 1 && input_.scoring_at(level).laplace ? &refiner(level, true) : nullptr;
  refine_all([&](const Pose& start) {
    const ScoredPose direct = first.roughly(start);
    if (unfiltered == nullptr) return direct;
    const ScoredPose helped = first.roughly(unfiltered->roughly(start).pose);
    return helped.score > direct.score ? helped : direct;
  });

  for (std::size_t least = 3 * rivals_wanted; level > 1;
       least = std::max(least / 2, rivals_wanted)) {
    keep_best(level, least);
    level = next_level(level);
    const Refiner& finer = refiner(level);
    refine_all([&](const Pose& start) { return finer.roughly(start); });
  }

  // A later scan need only bring a better pose, since the first has supplied the rivals.
  keep_best(0, refined_.empty() ? rivals_wanted : rivals_wanted / 2);
  const Refiner& last = refiner(0);
  refine_all([&](const Pose& start) { return last.precisely(start); });
  keep_distinct(0);
  // The leaders get the last few per cent of their score, which takes many more points.
  for_each_in_parallel(
      worth_keeping(poses, 0), options.threads,
      [&](std::size_t i) {
        const ScoredPose polished = last.polished(poses[i].pose);
        if (polished.score > poses[i].score) poses[i] = polished;
      },
      heartbeat);
  std::erase_if(poses, [](const ScoredPose& one) { return one.score <= 0; });
  refined_.insert(refined_.end(), poses.begin(), poses.end());
}

SearchResult Funnel::result() {
  const WorkingMap& map = input_.map;
  const Shape& shape = input_.body.shape;
  std::vector<ScoredPose> poses =
      one_of_each_set_of_mates(allowed(refined_), shape, map.resolution, map.symmetry);
  SearchResult made = judged(poses);
  if (map.symmetry.motions.size() == 1) return made;
  for (int i = 0; i < made.confidence.copies; ++i) {
    std::ranges::copy(mates_of(poses[i], made.wrong.sigma), std::back_inserter(poses));
  }
  made.solutions.clear();
  for (const ScoredPose& one : allowed(poses)) made.solutions.push_back(refiner(0).solution(one));
  made.confidence = confidence_in(made.solutions, made.wrong, input_.body, map);
  return made;
}

std::vector<ScoredPose> Funnel::allowed(std::vector<ScoredPose> poses) const {
  const WorkingMap& map = input_.map;
  const Shape& shape = input_.body.shape;
  // Only now may like chains swap: no real ring is quite symmetric, so one turn of it fits best.
  poses = distinct_but_for_symmetry(poses, shape, map.resolution);
  keep_those_in_density(poses, shape, map);
  if (const Envelope places = allowed_centres(input_.places, shape, map, 0);
      !places.voxels.values.empty()) {
    const Envelope nearby{dilated(places.voxels, std::numbers::sqrt2), places.lattice};
    std::erase_if(poses, [&](const ScoredPose& one) { return !nearby.holds(one.pose.shift); });
  }
  return poses;
}

SearchResult Funnel::judged(const std::vector<ScoredPose>& poses) {
  SearchResult made;
  if (poses.empty()) return made;
  for (const ScoredPose& one : poses) made.solutions.push_back(refiner(0).solution(one));
  const std::vector<double> random = rel_z_turned_at_random(poses.front().pose);
  const auto judge = [&](bool has_rivals) {
    made.wrong = wrong_poses(random, has_rivals);
    made.confidence = confidence_in(made.solutions, made.wrong, input_.body, input_.map);
  };
  judge(has_scanned_all_detail_);
  if (made.confidence.copies == std::ssize(poses)) judge(false);
  return made;
}

// Each is scored where it lies. One whose score is a tenth off may be where the map departs from
// its symmetry, and moves if that gains clearly. One that is then still too poor for a copy, as at
// the end of a helix, is not there.
std::vector<ScoredPose> Funnel::mates_of(const ScoredPose& one, double sigma) {
  const Refiner& exact = refiner(0);
  const std::vector<Motion>& motions = input_.map.symmetry.motions;
  std::vector<ScoredPose> mates(motions.size() - 1);
  for_each_in_parallel(mates.size(), input_.options.threads, [&](std::size_t i) {
    const Pose pose = product(motions[i + 1], one.pose);
    const Shape& shape = input_.body.shape;
    if (!input_.constraints.allow(shape, pose) || input_.map.share_in_density(shape, pose) == 0)
      return;
    mates[i] = {pose, exact.score(pose)};
    if (std::abs(mates[i].score - one.score) < one.score / 10) return;
    const ScoredPose moved = exact.precisely(pose);
    const double gain = exact.solution(moved).rel_z - exact.solution(mates[i]).rel_z;
    if (gain >= judging::sure_gap * sigma) mates[i] = exact.polished(moved.pose);
  });
  std::erase_if(mates, [&](const ScoredPose& mate) {
    return mate.score <= judging::least_copy_score * one.score;
  });
  return mates;
}

SearchResult Funnel::from(const std::vector<Pose>& starts) {
  std::vector<ScoredPose> poses;
  poses.reserve(starts.size());
  for (const Pose& one : starts) poses.push_back({one});
  add(poses, 0, 0);
  // A model that was placed by hand may be too far off for a sharp map to draw it in.
  if (const int level = first_level(input_); level > 0) add(poses, level, 0);
  poses = allowed(refined_);
  poses.resize(std::min(poses.size(), starts.size()));
  return judged(poses);
}

std::optional<Solution> Funnel::best_of(std::vector<ScoredPose> poses, int level, int last) {
  const WorkingMap& map = input_.map;
  const Shape& shape = input_.body.shape;
  constexpr std::size_t shortlist = 8;
  for (std::size_t most = shortlist;; most = 2, level = std::max(next_level(level), last)) {
    const Refiner& here = refiner(level);
    for (ScoredPose& one : poses) {
      one = poses.size() > shortlist ? here.hastily(one.pose) : here.roughly(one.pose);
      one.score = input_.constraints.allow(shape, one.pose) ? here.score(one.pose) : -1;
    }
    std::erase_if(poses, [](const ScoredPose& one) { return one.score == -1; });
    keep_those_in_density(poses, shape, map);
    poses = distinct(poses, shape, map.resolution_at(level), most);
    if (level <= last) break;
  }
  poses = allowed(std::move(poses));
  if (poses.empty()) return {};
  return refiner(level).solution(poses.front());
}

Solution Funnel::solution_at(const Pose& pose) {
  return refiner(0).solution({pose, refiner(0).score(pose)});
}

// The turns are those of a cube, after two that are arbitrary. So they spread evenly, and are the
// same in every run.
std::vector<double> Funnel::rel_z_turned_at_random(const Pose& pose) {
  const Refiner& exact = refiner(0);
  std::vector<double> all(2 * cube_rotations.size());
  for_each_in_parallel(all.size(), input_.options.threads, [&](std::size_t i) {
    const Vec3 turn = i % 2 == 0 ? Vec3{0.3, 0.5, 0.4} : Vec3{-0.6, 0.2, -0.3};
    const Pose turned{cube_rotations[i / 2](stepped(pose, {}, turn).rotation), pose.shift};
    all[i] = exact.solution({turned, exact.score(turned)}).rel_z;
  });
  return all;
}

const Refiner& Funnel::refiner(int level, bool unfiltered) {
  DensityOptions scoring = input_.scoring_at(level);
  scoring.laplace &= !unfiltered;
  return refiners_
      .try_emplace({level, unfiltered}, input_.map, level, input_.body, scoring, input_.constraints)
      .first->second;
}

// `least` of them, and besides those the ones that may be copies of the best.
std::size_t Funnel::worth_keeping(const std::vector<ScoredPose>& poses, std::size_t least) const {
  const auto near_best =
      static_cast<std::size_t>(std::ranges::count_if(poses, [&](const auto& one) {
        const double best = poses.front().score;
        const double poor = poses[poses.size() * 3 / 4].score;
        return one.score > std::max(judging::least_copy_score * best, (best + poor) / 2);
      }));
  return std::min(poses.size(), least + std::min(near_best, room_for(input_.body, input_.map)));
}

}  // namespace sixdock::fitting
