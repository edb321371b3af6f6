#include "fit/funnel.hpp"

#include <algorithm>
#include <iterator>
#include <numbers>
#include <utility>

#include "fit/candidates.hpp"
#include "judge/fit_limits.hpp"
#include "sixdock/detail/parallel.hpp"

namespace sixdock::fitting {
namespace {

/// Each step at most halves the resolution, so that a pose starts on the slope of its new peak.
int next_level(int level) {
  const int steps = (level + WorkingMap::levels_per_octave - 2) / WorkingMap::levels_per_octave;
  return steps <= 1 ? 1 : 1 + (level - 1) * (steps - 1) / steps;
}

}  // namespace

void Funnel::add(std::vector<ScoredPose> poses, int level, std::size_t scanned) {
  const WorkingMap& map = input_.map;
  const Shape& shape = input_.body.shape;
  const SearchOptions& options = input_.options;
  const auto heartbeat = [&] {
    if (options.progress && !options.progress(scanned, scanned)) throw Cancelled();
  };
  // Refines the first so many.
  const auto refine = [&](std::size_t count, int at,
                          ScoredPose (Refiner::*how)(const Pose&) const) {
    const Refiner& here = refiner(at);
    const auto job = [&](std::size_t i) { poses[i] = (here.*how)(poses[i].pose); };
    for_each_in_parallel(count, options.threads, job, heartbeat);
    std::erase_if(poses, [](const ScoredPose& one) { return one.score == ruled_out; });
    poses = distinct(poses, shape, map.resolution_at(at));
    if (scanned == 0 || !input_.is_symmetric()) return;
    poses = one_of_each_set_of_mates(std::move(poses), shape, map.resolution_at(at), map.symmetry);
  };

  const std::size_t rivals = judging::wrong_poses_measured + 10;
  refine(poses.size(), level, &Refiner::roughly);
  for (std::size_t least = 5 * rivals; level > 1; least = std::max(least / 2, 2 * rivals)) {
    poses.resize(worth_keeping(poses, least));
    level = next_level(level);
    refine(poses.size(), level, &Refiner::roughly);
  }
  poses.resize(worth_keeping(poses, rivals));
  refine(poses.size(), 1, &Refiner::precisely);
  refine(worth_keeping(poses, 0), 1, &Refiner::polished);
  refined_.insert(refined_.end(), poses.begin(), poses.end());
}

SearchResult Funnel::result(std::optional<WrongPoses> known) {
  const WorkingMap& map = input_.map;
  const RigidBody& body = input_.body;
  SearchResult made =
      weighed(one_of_each_set_of_mates(allowed(refined_), body.shape, map.resolution, map.symmetry),
              body, map, known);
  if (map.symmetry.motions.size() == 1 || made.poses.empty()) return made;
  const auto rivals = made.poses.begin() + made.confidence.copies;
  std::vector<ScoredPose> sites(made.poses.begin(), rivals);
  for (auto one = made.poses.begin(); one != rivals; ++one) {
    std::ranges::copy(mates_of(*one), std::back_inserter(sites));
  }
  sites = allowed(std::move(sites));
  made.confidence.copies = static_cast<int>(equal_sites(sites, body));
  sites.insert(sites.end(), rivals, made.poses.end());
  made.poses = std::move(sites);
  return made;
}

std::vector<ScoredPose> Funnel::allowed(std::vector<ScoredPose> poses) const {
  const WorkingMap& map = input_.map;
  const Shape& shape = input_.body.shape;
  // Only now may like chains swap: no real ring is quite symmetric, so one turn of it fits best.
  poses = distinct_but_for_symmetry(poses, shape, map.resolution);
  if (const Envelope places = allowed_centres(input_.places, shape, map, 0);
      !places.voxels.values.empty()) {
    const Envelope nearby{dilated(places.voxels, std::numbers::sqrt2), places.lattice};
    std::erase_if(poses, [&](const ScoredPose& one) { return !nearby.holds(one.pose.shift); });
  }
  return poses;
}

// Each is scored where it lies. One that gains a tenth more or less may be where the map departs
// from its symmetry, and moves if that gains clearly. One that is then still too poor for a copy,
// as at the end of a helix, is not there.
std::vector<ScoredPose> Funnel::mates_of(const ScoredPose& one) {
  const Refiner& exact = refiner(1);
  const std::vector<Motion>& motions = input_.map.symmetry.motions;
  std::vector<ScoredPose> mates(motions.size() - 1, {{}, ruled_out});
  for_each_in_parallel(mates.size(), input_.options.threads, [&](std::size_t i) {
    const Pose pose = product(motions[i + 1], one.pose);
    const Shape& shape = input_.body.shape;
    if (!input_.constraints.allow(shape, pose) || input_.map.share_in_density(shape, pose) == 0)
      return;
    mates[i] = exact.scored(pose);
    if (std::abs(mates[i].score - one.score) < one.score / 10) return;
    const ScoredPose moved = exact.polished(pose);
    if (moved.score >= mates[i].score + judging::nudge_cost) mates[i] = moved;
  });
  std::erase_if(mates, [&](const ScoredPose& mate) {
    return mate.score <= judging::least_copy_gain * one.score;
  });
  return mates;
}

std::vector<ScoredPose> Funnel::from(const std::vector<Pose>& starts) {
  std::vector<ScoredPose> poses;
  poses.reserve(starts.size());
  for (const Pose& one : starts) poses.push_back({one});
  add(poses, 1);
  // A model that was placed by hand may be too far off for a sharp map to draw it in.
  if (const int level = first_level(input_); level > 1) add(poses, level);
  poses = allowed(refined_);
  poses.resize(std::min(poses.size(), starts.size()));
  return poses;
}

std::optional<ScoredPose> Funnel::best_of(std::vector<ScoredPose> poses, int level) {
  const Shape& shape = input_.body.shape;
  for (std::size_t most = 10;; most = 3, level = next_level(level)) {
    const Refiner& here = refiner(level);
    for (ScoredPose& one : poses) one = here.roughly(one.pose);
    std::erase_if(poses,
                  [&](const auto& one) { return !input_.constraints.allow(shape, one.pose); });
    poses = distinct(poses, shape, input_.map.resolution_at(level), most);
    if (level <= 1) break;
  }
  poses = allowed(std::move(poses));
  if (poses.empty()) return {};
  return poses.front();
}

const Refiner& Funnel::refiner(int level) {
  level = std::max(level, 1);
  return refiners_
      .try_emplace(level, input_.map, level, input_.body, input_.options, input_.constraints)
      .first->second;
}

// `least` of them, and besides those the ones that may be copies of the best.
std::size_t Funnel::worth_keeping(const std::vector<ScoredPose>& poses, std::size_t least) const {
  const auto near_best =
      static_cast<std::size_t>(std::ranges::count_if(poses, [&](const auto& one) {
        const double best = poses.front().score;
        const double poor = poses[poses.size() * 3 / 4].score;
        return one.score >= poor + judging::least_copy_gain * (best - poor);
      }));
  return std::min(poses.size(), least + std::min(near_best, room_for(input_.body, input_.map)));
}

}  // namespace sixdock::fitting
