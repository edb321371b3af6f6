#include "fit/assembly/footprint.hpp"

#include <cmath>

#include "fit/low_pass.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {

namespace {

/// About the model's centre.
Map matched_density(const WhitenedMap& map, const RigidBody& body) {
  const double spacing = map.resolution / 3;
  const Vec3 rim = Vec3{1.5, 1.5, 1.5} * map.resolution;
  const auto [low, high] = extent(body.model);
  Map field{Grid<float>(to_int3((high - low + rim * 2) / spacing) + Int3{1, 1, 1}),
            {low - rim - body.shape.centre(), spacing}};
  const auto share = static_cast<float>(1 / static_cast<double>(body.scatterers.size()));
  for (const Scatterer& one : body.scatterers) {
    const Vec3 place = (one.offset - field.lattice.origin) / spacing;
    const Int3 below = to_int3(place);
    for_each_point(below, below + Int3{1, 1, 1}, [&](const Int3& t) {
      const Vec3 off = place - to_vec3(t);
      const double part = (1 - std::abs(off.x)) * (1 - std::abs(off.y)) * (1 - std::abs(off.z));
      field.grid[t] += static_cast<float>(part) * share;
    });
  }
  const Spectrum spectrum(field.grid, spacing);
  Shells filter(spectrum.sizes().size());
  for (std::size_t i = 0; i < filter.size(); ++i) {
    const double shell =
        std::max(static_cast<double>(i) * spectrum.thickness() / map.thickness, 1.0);
    const auto nearest = static_cast<std::size_t>(std::lround(shell));
    if (nearest >= map.power.size()) break;
    filter[i] = map.power[nearest] / static_cast<double>(nearest * nearest);
  }
  field.grid = spectrum.filtered(filter);
  return field;
}

}  // namespace

InterpolatedMap halo_of(const ExcludedVolume& volume) {
  constexpr double softness = 4;  // Å: about how far off a pose in a blurred map is.
  const Map inside{volume.inside().grid(), volume.inside().lattice()};
  Map halo{blurred(inside.grid, softness / inside.lattice.spacing), inside.lattice};
  for (std::size_t i = 0; i < halo.grid.values.size(); ++i) {
    halo.grid.values[i] *= 1 - inside.grid.values[i];
  }
  return InterpolatedMap(halo);
}

Footprint::Footprint(const WhitenedMap& map, const RigidBody& body) : shape_(&body.shape) {
  const InterpolatedMap density(matched_density(map, body));
  const double margin = std::max(4 + map.resolution, 12.0);
  const auto [low, high] = extent(body.model);
  lattice_ = {low - Vec3{margin, margin, margin} - shape_->centre(), 2};
  voxels_ = Grid<Voxel>(to_int3((high - low + Vec3{2, 2, 2} * margin) / lattice_.spacing));
  const InterpolatedMap halo = halo_of(body.volume);
  WeightedPoints slab;
  for_each_point({voxels_.shape.x, voxels_.shape.y, 1},
                 [&](const Int3& t) { slab.add(lattice_.position(t)); });
  for (int z = 0; z < voxels_.shape.z; ++z) {
    const Vec3 up{0, 0, z * lattice_.spacing};
    const Pose in_file{identity_matrix, shape_->centre() + up};
    const std::vector<float> insides = body.volume.inside().at(slab, in_file);
    const std::vector<float> halos = halo.at(slab, in_file);
    const std::vector<float> densities = density.at(slab, {identity_matrix, up});
    Voxel* const voxels = &voxels_[{0, 0, z}];
    for (std::size_t i = 0; i < slab.size(); ++i) voxels[i] = {insides[i], halos[i], densities[i]};
  }
  own_ = density.sum(shape_->atoms(), {}).value;
}

Footprint::Contact Footprint::with(const Footprint& other, const Pose& pose) const {
  const WeightedPoints& atoms = other.shape_->atoms();
  Voxel sum;
  atoms.for_each_nearest(voxels_, lattice_, pose, [&](std::size_t, const Voxel& voxel) {
    sum = {sum.inside + voxel.inside, sum.halo + voxel.halo, sum.density + voxel.density};
  });
  const auto count = static_cast<float>(atoms.size());
  return {sum.inside / count, sum.halo / count, sum.density / count / std::sqrt(own_ * other.own_)};
}

}  // namespace sixdock::fitting
