// Points of a moving body, laid out for the loops that read a map at many of them at once.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "cpu/kernels/map_kernels.hpp"
#include "rigid/pose.hpp"
#include "sixdock/grid.hpp"

namespace sixdock::rigid {

class WeightedPoints {
 public:
  WeightedPoints() = default;
  /// Their weights add up to 1.
  explicit WeightedPoints(const std::vector<Vec3>& offsets);

  void reserve(std::size_t count);
  void add(const Vec3& offset, float weight = 1) {
    if (size_ == weights_.size()) reserve(2 * size_ + 1);
    for (int a = 0; a < 3; ++a) offsets_[a][size_] = static_cast<float>(offset[a]);
    weights_[size_++] = weight;
  }

  std::size_t size() const { return size_; }
  Vec3 offset(std::size_t i) const { return {offsets_.x[i], offsets_.y[i], offsets_.z[i]}; }
  float weight(std::size_t i) const { return weights_[i]; }
  /// Rounded up to whole vectors: so many points the kernels read.
  std::size_t padded_size() const { return in_whole_vectors(size_); }
  /// With zeros after them, at least up to that size.
  const std::vector<float>& weights() const { return weights_; }

  /// About that many of them, with weights that add up to 1.
  WeightedPoints sample(std::size_t most) const;

  /// For the kernels.
  cpu::PosedPoints posed(const Pose& pose, const Lattice& lattice, const Int3& shape) const;

  /// Calls visit(i, voxel) with the nearest to each point i that lies in the grid.
  template <class T, class Visit>
  void for_each_nearest(const Grid<T>& grid, const Lattice& lattice, const Pose& pose,
                        const Visit& visit) const {
    const std::vector<std::uint32_t> indices = nearest(posed(pose, lattice, grid.shape));
    for (std::size_t i = 0; i < size_; ++i) {
      if (indices[i] != cpu::no_voxel) visit(i, grid.values[indices[i]]);
    }
  }

 private:
  static std::size_t in_whole_vectors(std::size_t count) {
    return (count + cpu::most_lanes - 1) / cpu::most_lanes * cpu::most_lanes;
  }
  std::vector<std::uint32_t> nearest(const cpu::PosedPoints& points) const;

  Triple<std::vector<float>> offsets_;
  std::vector<float> weights_;
  std::size_t size_ = 0;
};

/// Those of the fastest instruction set that this processor has.
const cpu::MapKernels& map_kernels();

/// The sum, with its gradient by the pose. `spacing` is that of the map that was read.
ValueAndGradient with_gradient(const cpu::Moments& moments, const Pose& pose, double spacing);

}  // namespace sixdock::rigid
