#include "rigid/interpolated_map.hpp"

#include <algorithm>

#include "sixdock/detail/laplace.hpp"

namespace sixdock::rigid {
namespace {

/// With `margin` voxels of zeros on every side.
Map padded(const Map& map, int margin) {
  const Int3 shift{margin, margin, margin};
  const Int3& shape = map.grid.shape;
  Map wider{Grid<float>(shape + shift * 2), {map.lattice.position(-shift), map.lattice.spacing}};
  for_each_point({std::min(shape.x, 1), shape.y, shape.z}, [&](const Int3& row) {
    std::copy_n(&map.grid[row], shape.x, &wider.grid[row + shift]);
  });
  return wider;
}

}  // namespace

// The filter spreads the map by one voxel into the margin that the kernels need.
InterpolatedMap::InterpolatedMap(const Map& map, bool laplace)
    : map_(padded(map, laplace ? 5 : 4)) {
  if (laplace) map_.grid = laplacian(map_.grid);
}

std::vector<float> InterpolatedMap::at(const WeightedPoints& points, const Pose& pose) const {
  std::vector<float> values(points.padded_size());
  map_kernels().read_cubic(points.posed(pose, lattice(), grid().shape), grid().values.data(),
                           values.data(), false);
  values.resize(points.size());
  return values;
}

std::vector<InterpolatedMap::Sample> InterpolatedMap::with_slopes(
    const WeightedPoints& points) const {
  const std::size_t count = points.padded_size();
  std::vector<float> read(4 * count);
  map_kernels().read_cubic(points.posed({}, lattice(), grid().shape), grid().values.data(),
                           read.data(), true);
  const auto per_length = static_cast<float>(1 / lattice().spacing);
  std::vector<Sample> samples(points.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i].value = read[i];
    for (int a = 0; a < 3; ++a) samples[i].slope[a] = read[(a + 1) * count + i] * per_length;
  }
  return samples;
}

ValueAndGradient InterpolatedMap::sum(const WeightedPoints& points, const Pose& pose,
                                      const std::vector<float>& other_weights) const {
  cpu::PosedPoints posed = points.posed(pose, lattice(), grid().shape);
  if (!other_weights.empty()) posed.weights = other_weights.data();
  cpu::Moments moments{};
  map_kernels().sum_cubic(posed, grid().values.data(), &moments);
  return with_gradient(moments, pose, lattice().spacing);
}

}  // namespace sixdock::rigid
