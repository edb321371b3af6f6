#include "rigid/merging.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace sixdock::rigid {

Sameness within_rmsd(const Shape& model, double tolerance) {
  return {tolerance, [&model, tolerance](const Pose& a, const Pose& b) {
            return model.rmsd(a, b) <= tolerance;
          }};
}

std::vector<PoseGroup> grouped(const std::vector<ScoredPose>& poses, const Sameness& same,
                               std::size_t most) {
  std::vector<std::size_t> order(poses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return poses[i].score; });
  std::vector<PoseGroup> groups;
  std::multimap<double, std::size_t> by_x;  // Of thousands of groups, few are within reach.
  for (const std::size_t i : order) {
    if (groups.size() == most) break;
    const Pose& pose = poses[i].pose;
    std::size_t own = groups.size();
    const auto end = by_x.upper_bound(pose.shift.x + same.reach);
    for (auto entry = by_x.lower_bound(pose.shift.x - same.reach); entry != end; ++entry) {
      const std::size_t group = entry->second;
      const Pose& better = poses[groups[group].best].pose;
      const bool is_near = group < own && length(better.shift - pose.shift) <= same.reach;
      if (is_near && same.holds(pose, better)) own = group;
    }
    if (own == groups.size()) {
      by_x.emplace(pose.shift.x, own);
      groups.push_back({i});
    }
    ++groups[own].size;
  }
  return groups;
}

std::vector<ScoredPose> merged(const std::vector<ScoredPose>& poses, const Sameness& same,
                               std::size_t most) {
  std::vector<ScoredPose> kept;
  for (const PoseGroup& group : grouped(poses, same, most)) kept.push_back(poses[group.best]);
  return kept;
}

}  // namespace sixdock::rigid
