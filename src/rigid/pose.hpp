// Poses of a rigid model, and gradients with respect to them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <vector>

#include "sixdock/detail/quaternion.hpp"

namespace sixdock::rigid {

using namespace detail;

/// The motion of a model whose centre has been moved to zero. So `shift` is the place of its
/// centre, and the points that a pose moves are *offsets* from that centre.
using Pose = Motion;

struct ScoredPose {
  Pose pose;
  double score = 0;
};

/// The offset that the pose takes to this point.
inline Vec3 offset_at(const Pose& pose, const Vec3& point) {
  return transpose(pose.rotation) * (point - pose.shift);
}

inline bool is_mirrored(const Pose& pose) {
  return dot(pose.rotation.x, cross(pose.rotation.y, pose.rotation.z)) < 0;
}

/// The rotation b, then a.
constexpr Mat3 product(const Mat3& a, const Mat3& b) {
  const Mat3 columns = transpose(b);
  return {columns * a.x, columns * a.y, columns * a.z};
}

/// The motion b, then a.
constexpr Motion product(const Motion& a, const Motion& b) {
  return {product(a.rotation, b.rotation), a(b.shift)};
}

constexpr Motion inverse(const Motion& motion) {
  return {transpose(motion.rotation), -(transpose(motion.rotation) * motion.shift)};
}

/// To the last bit, as copies of one motion are.
inline bool is_same(const Motion& a, const Motion& b) {
  return a.rotation == b.rotation && a.shift == b.shift;
}

inline double degrees_of(const Mat3& turn) {
  const double cosine = (turn.x.x + turn.y.y + turn.z.z - 1) / 2;
  return std::acos(std::clamp(cosine, -1.0, 1.0)) * 180 / std::numbers::pi;
}

/// Shifted, and turned about its centre by about |turn| radians round the axis `turn`.
inline Pose stepped(const Pose& pose, const Vec3& shift, const Vec3& turn) {
  return {product(to_matrix(normalised({1, turn / 2})), pose.rotation), pose.shift + shift};
}

/// A function of the pose, with its derivatives by the shift and by the turn of stepped().
struct ValueAndGradient {
  double value = 0;
  Vec3 force;
  Vec3 torque;

  /// A force on the point at `lever` from the model's centre, in the map's axes.
  void add_force(const Vec3& lever, const Vec3& on_point) {
    force = force + on_point;
    torque = torque + cross(lever, on_point);
  }
  void add(const ValueAndGradient& other, double factor) {
    value += other.value * factor;
    force = force + other.force * factor;
    torque = torque + other.torque * factor;
  }
};

/// From 0 to 1, and evenly spread for any run of i. A sample of every nth item could fall in step
/// with the rows of a grid or the atoms of a residue; one picked by this falls in step with
/// nothing.
inline double golden_fraction(std::size_t i) {
  const double multiple = static_cast<double>(i) * 0.6180339887498949;
  return multiple - static_cast<double>(static_cast<std::int64_t>(multiple));
}

/// Calls visit(i) for about `most` of the numbers below `count`, in order.
template <class Visit>
void for_each_sampled(std::size_t count, std::size_t most, const Visit& visit) {
  const double share = static_cast<double>(most) / static_cast<double>(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (golden_fraction(i) < share) visit(i);
  }
}

/// About `most` of the items, in order.
template <class T>
std::vector<T> subsample(const std::vector<T>& items, std::size_t most) {
  std::vector<T> kept;
  for_each_sampled(items.size(), most, [&](std::size_t i) { kept.push_back(items[i]); });
  return kept;
}

}  // namespace sixdock::rigid
