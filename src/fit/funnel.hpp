// Refining many poses cheaply and few of them well, level by level.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "fit/refine.hpp"
#include "fit/search.hpp"

namespace sixdock::fitting {

/// Collects the refined poses of one search. Its input must outlive it.
class Funnel {
 public:
  explicit Funnel(const SearchInput& input) : input_(input) {}

  /// Refines poses that are right to about the resolution of that level. They come from a scan of
  /// `scanned` rotations, which are reported as the progress meanwhile so that the caller can stop
  /// it.
  void add(std::vector<ScoredPose> poses, int level, std::size_t scanned = 0);

  /// Of all the poses so far that ended in an allowed place. The best and its copies come with all
  /// their mates. See weighed() for `known`.
  SearchResult result(std::optional<WrongPoses> known = {});

  /// Refines poses that were not searched for, and gives as many at the most, the best first.
  std::vector<ScoredPose> from(const std::vector<Pose>& starts);
  /// The best that these poses from a scan lead to, with the least work. It keeps none.
  std::optional<ScoredPose> best_of(std::vector<ScoredPose> poses, int level);

  const Refiner& refiner(int level);

 private:
  std::vector<ScoredPose> allowed(std::vector<ScoredPose> poses) const;
  std::vector<ScoredPose> mates_of(const ScoredPose& one);
  std::size_t worth_keeping(const std::vector<ScoredPose>& poses, std::size_t least) const;

  const SearchInput& input_;
  std::map<int, Refiner> refiners_;
  std::vector<ScoredPose> refined_;
};

}  // namespace sixdock::fitting
