#include "rigid/clashes.hpp"

#include <algorithm>

#include "rigid/posed_reader.hpp"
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
  const auto radius = [](const Atom& atom) { return is_hydrogen(atom) ? 0 : outer; };
  for (const Sphere& sphere : spheres(structure, inside.lattice, radius)) {
    for_each_run(sphere, all_of(inside.grid.shape), [&](Int3 t, int count) {
      for (; count > 0; --count, ++t.x) {
        const double depth = std::min(sphere.radius - length(to_vec3(t) - sphere.centre), 1.0);
        inside.grid[t] = std::max(inside.grid[t], static_cast<float>(depth));
      }
    });
  }
  inside_ = InterpolatedMap(inside);
}

ValueAndGradient ExcludedVolume::share_of(const Shape& model, const Pose& pose) const {
  return mean_over(model.homogeneous_offsets(), inside_, pose);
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
