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
  /// At each step it takes only one in so many of the usual number of poses.
  explicit Funnel(const SearchInput& input, std::size_t one_in = 1)
      : input_(input), one_in_(one_in) {}

  /// Refines poses that are right to about the resolution of that level. They come from a scan of
  /// `scanned` rotations, which are reported as the progress meanwhile so that the caller can stop
  /// it.
  void add(std::vector<ScoredPose> poses, int level, std::size_t scanned);

  /// Of all the poses so far that ended in density and in an allowed place, or the best `most`.
  SearchResult result(std::size_t most = -1);

  /// Refines poses that were not searched for, and gives as many solutions at the most.
  SearchResult from(const std::vector<Pose>& starts);
  /// As it is.
  Solution solution_at(const Pose& pose);

 private:
  const Refiner& refiner(int level, bool unfiltered = false);
  std::vector<double> rel_z_turned_at_random(const Pose& pose);
  std::size_t worth_keeping(const std::vector<ScoredPose>& poses, std::size_t least) const;

  const SearchInput& input_;
  std::size_t one_in_;
  std::map<std::tuple<int, bool>, Refiner> refiners_;
  std::vector<ScoredPose> refined_;
  bool has_scanned_all_detail_ = false;
};

}  // namespace sixdock::fitting
