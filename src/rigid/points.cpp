#include "rigid/points.hpp"

#include <algorithm>

#include "cpu/instruction_sets.hpp"

namespace sixdock::rigid {

WeightedPoints::WeightedPoints(const std::vector<Vec3>& offsets) {
  for (const Vec3& offset : offsets) add(offset, 1 / static_cast<float>(offsets.size()));
}

void WeightedPoints::reserve(std::size_t count) {
  weights_.resize(std::max(in_whole_vectors(count), weights_.size()));
  for (int a = 0; a < 3; ++a) offsets_[a].resize(weights_.size());
}

WeightedPoints WeightedPoints::sample(std::size_t most) const {
  WeightedPoints fewer;
  fewer.reserve(std::min(size_, most + 2));
  double total = 0;
  for_each_sampled(size_, most, [&](std::size_t i) {
    fewer.add(offset(i), weights_[i]);
    total += weights_[i];
  });
  for (float& weight : fewer.weights_) weight /= static_cast<float>(total);
  return fewer;
}

cpu::PosedPoints WeightedPoints::posed(const Pose& pose, const Lattice& lattice,
                                       const Int3& shape) const {
  cpu::PosedPoints made{.weights = weights_.data(),
                        .count = static_cast<cpu::Offset>(padded_size())};
  const double per_length = 1 / lattice.spacing;
  for (int a = 0; a < 3; ++a) {
    made.offsets[a] = offsets_[a].data();
    made.shape[a] = shape[a];
    for (int b = 0; b < 3; ++b) {
      made.frame[a][b] = static_cast<float>(pose.rotation[a][b] * per_length);
    }
    made.frame[a][3] = static_cast<float>((pose.shift[a] - lattice.origin[a]) * per_length);
  }
  return made;
}

std::vector<std::uint32_t> WeightedPoints::nearest(const cpu::PosedPoints& points) const {
  std::vector<std::uint32_t> indices(points.count);
  map_kernels().find_nearest(points, indices.data());
  return indices;
}

const cpu::MapKernels& map_kernels() {
  static const cpu::MapKernels& fastest = *cpu::runnable_sets().front().map_kernels;
  return fastest;
}

ValueAndGradient with_gradient(const cpu::Moments& moments, const Pose& pose, double spacing) {
  ValueAndGradient made{moments.value};
  for (int a = 0; a < 3; ++a) {
    const float* const sums = moments.slopes[a];
    const Vec3 along = identity_matrix[a] * (1 / spacing);
    made.force = made.force + along * sums[3];
    made.torque = made.torque + cross(pose.rotation * Vec3{sums[0], sums[1], sums[2]}, along);
  }
  return made;
}

}  // namespace sixdock::rigid
