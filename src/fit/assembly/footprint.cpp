#include "fit/assembly/footprint.hpp"

#include <cmath>

#include "fit/low_pass.hpp"
#include "rigid/posed_reader.hpp"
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
  const PosedReader reader(density, {});
  const PosedReader inside(body.volume.inside(), {identity_matrix, shape_->centre()});
  const InterpolatedMap halo_map = halo_of(body.volume);
  const PosedReader halo(halo_map, {identity_matrix, shape_->centre()});
  // The outermost voxels stay empty, and stand for all that lies beyond.
  for_each_point({1, 1, 1}, voxels_.shape - Int3{2, 2, 2}, [&](const Int3& t) {
    const Float4 place = homogeneous(lattice_.position(t));
    voxels_[t] = {inside.at(place).value, halo.at(place).value, reader.at(place).value};
  });
  own_ = mean_over(shape_->homogeneous_offsets(), density, {}).value;
}

Footprint::Contact Footprint::with(const Footprint& other, const Pose& pose) const {
  using Int4 = int __attribute__((vector_size(16)));
  const Mat3 columns = transpose(pose.rotation);
  const Float4 x = packed(columns.x / lattice_.spacing);
  const Float4 y = packed(columns.y / lattice_.spacing);
  const Float4 z = packed(columns.z / lattice_.spacing);
  const Float4 centre = packed((pose.shift - lattice_.origin) / lattice_.spacing) + 0.5F;
  const Float4 last = packed(to_vec3(voxels_.shape - Int3{1, 1, 1}));
  const std::vector<Float4>& offsets = other.shape_->homogeneous_offsets();
  const auto count = static_cast<float>(offsets.size());
  Voxel sum;
  for (const Float4& offset : offsets) {
    Float4 place = centre + x * offset[0] + y * offset[1] + z * offset[2];
    place = place > 0 ? place : 0;
    const Int4 t = __builtin_convertvector(place < last ? place : last, Int4);
    const Voxel& voxel = voxels_[{t[0], t[1], t[2]}];
    sum = {sum.inside + voxel.inside, sum.halo + voxel.halo, sum.density + voxel.density};
    if (sum.inside > 2 * most_clash * count) break;
  }
  return {sum.inside / count, sum.halo / count, sum.density / count / std::sqrt(own_ * other.own_)};
}

}  // namespace sixdock::fitting
