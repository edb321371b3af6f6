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
  /// it.
  void add(std::vector<ScoredPose> poses, int level, std::size_t scanned);

  /// Of all the poses so far that ended in density and in an allowed place, or the best `most`.
  SearchResult result(std::size_t most = -1);

 private:
  const Refiner& refiner(int level, bool unfiltered = false);
  std::vector<double> rel_z_turned_at_random(const Pose& pose);
  std::size_t worth_keeping(const std::vector<ScoredPose>& poses, std::size_t least) const;

  const SearchInput& input_;
  std::map<std::tuple<int, bool>, Refiner> refiners_;
  std::vector<ScoredPose> refined_;
  bool has_scanned_all_detail_ = false;
};

}  // namespace sixdock::fitting
