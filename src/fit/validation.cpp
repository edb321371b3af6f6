#include "sixdock/fit/validation.hpp"

#include <algorithm>
#include <cmath>

#include "fit/fsc.hpp"
#include "fit/low_pass.hpp"
#include "fit/prepared_map.hpp"
#include "sixdock/density/template.hpp"
#include "sixdock/detail/boxes.hpp"
#include "structure/clashes.hpp"
#include "structure/trace.hpp"

namespace sixdock {
namespace fitting {
namespace {

/// In Å: how far an atom's density reaches.
double reach_at(double resolution) {
  return std::max(3.0, resolution / 2);
}

/// The map's voxels that are within that reach of an atom.
Patch<std::uint8_t> voxels_of(const Structure& placed, const WorkingMap& map) {
  const auto radius = [&](const Atom&) { return reach_at(map.resolution); };
  return union_of(spheres(placed, map.map.lattice, radius), all_of(map.map.grid.shape));
}

/// Over the voxels that belong to a model and lie in a ball round the residue. A ball of less than
/// the resolution would show only a slope, which any density can match.
double correlation_round(const Residue& residue, const Patch<double>& expected,
                         const Patch<std::uint8_t>& inside, const WorkingMap& map) {
  Vec3 centre;
  for (const Atom& atom : residue)
    centre = centre + atom.position / static_cast<double>(residue.size());
  const auto& [origin, spacing] = map.map.lattice;
  const Sphere ball{(centre - origin) / spacing, std::max(5.0, map.resolution) / spacing};
  Vec3 sums;     // Of 1, the model and the map.
  Vec3 squares;  // Of their product, the model and the map.
  for_each_run(ball, {inside.low, inside.high()}, [&](Int3 t, int count) {
    for (; count > 0; --count, ++t.x) {
      if (inside.at(t) == 0) continue;
      const double a = expected.at(t);
      const double b = map.map.grid[t];
      sums = sums + Vec3{1, a, b};
      squares = squares + Vec3{a * b, a * a, b * b};
    }
  });
  const double spread =
      (sums.x * squares.y - sums.y * sums.y) * (sums.x * squares.z - sums.z * sums.z);
  return spread > 0 ? (sums.x * squares.x - sums.y * sums.z) / std::sqrt(spread) : 0;
}

/// Fades from 1 in the set to 0 at `width` voxels from it, in a box that has room for that.
Patch<float> soft_mask(const Patch<std::uint8_t>& set, int width) {
  const Int3 rim{width, width, width};
  Patch<float> mask{set.low - rim, Grid<float>(set.grid.shape + rim * 2)};
  Grid<float>& grid = mask.grid;
  for_each_point(set.grid.shape, [&](const Int3& t) { grid[t + rim] = set.grid[t]; });
  const float fall = 1 / static_cast<float>(width + 1);
  for (int axis = 0; axis < 3; ++axis) {
    const std::ptrdiff_t stride = stride_of(grid, axis);
    float* const values = grid.values.data();
    // Where a row ends, the next begins with a rim of its own, so nothing leaks between them.
    for (std::ptrdiff_t i = stride; i < std::ssize(grid.values); ++i) {
      values[i] = std::max(values[i], values[i - stride] - fall);
    }
    for (std::ptrdiff_t i = std::ssize(grid.values) - stride - 1; i >= 0; --i) {
      values[i] = std::max(values[i], values[i + stride] - fall);
    }
  }
  for (float& value : grid.values) value *= value * (3 - 2 * value);
  return mask;
}

/// In the box of another mask: it falls to a half at the models' surface.
Grid<float> tight_mask(const Structure& placed, const Patch<float>& box, const WorkingMap& map) {
  const auto radius = [&](const Atom&) { return std::max(2.5, map.resolution / 4); };
  const Patch<std::uint8_t> set =
      union_of(spheres(placed, map.map.lattice, radius), all_of(map.map.grid.shape));
  Grid<float> grid(box.grid.shape);
  for_each_point(grid.shape, [&](const Int3& t) { grid[t] = set.at(t + box.low); });
  return blurred(grid, map.resolution / 3 / map.map.lattice.spacing);
}

// The mask's edge is a resolution wide. A sharper one would itself correlate in the outer shells.
void add_fsc(Validation& made, const Structure& placed, const Patch<double>& expected,
             const Patch<std::uint8_t>& inside, const WorkingMap& map, double scale) {
  const double spacing = map.map.lattice.spacing;
  const Patch<float> mask = soft_mask(inside, static_cast<int>(map.resolution / spacing) + 1);
  Grid<float> model(mask.grid.shape);
  Grid<float> seen(mask.grid.shape);
  for_each_point(model.shape, [&](const Int3& t) {
    const Int3 u = t + mask.low;
    if (mask.grid[t] == 0 || !map.map.grid.contains(u)) return;
    model[t] = mask.grid[t] * static_cast<float>(expected.at(u) * scale);
    seen[t] = mask.grid[t] * map.map.grid[u];
  });
  fade_the_unexplained(seen, model, tight_mask(placed, mask, map), spacing);
  made.fsc = shell_correlations(model, seen, spacing, 0.8 * map.resolution);
  // Sharpening and the solvent disturb the lowest frequencies, so the fall counts from the top.
  // A dip is passed over if the shells beyond it make up for it.
  const auto top = std::ranges::max_element(made.fsc, {}, &FscShell::correlation);
  double excess = 0;
  for (auto shell = top; shell != made.fsc.end(); ++shell) {
    excess += shell->correlation - 0.5;
    if (excess < 0) continue;
    excess = 0;
    made.fsc_resolution = shell->resolution;
  }
}

}  // namespace
}  // namespace fitting

Validation validate(const PreparedMap& prepared, const std::vector<Structure>& fitted,
                    const std::vector<Structure>& fixed) {
  using namespace fitting;
  std::vector<Structure> subunits = fitted;
  subunits.insert(subunits.end(), fixed.begin(), fixed.end());
  Structure all;
  for (const Structure& one : subunits) {
    all.atoms.insert(all.atoms.end(), one.atoms.begin(), one.atoms.end());
  }
  require_atoms(all, "model");
  const WorkingMap& map = prepared.data();
  const Patch<double> expected = density_on(map.map, map.resolution, all);
  const Patch<std::uint8_t> inside = voxels_of(all, map);

  Validation made{.clashes = clashes_among(subunits, fitted.size()), .unexplained = map.map};
  for (const Structure& one : subunits) made.names.push_back(one.source);
  for (const Structure& one : fitted) {
    const Trace trace(one);
    std::vector<ResidueFit>& rows = made.residues.emplace_back();
    for (std::size_t i = 0; i < trace.size(); ++i) {
      const Atom& atom = *trace.atoms[i];
      rows.push_back({atom.chain, atom.residue_number, atom.insertion_code, atom.residue_name,
                      atom.position,
                      correlation_round(trace.residues[trace.indices[i]], expected, inside, map)});
    }
  }
  const double scale = subtract(made.unexplained.grid, expected);
  if (scale > 0) add_fsc(made, all, expected, inside, map, scale);
  return made;
}

Map density_round(const PreparedMap& prepared, const Structure& placed) {
  using namespace fitting;
  const WorkingMap& map = prepared.data();
  const Patch<std::uint8_t> inside = voxels_of(placed, map);
  if (inside.grid.values.empty()) return {};
  Map near = part_of(map.map, {inside.low, inside.high()});
  for (std::size_t i = 0; i < near.grid.values.size(); ++i) {
    if (inside.grid.values[i] == 0) near.grid.values[i] = 0;
  }
  return near;
}

}  // namespace sixdock
