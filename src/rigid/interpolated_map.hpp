// A map as a smooth function of position.
#pragma once

#include <cstddef>
#include <cstring>

#include "rigid/pose.hpp"
#include "sixdock/detail/laplace.hpp"
#include "sixdock/map.hpp"

namespace sixdock::rigid {

/// With `margin` voxels of zeros on every side.
inline Map padded(const Map& map, int margin) {
  const Int3 shift{margin, margin, margin};
  Map wider{Grid<float>(map.grid.shape + shift * 2),
            {map.lattice.position(-shift), map.lattice.spacing}};
  for_each_point(map.grid.shape, [&](const Int3& t) { wider.grid[t + shift] = map.grid[t]; });
  return wider;
}

using Float4 = float __attribute__((vector_size(16)));

/// With a fourth part of 0.
inline Float4 packed(const Vec3& v) {
  return Float4{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 0};
}

/// With a fourth part of 1, so that one product with a gradient gives both torque and force.
inline Float4 homogeneous(const Vec3& v) {
  return Float4{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z), 1};
}

struct MapSample {
  float value = 0;
  Triple<float> gradient;  ///< Per voxel.
};

/// Catmull-Rom interpolation, with zeros outside the map. Unlike the trilinear kind it has no kinks
/// for an optimiser to catch on, and hardly favours poses that line up with the grid.
class InterpolatedMap {
 public:
  InterpolatedMap() = default;
  /// The filter spreads the map by one voxel, and interpolation reads three more: hence the margin.
  explicit InterpolatedMap(const Map& map, bool laplace = false) : map_(padded(map, 4)) {
    if (laplace) map_.grid = laplacian(map_.grid);
  }

  const Grid<float>& grid() const { return map_.grid; }
  const Lattice& lattice() const { return map_.lattice; }

  /// `place` is in voxels of lattice(). Inlined, a caller that wants no gradient pays for none.
  [[gnu::always_inline]] MapSample at(const Triple<float>& place) const {
    const Int3& shape = map_.grid.shape;
    const auto inside = [](float x, int length) { return x >= 1 && x < length - 2; };
    if (!inside(place.x, shape.x) || !inside(place.y, shape.y) || !inside(place.z, shape.z)) {
      return {};
    }
    const Int3 t{static_cast<int>(place.x), static_cast<int>(place.y), static_cast<int>(place.z)};
    const Stencil x(place.x - t.x);
    const Stencil y(place.y - t.y);
    const Stencil z(place.z - t.z);
    const float* const corner = &map_.grid[t - Int3{1, 1, 1}];
    Float4 row{};  // Along x, once y and z are summed out.
    Float4 row_dy{};
    Float4 row_dz{};
#pragma GCC unroll 4
    for (std::ptrdiff_t k = 0; k < 4; ++k) {
      Float4 slab{};
      Float4 slab_dy{};
#pragma GCC unroll 4
      for (int j = 0; j < 4; ++j) {
        Float4 voxels;
        std::memcpy(&voxels, corner + (k * shape.y + j) * shape.x, sizeof voxels);
        slab += y.value[j] * voxels;
        slab_dy += y.slope[j] * voxels;
      }
      row += z.value[k] * slab;
      row_dy += z.value[k] * slab_dy;
      row_dz += z.slope[k] * slab;
    }
    return {sum(row * x.value), {sum(row * x.slope), sum(row_dy * x.value), sum(row_dz * x.value)}};
  }

 private:
  /// The weights of voxels -1 to 2, for a point a part `f` of the way from voxel 0 to voxel 1.
  struct Stencil {
    Float4 value;
    Float4 slope;

    explicit Stencil(float f) {
      constexpr Float4 cubic{-0.5, 1.5, -1.5, 0.5};
      constexpr Float4 square{1, -2.5, 2, -0.5};
      constexpr Float4 linear{-0.5, 0, 0.5, 0};
      value = ((cubic * f + square) * f + linear) * f + Float4{0, 1, 0, 0};
      slope = (3 * cubic * f + 2 * square) * f + linear;
    }
  };

  static float sum(const Float4& v) {
    return (v[0] + v[1]) + (v[2] + v[3]);
  }

  Map map_;
};

}  // namespace sixdock::rigid
