// A map, moved onto the grid of another.
#include <algorithm>
#include <cmath>

#include "fit/low_pass.hpp"
#include "fit/map_statistics.hpp"
#include "rigid/interpolated_map.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/fit/superposition.hpp"
#include "superposition/transform.hpp"

namespace sixdock {

Map transformed(const Map& model, const Motion& transform, const Map& onto) {
  using namespace fitting;
  detail::require_finite(model);
  detail::require_memory((2 * model.grid.values.size() + volume(onto.grid.shape)) * sizeof(float),
                         "crop or bin the maps");
  const auto background = static_cast<float>(statistics_of(model.grid).background);
  Map source = model;
  for (float& value : source.grid.values) value -= background;
  // Noise that the new voxels can't hold would come back as coarser noise.
  const double step = onto.lattice.spacing / scale_of(transform) / model.lattice.spacing;
  if (step > 1.4) source.grid = blurred(source.grid, 0.35 * std::sqrt(step * step - 1));
  const rigid::InterpolatedMap smooth(source);
  source = {};

  const Motion back = undone(transform);
  Map made{Grid<float>(onto.grid.shape), onto.lattice, onto.is_placed_by_index};
  rigid::WeightedPoints section;
  detail::for_each_point({made.grid.shape.x, made.grid.shape.y, 1},
                         [&](const Int3& t) { section.add(to_vec3(t) * onto.lattice.spacing); });
  for (int z = 0; z < made.grid.shape.z; ++z) {
    detail::allow_interruption();
    const Motion there{back.rotation, back(onto.lattice.position({0, 0, z}))};
    std::ranges::transform(smooth.at(section, there), &made.grid[{0, 0, z}],
                           [&](float value) { return background + value; });
  }
  return made;
}

}  // namespace sixdock
