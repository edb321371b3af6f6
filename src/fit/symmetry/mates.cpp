#include "fit/symmetry/mates.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {

// The strongest fifth of the density, at 10 Å, stands for all, since noise takes none of that away.
// A helix must end, so there a mate on either side will do.
double volume_without_mates(const WorkingMap& map) {
  const Symmetry& symmetry = map.symmetry;
  if (symmetry.motions.size() == 1) return INFINITY;
  const Envelope& envelope = map.envelope;
  const InterpolatedMap& smooth = map.interpolated(map.level_at(10), false);
  const double share = 60'000 * std::pow(envelope.lattice.spacing, 3) / envelope.volume();
  WeightedPoints sample;
  std::size_t count = 0;
  for_each_point(envelope.voxels.shape, [&](const Int3& t) {
    if (envelope.voxels[t] != 0 && golden_fraction(count++) < share) {
      sample.add(envelope.lattice.position(t));
    }
  });
  const std::vector<float> densities = smooth.at(sample);
  std::vector<std::size_t> order(sample.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return densities[i]; });
  order.resize(order.size() / 5);
  if (order.empty()) return 0;
  WeightedPoints strong;
  for (const std::size_t i : order) strong.add(sample.offset(i), densities[i]);

  auto mates = std::span(symmetry.motions).subspan(1);
  const std::size_t within_a_step = 3 * symmetry.order - 1;
  if (symmetry.is_helical()) mates = mates.first(std::min(within_a_step, mates.size()));
  std::vector<std::size_t> missing(strong.size());
  for (const Motion& motion : mates) {
    const std::vector<float> there = smooth.at(strong, motion);
    for (std::size_t i = 0; i < there.size(); ++i)
      missing[i] += there[i] < strong.weight(i) / 4 ? 1 : 0;
  }
  const std::size_t too_many = symmetry.is_helical() ? mates.size() : 1;
  const auto lacking = std::ranges::count_if(missing, [&](std::size_t n) { return n >= too_many; });
  return envelope.volume() * static_cast<double>(lacking) / static_cast<double>(strong.size());
}

// A voxel more on each side lets a peak at the slice's face show as one.
void keep_one_rise(Mask& centres, const Lattice& lattice, const Symmetry& helix) {
  const Vec3 axis = helix.axis();
  for_each_point(centres.shape, [&](const Int3& t) {
    const double height = dot(lattice.position(t) - helix.centre(), axis);
    if (std::abs(height) > helix.rise / 2 + lattice.spacing) centres[t] = 0;
  });
}

Map highest_of_mates(const Map& scores, const WorkingMap& map) {
  Map all = scores;
  if (map.symmetry.is_helical()) {  // Its scan had a box of its own round the slice.
    const double spacing = scores.lattice.spacing;
    const Vec3 low = map.map.lattice.position(map.box.low);
    const Vec3 size = (map.map.lattice.position(map.box.high) - low) / spacing;
    all = {Grid<float>(to_int3(size) + Int3{1, 1, 1}), {low, spacing}};
  }
  for_each_point(all.grid.shape, [&](const Int3& t) {
    const Vec3 place = all.lattice.position(t);
    for (const Motion& motion : map.symmetry.motions) {
      all.grid[t] =
          std::max(all.grid[t], nearest_value(scores.grid, scores.lattice, motion(place)));
    }
  });
  return all;
}

}  // namespace sixdock::fitting
