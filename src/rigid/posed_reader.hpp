// Reading a map at the points of a posed model, with the gradient by the pose.
#pragma once

#include <array>
#include <span>

#include "rigid/interpolated_map.hpp"

namespace sixdock::rigid {

/// For each of the map's axes: the sum of the slope along it times each point's homogeneous offset.
using GradientSums = std::array<Float4, 3>;

inline ValueAndGradient with_gradient(double value, const GradientSums& sums, const Mat3& rotation,
                                      double scale) {
  ValueAndGradient made{value};
  for (int a = 0; a < 3; ++a) {
    const Vec3 along = identity_matrix[a] * scale;
    const Vec3 lever = rotation * Vec3{sums[a][0], sums[a][1], sums[a][2]};
    made.force = made.force + along * sums[a][3];
    made.torque = made.torque + cross(lever, along);
  }
  return made;
}

/// It sums the gradients of what it has read. Offsets are homogeneous.
class PosedReader {
 public:
  PosedReader(const InterpolatedMap& map, const Pose& pose) : map_(map), rotation_(pose.rotation) {
    const auto& [origin, spacing] = map.lattice();
    for (int a = 0; a < 3; ++a) columns_[a] = homogeneous(transpose(rotation_)[a] / spacing);
    centre_ = homogeneous((pose.shift - origin) / spacing);
  }

  [[gnu::always_inline]] MapSample at(const Float4& offset) const {
    const Float4 place =
        centre_ + columns_[0] * offset[0] + columns_[1] * offset[1] + columns_[2] * offset[2];
    return map_.at({place[0], place[1], place[2]});
  }

  /// Adds the gradient of factor * sample.value.
  void add_gradient(const Float4& offset, const MapSample& sample, float factor) {
    sums_[0] += (factor * sample.gradient.x) * offset;
    sums_[1] += (factor * sample.gradient.y) * offset;
    sums_[2] += (factor * sample.gradient.z) * offset;
  }

  /// The value, with the gradients so far times the scale.
  ValueAndGradient total(double value, double scale) const {
    return with_gradient(value, sums_, rotation_, scale / map_.lattice().spacing);
  }

 private:
  const InterpolatedMap& map_;
  Mat3 rotation_;
  Float4 centre_;  ///< In voxels, as are the columns.
  std::array<Float4, 3> columns_;
  GradientSums sums_{};
};

/// The mean of a map over at least one point, whose offsets are homogeneous. Where the processor
/// has AVX2 it reads two places at once, with the same result to the bit.
ValueAndGradient mean_over(std::span<const Float4> offsets, const InterpolatedMap& map,
                           const Pose& pose, bool may_use_avx2 = true);

}  // namespace sixdock::rigid
