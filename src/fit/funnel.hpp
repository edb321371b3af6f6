// Refining many poses cheaply and few of them well, level by level.
#pragma once

#include <cstddef>
#include <map>
#include <tuple>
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
  /// it. Each step takes only one in so many of the usual number of poses.
  void add(std::vector<ScoredPose> poses, int level, std::size_t scanned, std::size_t one_in = 1);

  /// Of all the poses so far that ended in density and in an allowed place. The best and its
  /// copies come with all their mates.
  SearchResult result();

  /// Refines poses that were not searched for, and gives as many solutions at the most.
  SearchResult from(const std::vector<Pose>& starts);
  /// The best that these poses from a scan lead to, with the least work, as the level `last`
  /// scores it. It keeps none.
  std::optional<Solution> best_of(std::vector<ScoredPose> poses, int level, int last);
  /// As it is.
  Solution solution_at(const Pose& pose);

 private:
  const Refiner& refiner(int level, bool unfiltered = false);
  std::vector<ScoredPose> allowed(std::vector<ScoredPose> poses) const;
  SearchResult judged(const std::vector<ScoredPose>& poses);
  std::vector<ScoredPose> mates_of(const ScoredPose& one, double sigma);
  std::vector<double> rel_z_turned_at_random(const Pose& pose);
  std::size_t worth_keeping(const std::vector<ScoredPose>& poses, std::size_t least) const;

  const SearchInput& input_;
  std::map<std::tuple<int, bool>, Refiner> refiners_;
  std::vector<ScoredPose> refined_;
  bool has_scanned_all_detail_ = false;
};

}  // namespace sixdock::fitting
