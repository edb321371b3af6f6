#include "interaction/docking/packing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "rigid/posed_reader.hpp"
#include "sixdock/detail/boxes.hpp"
#include "sixdock/detail/spheres.hpp"
#include "sixdock/resources.hpp"
#include "structure/residue_kinds.hpp"

namespace sixdock::docking {
namespace {

/// A pair of atoms scores a wide bump less a narrow one. Lengths are in Å.
struct Potential {
  double attraction_range;
  double repulsion_range;
  /// Deep inside a protein, an atom gains 1 from attraction and loses this much from repulsion.
  double buried_repulsion;
  double spacing;                ///< Of its grid.
  std::size_t atoms_per_source;  ///< Of the receptor, which make one bump together.
  std::size_t atoms_per_bead;    ///< Of the ligand.
  std::size_t beads_per_group;
  std::size_t most_beads;
};

/// The fine one peaks where heavy atoms touch, at 3.4 Å, and ends where a water would fit between
/// them. The others are as that would be for groups of atoms, up to a residue.
constexpr std::array<Potential, 3> potentials{{{9.5, 5.2, 2, 2, 3, 8, 2, 300},
                                               {8, 4.2, 2, 1.3, 2, 3, 3, 1500},
                                               {6, 3.4, 2.5, 1, 1, 1, 8, 10000}}};
constexpr double protein_atoms_per_cubic_angstrom = 0.058;

Mat3 axes_of(const Structure& molecule) {
  const Vec3 middle = centre(molecule);
  Mat3 axes = identity_matrix;
  Vec3 known;
  for (int a = 0; a < 2; ++a) {  // Each points at the atom that is farthest from those before.
    Vec3 farthest;
    for (const Atom& atom : molecule.atoms) {
      const Vec3 offset = atom.position - middle;
      const Vec3 across = offset - known * dot(offset, known);
      if (length(across) > length(farthest) + 0.01) farthest = across;  // Ties go to the first.
    }
    if (farthest == Vec3{}) return identity_matrix;
    known = axes[a] = farthest / length(farthest);
  }
  axes.z = cross(axes.x, axes.y);
  return axes;
}

/// 1 for any but a giant receptor, whose grids must be coarser to fit in memory.
double coarsening(const Structure& receptor) {
  constexpr double most_points = 3e7;
  constexpr std::size_t bytes_per_point = 16;
  const auto [low, high] = extent(receptor);
  const Vec3 size = high - low + Vec3{20, 20, 20};
  const double points = size.x * size.y * size.z;
  require_memory(static_cast<std::size_t>(std::min(points, most_points)) * bytes_per_point,
                 "use only the part of the receptor that is linked");
  return std::max(std::cbrt(points / most_points), 1.0);
}

/// The centres of runs of atoms, which lie together because they follow the chain.
std::vector<Vec3> centres_of_runs(const Structure& molecule, std::size_t run,
                                  const Vec3& from = {}) {
  run = std::min(run, molecule.atoms.size());
  std::vector<Vec3> centres(molecule.atoms.size() / run);
  for (std::size_t i = 0; i < centres.size() * run; ++i) {
    Vec3& centre = centres[i / run];
    centre = centre + (molecule.atoms[i].position - from) / static_cast<double>(run);
  }
  return centres;
}

/// Zeros, out to `rim` Å beyond the molecule.
Map map_round(const Structure& molecule, double rim, double spacing) {
  const auto [low, high] = extent(molecule);
  const Vec3 rims{rim, rim, rim};
  return {Grid<float>(to_int3((high - low + rims * 2) / spacing) + Int3{2, 2, 2}),
          {low - rims, spacing}};
}

InterpolatedMap field_of(const Structure& receptor, const Potential& potential, double spacing) {
  const double wide = potential.attraction_range;
  const double narrow = potential.repulsion_range;
  const std::vector<Vec3> sources = centres_of_runs(receptor, potential.atoms_per_source);
  const double density = protein_atoms_per_cubic_angstrom * static_cast<double>(sources.size()) /
                         static_cast<double>(receptor.atoms.size());
  // The bump is (1 - r^2 / range^2)^2. With this height, it sums to 1 inside a protein.
  const auto height = [&](double range) {
    return 105 / (32 * std::numbers::pi * range * range * range * density);
  };
  const auto gain = static_cast<float>(height(wide));
  const auto loss = static_cast<float>(height(narrow) * potential.buried_repulsion);
  const auto wide_scale = static_cast<float>(spacing * spacing / (wide * wide));
  const auto narrow_scale = static_cast<float>(spacing * spacing / (narrow * narrow));

  Map map = map_round(receptor, wide, spacing);
  for (const Vec3& source : sources) {
    const Sphere sphere{(source - map.lattice.origin) / spacing, wide / spacing};
    for_each_run(sphere, all_of(map.grid.shape), [&](const Int3& first, int count) {
      const Vec3 d = to_vec3(first) - sphere.centre;
      const auto start = static_cast<float>(d.x);
      const auto across = static_cast<float>(d.y * d.y + d.z * d.z);
      float* const row = &map.grid[first];
      for (int x = 0; x < count; ++x) {
        const float along = start + static_cast<float>(x);
        const float near = 1 - (along * along + across) * wide_scale;
        const float depth = 1 - (along * along + across) * narrow_scale;
        const float deep = (depth + std::abs(depth)) / 2;  // Unlike max(), this has no branch.
        row[x] += gain * near * near - loss * deep * deep;
      }
    });
  }
  return InterpolatedMap(map);
}

Map clearance_of(const Structure& receptor, double spacing) {
  constexpr float farthest = 18;  // Å. Beyond that, places are not told apart.
  Map map = map_round(receptor, farthest, spacing);
  std::ranges::fill(map.grid.values, farthest * farthest);
  // A trace's runs would be too long to stand for it.
  for (const Vec3& point : centres_of_runs(receptor, is_coarse(receptor) ? 1 : 4)) {
    const Sphere sphere{(point - map.lattice.origin) / spacing, farthest / spacing};
    for_each_run(sphere, all_of(map.grid.shape), [&](const Int3& first, int count) {
      const Vec3 start = map.lattice.position(first) - point;
      float* const row = &map.grid[first];
      for (int x = 0; x < count; ++x) {
        const Vec3 d = start + Vec3{x * spacing, 0, 0};
        row[x] = std::min(row[x], static_cast<float>(dot(d, d)));
      }
    });
  }
  for (float& value : map.grid.values) value = std::sqrt(value);
  return map;
}

Beads beads_of(const Structure& ligand, const Vec3& middle, const Potential& potential) {
  const std::vector<Vec3> all =
      subsample(centres_of_runs(ligand, potential.atoms_per_bead, middle), potential.most_beads);
  Beads beads;
  for (std::size_t i = 0; i < all.size(); i += potential.beads_per_group) {
    beads.add_group(std::span(all).subspan(i, std::min(potential.beads_per_group, all.size() - i)));
  }
  return beads;
}

/// The points of a lattice along `axes` that lie in the ligand's atoms, in cubes of 27.
Beads filling_of(const Structure& ligand, const Vec3& middle, const Mat3& axes, double step) {
  const Structure aligned = moved(ligand, {axes, -(axes * middle)});
  const auto body = union_of(van_der_waals_spheres(aligned, {{}, step}));
  Beads filling;
  for_each_point(Int3{}, to_int3(to_vec3(body.grid.shape) / 3), [&](const Int3& cube) {
    std::vector<Vec3> points;
    for_each_point({3, 3, 3}, [&](const Int3& t) {
      const Int3 u = body.low + cube * 3 + t;
      if (body.at(u) != 0) points.push_back(transpose(axes) * (to_vec3(u) * step));
    });
    filling.add_group(points);
  });
  return filling;
}

}  // namespace

Packing::Packing(const Structure& receptor, const Structure& ligand, double interaction_radius)
    : ligand_(dry_heavy_atoms(ligand)),
      shape_(ligand_),
      own_axes_(axes_of(ligand_)),
      interaction_radius_(interaction_radius) {
  const Structure fixed = dry_heavy_atoms(receptor);
  const double spacing = coarsening(fixed);
  for (const Detail detail : {coarse, medium, fine}) {
    const Potential& potential = potentials[detail];
    levels_[detail] = {field_of(fixed, potential, potential.spacing * spacing),
                       beads_of(ligand_, shape_.centre(), potential)};
  }
  clearance_ = clearance_of(fixed, 3 * spacing);

  constexpr double widest_atom = 3;  // Å
  const Map box = map_round(fixed, interaction_radius + widest_atom + spacing, spacing);
  layers_ = Grid<std::uint8_t>(box.grid.shape);
  layers_lattice_ = box.lattice;
  for (const auto& [layer, extra] : {std::pair(1, interaction_radius), std::pair(2, 0.0)}) {
    for (const Sphere& sphere : van_der_waals_spheres(fixed, box.lattice, extra)) {
      for_each_run(sphere, all_of(layers_.shape), [&, value = layer](const Int3& first, int count) {
        std::fill_n(&layers_[first], count, value);
      });
    }
  }

  const double step = std::max(shape_.radius() / 15, 1.5);  // So there are not too many points.
  filling_ = filling_of(ligand_, shape_.centre(), own_axes_, step);
  volume_per_point_ = step * step * step;
}

ValueAndGradient Packing::score(const Pose& pose, Detail detail) const {
  const auto& [field, beads] = levels_[detail];
  const auto near = beads.near(clearance_, pose, potentials[detail].attraction_range);
  ValueAndGradient sum;
  if (near.empty()) return sum;
  const double share = static_cast<double>(near.size()) / static_cast<double>(beads.size());
  sum.add(mean_over(near, field, pose), share * static_cast<double>(ligand_.atoms.size()));
  return sum;
}

Overlap Packing::overlap(const Pose& pose) const {
  constexpr double atom = 2;  // Å
  const NearestReader layer(layers_, layers_lattice_, pose);
  std::array<int, 3> points{};
  for (const Float4& offset : filling_.near(clearance_, pose, atom + interaction_radius_)) {
    ++points[layer.at(offset)];
  }
  return {points[2] * volume_per_point_, (points[1] + points[2]) * volume_per_point_};
}

}  // namespace sixdock::docking
