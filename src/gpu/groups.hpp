// Cutting a rotation set into groups: rotations that differ by turns which leave the box as it is,
// and so share one resampling and one forward transform.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "gpu/launch.hpp"
#include "sixdock/detail/resample.hpp"
#include "sixdock/rotation_set.hpp"

namespace sixdock::gpu {

static_assert(kernels::point_bits == detail::NearestPoint::fraction_bits);

/// The points of a body that do not lie between two others along an axis. They include the
/// corners of its convex hull.
template <class Contains>
std::vector<Vec3> outline(const Int3& low, const Int3& high, Contains contains) {
  std::vector<Vec3> points;
  detail::for_each_point(low, high, [&](const Int3& u) {
    const auto between = [&](const Int3& step) { return contains(u - step) && contains(u + step); };
    if (!contains(u) || between({1, 0, 0}) || between({0, 1, 0}) || between({0, 0, 1})) return;
    points.push_back(to_vec3(u));
  });
  if (points.empty()) points.emplace_back();
  return points;
}

/// The rotations of the cube that only exchange equal sides of a box, the identity first. There
/// are two for a square box, and six for a cubic one.
inline std::vector<detail::AxisMap> swaps_of(const Int3& box) {
  std::vector<detail::AxisMap> swaps;
  for (int g = 0; g < 24; g += 4) {
    const detail::AxisMap& swap = detail::cube_rotations[g];
    if (detail::AxisMap{swap.axis}(box) == box) swaps.push_back(swap);
  }
  return swaps;
}

inline kernels::Swap in_spectrum(const detail::AxisMap& swap, const Int3& box) {
  const Int3 strides{1, box.x, box.x * box.y};
  return {to_point(detail::AxisMap{swap.axis}(strides)), swap.sign.x < 0};
}

/// A group is one rotation, followed by each of the swaps, followed by each of the half turns.
class Groups {
 public:
  /// The rotated body is zero where R^T u is more than `margin`, along an axis, from all its
  /// points.
  Groups(const RotationSet& rotations, std::vector<Vec3> outline, double margin,
         std::vector<detail::AxisMap> swaps = {{}})
      : rotations_(rotations),
        outline_(std::move(outline)),
        margin_(margin),
        swaps_(std::move(swaps)) {
    if (rotations.orbit_size == 1) share_nothing();
  }

  /// The same rotations, each in a group of its own.
  Groups one_by_one() const {
    Groups single = *this;
    single.share_nothing();
    return single;
  }

  int turns() const { return turns_; }
  const std::vector<detail::AxisMap>& swaps() const { return swaps_; }
  std::size_t size() const { return rotations_.size() / turns_ / swaps_.size(); }

  std::vector<kernels::Group> of_unit(std::size_t unit) const {
    const auto [low, high] = bounds(rotations_.bases[unit]);
    const std::size_t start = unit * rotations_.orbit_size;
    std::array<bool, 24> taken{};
    std::vector<kernels::Group> groups;
    for (int g = 0; g < rotations_.orbit_size; g += turns_) {
      if (taken[g]) continue;
      const detail::AxisMap& cube = detail::cube_rotations[g];
      const Int3 first = min_each(cube(low), cube(high));
      const Int3 last = max_each(cube(low), cube(high));
      kernels::Group& group = groups.emplace_back();
      group.extent = {to_point(first), to_point(last - first + Int3{1, 1, 1})};
      group.rotation = start + g;
      group.weight = rotations_.weights[unit];
      for (std::size_t i = 0; i < swaps_.size(); ++i) {
        const int swapped = number_after(swaps_[i], cube);
        taken[swapped] = true;
        group.swapped[i] = start + swapped;
      }
      const detail::NearestPoint nearest(rotations_.matrix(group.rotation));
      for (int i = 0; i < 9; ++i) group.inverse[i / 3][i % 3] = nearest.inverse[i / 3][i % 3];
    }
    return groups;
  }

 private:
  void share_nothing() {
    turns_ = 1;
    swaps_.resize(1);
  }

  /// Among the cube's rotations, of `first` followed by `second`.
  static int number_after(const detail::AxisMap& second, const detail::AxisMap& first) {
    const Int3 mark{1, 2, 3};
    const auto is_both = [&](const detail::AxisMap& one) {
      return one(mark) == second(first(mark));
    };
    return static_cast<int>(std::ranges::find_if(detail::cube_rotations, is_both) -
                            detail::cube_rotations.begin());
  }

  std::pair<Int3, Int3> bounds(const Mat3& rotation) const {
    Vec3 least = rotation * outline_.front();
    Vec3 most = least;
    for (const Vec3& point : outline_) {
      const Vec3 rotated = rotation * point;
      least = min_each(least, rotated);
      most = max_each(most, rotated);
    }
    Int3 low;
    Int3 high;
    for (int a = 0; a < 3; ++a) {
      const Vec3& row = rotation[a];
      // The hundredth covers NearestPoint's ties, and matrices given to a few digits.
      const double slack = margin_ * (std::abs(row.x) + std::abs(row.y) + std::abs(row.z)) + 0.01;
      low[a] = static_cast<int>(std::ceil(least[a] - slack));
      high[a] = static_cast<int>(std::floor(most[a] + slack));
    }
    return {low, high};
  }

  const RotationSet& rotations_;
  std::vector<Vec3> outline_;
  double margin_;
  std::vector<detail::AxisMap> swaps_;
  int turns_ = 4;
};

/// Slots for the fewest batches of at most `most`, made even so that the last is nearly full too.
inline int even_slots(std::size_t groups, int most) {
  const std::size_t batches = std::max<std::size_t>((groups + most - 1) / most, 1);
  return static_cast<int>(std::max<std::size_t>((groups + batches - 1) / batches, 1));
}

}  // namespace sixdock::gpu
