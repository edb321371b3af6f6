// Models and maps, made small enough for a report to hold and draw.
#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

#include "report.hpp"
#include "sixdock/backbone.hpp"
#include "sixdock/detail/spheres.hpp"
#include "sixdock/map.hpp"

namespace sixdock::python {
namespace {

/// In tenths of an Å. Of a very large model, only every few points are kept.
py::dict backbone(const Structure& structure) {
  constexpr std::size_t most_points = 50'000;
  const auto traces = backbone_traces(structure);
  std::size_t points = 0;
  for (const auto& trace : traces) points += trace.size();
  const std::size_t step = points / most_points + 1;
  std::vector<std::vector<long long>> kept;
  std::size_t seen = 0;
  for (const auto& trace : traces) {
    std::vector<long long> tenths;
    for (const Vec3& p : trace) {
      if (seen++ % step != 0) continue;
      for (int a = 0; a < 3; ++a) tenths.push_back(std::llround(p[a] * 10));
    }
    if (!tenths.empty()) kept.push_back(std::move(tenths));
  }
  return py::dict("name"_a = to_text(structure.source), "centre"_a = point(centre(structure)),
                  "backbone"_a = kept);
}

/// The box round the values above `floor`, and a margin, on at most a million voxels. Each of them
/// stands for a cube of the grid's voxels, whose values `join` combines, starting from zero.
template <class T, class Join>
Map coarsened(const Grid<T>& grid, const Lattice& lattice, T floor, int margin, Join join) {
  const Int3 one{1, 1, 1};
  auto [low, high] = detail::bounds_where(grid, [&](T value) { return value > floor; });
  if (high.x < 0) return {};
  low = max_each(low - one * margin, Int3{});
  high = min_each(high + one * margin, grid.shape - one);
  const Int3 span = high - low;
  int step = 1;
  const auto shape = [&] { return Int3{span.x / step, span.y / step, span.z / step} + one; };
  while (volume(shape()) > 1'000'000) ++step;
  Map coarse{Grid<float>(shape()),
             {lattice.position(low) + to_vec3(one) * ((step - 1) * lattice.spacing / 2),
              lattice.spacing * step}};
  for (int z = 0; z <= span.z; ++z) {
    for (int y = 0; y <= span.y; ++y) {
      const T* from = &grid[low + Int3{0, y, z}];
      float* to = &coarse.grid[{0, y / step, z / step}];
      for (int x = 0; x <= span.x; x += step, ++to) {
        for (int i = x; i < std::min(x + step, span.x + 1); ++i) *to = join(*to, from[i]);
      }
    }
  }
  return coarse;
}

/// A byte b stands for the value base + b * unit.
py::dict in_bytes(const Map& map, double base, double unit, double scale = 1) {
  std::string bytes(map.grid.values.size(), 0);
  std::ranges::transform(map.grid.values, bytes.begin(), [&](double value) {
    const double steps = (value * scale - base) / unit + 0.5;
    return static_cast<char>(steps >= 1 ? static_cast<int>(std::min(steps, 255.0)) : 0);
  });
  const auto [x, y, z] = map.grid.shape;
  return py::dict("shape"_a = std::array{x, y, z}, "origin"_a = point(map.lattice.origin),
                  "spacing"_a = map.lattice.spacing, "base"_a = base, "unit"_a = unit,
                  "values"_a = py::bytes(bytes));
}

float highest(const std::vector<float>& values) {
  float top = 0;
  for (const float value : values) top = value > top && std::isfinite(value) ? value : top;
  return top;
}

py::dict coarse_density(const Map& map) {
  Map sums;
  {
    const py::gil_scoped_release released;
    sums = coarsened(map.grid, map.lattice, highest(map.grid.values) / 10, 3, std::plus<float>());
  }
  const double to_mean = std::pow(map.lattice.spacing / sums.lattice.spacing, 3);
  const double top = highest(sums.grid.values) * to_mean;
  return in_bytes(sums, 0, top > 0 ? top / 255 : 1, to_mean);
}

void bind_report_outlines(py::module_& module) {
  module.def("backbone", &backbone, "structure"_a);
  module.def("coarse_density", &coarse_density, "map"_a);
}

const Topic report_outlines_topic(bind_report_outlines);

}  // namespace

py::dict coarse_space(const InteractionResult& result) {
  const int base = std::max(static_cast<int>(result.most_met()) - 255, 0);
  const auto larger = [](float a, float b) { return std::max(a, b); };
  return in_bytes(
      coarsened(result.space, result.lattice, static_cast<std::int16_t>(base), 0, larger), base, 1);
}

}  // namespace sixdock::python
