#include "rigid/clashes.hpp"

#include <algorithm>

#include "sixdock/density/target.hpp"
#include "sixdock/detail/boxes.hpp"
#include "structure/atoms.hpp"

namespace sixdock::rigid {
namespace {

/// In Å: the length of a short hydrogen bond, the nearest that unbonded heavy atoms come.
constexpr double least_distance = 2.6;

std::vector<Atom> heavy_atoms_about(const Vec3& centre, const Structure& structure) {
  std::vector<Atom> heavy;
  for (const Atom* atom : heavy_atoms(structure.atoms)) {
    heavy.emplace_back(*atom).position = atom->position - centre;
  }
  return heavy;
}

}  // namespace

ExcludedVolume::ExcludedVolume(const Structure& structure) {
  constexpr double spacing = 2;
  constexpr double outer = 4;
  const auto [low, high] = extent(structure);
  const Vec3 rim{outer, outer, outer};
  const Vec3 size = (high - low + rim * 2) / spacing + Vec3{1, 1, 1};
  require_room_for_box(size);
  Map inside{Grid<float>(to_int3(size)), {low - rim, spacing}};
  // At first it holds the squared distance to the nearest atom, in voxels.
  constexpr auto reach = static_cast<float>(outer / spacing);
  std::ranges::fill(inside.grid.values, reach * reach);
  for (const Atom* atom : heavy_atoms(structure.atoms)) {
    const Sphere sphere{(atom->position - inside.lattice.origin) / spacing, reach};
    const auto [first, last] = bounds_of(sphere, all_of(inside.grid.shape));
    for_each_point({first.x, first.y, first.z}, {first.x, last.y, last.z},
                   [&, last = last](const Int3& t) {
                     const Vec3 off = to_vec3(t) - sphere.centre;
                     const auto across = static_cast<float>(off.y * off.y + off.z * off.z);
                     float* const row = &inside.grid[t];
                     for (int i = 0; i <= last.x - t.x; ++i) {
                       const auto along = static_cast<float>(off.x + i);
                       row[i] = std::min(row[i], across + along * along);
                     }
                   });
  }
  for (float& value : inside.grid.values) value = std::clamp(reach - std::sqrt(value), 0.0F, 1.0F);
  inside_ = InterpolatedMap(inside);
}

ValueAndGradient ExcludedVolume::share_of(const Shape& model, const Pose& pose) const {
  return inside_.sum(model.atoms(), pose);
}

Repulsion::Repulsion(const Structure& model, const Vec3& centre, const Structure& neighbours)
    : own_(heavy_atoms_about(centre, model)),
      others_(heavy_atoms_about({}, neighbours)),
      search_(positions_of(heavy_atoms(others_)), least_distance) {}

// For a domain of 1,500 atoms, five pairs of backbone atoms that overlap by 1 Å are worth a sigma.
// A side chain that clashes is more likely the wrong rotamer than a wrong pose, and counts a tenth.
// Sigma shrinks with the root of a model's size.
ValueAndGradient Repulsion::at(const Pose& pose) const {
  const double scale = 0.2 * std::sqrt(1500.0 / static_cast<double>(own_.size() + 1));
  ValueAndGradient sum;
  for (const Atom& atom : own_) {
    const Vec3 lever = pose.rotation * atom.position;
    search_.for_each_near(lever + pose.shift, [&](std::size_t i, const Vec3& offset) {
      const Atom& other = others_[i];
      if (std::abs(other.residue_number - atom.residue_number) <= 1 && other.chain == atom.chain) {
        return;
      }
      const double weight = scale * (is_in_backbone(atom) && is_in_backbone(other) ? 1 : 0.1);
      const double distance = length(offset);
      const double overlap = least_distance - distance;
      sum.value += weight * overlap * overlap;
      if (distance > 0) sum.add_force(lever, offset * (-2 * weight * overlap / distance));
    });
  }
  return sum;
}

}  // namespace sixdock::rigid
