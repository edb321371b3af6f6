// Points of the ligand, and which of them are near the receptor. In any pose few are, and only
// those need be scored.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "rigid/interpolated_map.hpp"

namespace sixdock::docking {

using namespace rigid;

/// Reads a grid at the points nearest to those of a posed ligand. Places outside the grid read its
/// nearest edge.
template <class T>
class NearestReader {
 public:
  NearestReader(const Grid<T>& grid, const Lattice& lattice, const Pose& pose)
      : grid_(grid), last_(packed(to_vec3(grid.shape) - Vec3{1, 1, 1})) {
    for (int a = 0; a < 3; ++a) columns_[a] = packed(transpose(pose.rotation)[a] / lattice.spacing);
    // Half a step on, so that cutting off rounds.
    centre_ = packed((pose.shift - lattice.origin) / lattice.spacing) + 0.5F;
  }

  T at(const Float4& offset) const {
    Float4 p =
        centre_ + columns_[0] * offset[0] + columns_[1] * offset[1] + columns_[2] * offset[2];
    p = p > 0 ? p : 0;
    p = p < last_ ? p : last_;
    return grid_[{static_cast<int>(p[0]), static_cast<int>(p[1]), static_cast<int>(p[2])}];
  }

 private:
  const Grid<T>& grid_;
  Float4 last_;
  Float4 centre_;
  std::array<Float4, 3> columns_;
};

/// Offsets from the ligand's centre, in small groups that are passed over together.
class Beads {
 public:
  void add_group(std::span<const Vec3> members) {
    if (members.empty()) return;
    Vec3 centre;
    for (const Vec3& one : members) centre = centre + one / static_cast<double>(members.size());
    double radius = 0;
    for (const Vec3& one : members) radius = std::max(radius, length(one - centre));
    groups_.push_back({packed(centre), static_cast<float>(radius), offsets_.size(),
                       offsets_.size() + members.size()});
    for (const Vec3& one : members) offsets_.push_back(packed(one));
  }

  std::size_t size() const { return offsets_.size(); }

  /// Those that the pose puts within about `range` Å of the receptor, and some more. `clearance`
  /// has each place's distance from the receptor.
  /// The result has a fourth part of 1, and lasts until this thread's next call.
  std::span<const Float4> near(const Map& clearance, const Pose& pose, double range) const {
    thread_local std::vector<const Group*> near_groups;
    thread_local std::vector<Float4> found;
    near_groups.resize(std::max(near_groups.size(), groups_.size()));
    found.resize(std::max(found.size(), offsets_.size()));
    const NearestReader distance(clearance.grid, clearance.lattice, pose);
    // A branch here could not be foreseen.
    auto last = near_groups.begin();
    for (const Group& group : groups_) {
      *last = &group;
      last += distance.at(group.centre) > group.radius + static_cast<float>(range) ? 0 : 1;
    }
    auto end = found.begin();
    for (const Group* group : std::span(near_groups.begin(), last)) {
      for (std::size_t i = group->first; i < group->end; ++i)
        *end++ = offsets_[i] + Float4{0, 0, 0, 1};
    }
    return {found.begin(), end};
  }

 private:
  struct Group {
    Float4 centre;
    float radius;
    std::size_t first;  ///< Its offsets are these.
    std::size_t end;
  };

  std::vector<Float4> offsets_;
  std::vector<Group> groups_;
};

}  // namespace sixdock::docking
