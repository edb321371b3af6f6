// Built once for each instruction set.
//
// Gathers are slow, so voxels are loaded four at a time. A vector then holds a *quad* of floats for
// each of a quarter of the points, and it takes four turns to go through them all.
#include "cpu/kernels/map_kernels.hpp"

#include "cpu/kernels/vectors.hpp"

namespace sixdock::cpu {
namespace SIXDOCK_INSTRUCTION_SET {
namespace {

using Ints [[gnu::vector_size(4 * lanes)]] = std::int32_t;
using Four [[gnu::vector_size(16)]] = float;

template <class Vector = Floats>
SIXDOCK_INLINE Vector load_any(const float* from) {
  Vector value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class Vector>
SIXDOCK_INLINE void store_any(void* to, Vector value) {
  __builtin_memcpy(to, &value, sizeof value);
}

SIXDOCK_INLINE Floats place_along(int axis, const PosedPoints& points, Offset i) {
  const float* const row = points.frame[axis];
  return row[3] + row[0] * load_any(points.offsets[0] + i) +
         row[1] * load_any(points.offsets[1] + i) + row[2] * load_any(points.offsets[2] + i);
}

/// quad(i) gives the i-th.
template <class Quad>
SIXDOCK_INLINE Floats joined(const Quad& quad) {
#if defined(__AVX512F__) && SIXDOCK_LANES == 16
  __m512 all = _mm512_maskz_broadcast_f32x4(0x000F, quad(0));
  all = _mm512_mask_broadcast_f32x4(all, 0x00F0, quad(1));
  all = _mm512_mask_broadcast_f32x4(all, 0x0F00, quad(2));
  return _mm512_mask_broadcast_f32x4(all, 0xF000, quad(3));
#elif defined(__AVX2__) && SIXDOCK_LANES == 8
  return _mm256_set_m128(quad(1), quad(0));
#else
  Four all[lanes / 4];
  for (int i = 0; i < lanes / 4; ++i) all[i] = quad(i);
  return load_any(reinterpret_cast<const float*>(all));
#endif
}

/// The voxel before each of `lanes` points, and how far past it the point lies.
struct Cells {
  std::uint32_t indices[lanes];
  Floats parts[3];

  /// Points are drawn in to `margin` voxels from the near faces, and one more from the far ones.
  /// Indices count floats, and are of the voxel that lies `margin` before along each axis.
  SIXDOCK_INLINE Cells(const PosedPoints& points, Offset i, int margin, unsigned floats_per_voxel) {
    Words index{};
    SIXDOCK_UNROLL
    for (int a = 2; a >= 0; --a) {
      const Floats first = Floats{} + static_cast<float>(margin);
      const Floats last = Floats{} + static_cast<float>(points.shape[a] - 2 - margin);
      Floats place = place_along(a, points, i);
      place = place > first ? place : first;
      place = place < last ? place : last;
      const Ints whole = __builtin_convertvector(place, Ints);
      parts[a] = place - __builtin_convertvector(whole, Floats);
      index =
          index * static_cast<unsigned>(points.shape[a]) + reinterpret_cast<Words>(whole - margin);
    }
    store_any(indices, index * floats_per_voxel);
    // Or the compiler would pick each index out of the vector, which takes longer than a load.
    asm("" : "+m"(indices));
  }

  /// For each point of that turn, the four floats that start so far past `row`.
  SIXDOCK_INLINE Floats quads(int turn, const float* row) const {
    const auto quad = [&](int i) { return load_any<Four>(row + indices[4 * i + turn]); };
    return joined(quad);
  }
};

/// From a number for each point, to quads of those of one turn.
template <int turn>
SIXDOCK_INLINE Floats spread(Floats values) {
  return shuffle(values, values, [](int lane) { return lane / 4 * 4 + turn; });
}

template <int... lane>
SIXDOCK_INLINE Floats in_each_quad(Four quad, std::integer_sequence<int, lane...> /*lanes*/) {
  return Floats{quad[lane % 4]...};
}

SIXDOCK_INLINE Floats in_each_quad(Four quad) {
  return in_each_quad(quad, std::make_integer_sequence<int, lanes>{});
}

/// Each is still to be summed over the floats of a quad.
struct Samples {
  Floats value;
  Floats slopes[3];
};

/// A quad holds the near and the far x of two maps.
struct TwoLinear {
  static constexpr int margin = 0;
  static constexpr unsigned floats_per_voxel = 2;
  static constexpr int maps = 2;

  template <int turn>
  SIXDOCK_INLINE static Samples at(const Cells& cells, const PosedPoints& points, Offset /*first*/,
                                   const float* voxels) {
    const int* const shape = points.shape;
    const Offset y = Offset{2} * shape[0];
    const Offset z = y * shape[1];
    const Floats near = cells.quads(turn, voxels);
    const Floats near_dy = cells.quads(turn, voxels + y) - near;
    const Floats far = cells.quads(turn, voxels + z);
    const Floats far_dy = cells.quads(turn, voxels + z + y) - far;
    const Floats part_y = spread<turn>(cells.parts[1]);
    const Floats part_z = spread<turn>(cells.parts[2]);
    const Floats below = near + part_y * near_dy;
    const Floats dz = far + part_y * far_dy - below;
    const Floats row = below + part_z * dz;
    const Floats dx = in_each_quad(Four{-1, -1, 1, 1});
    const Floats x = in_each_quad(Four{1, 1, 0, 0}) + dx * spread<turn>(cells.parts[0]);
    return {row * x, {row * dx, (near_dy + part_z * (far_dy - near_dy)) * x, dz * x}};
  }
};

/// A quad holds the four channels of one voxel.
struct FourChannels {
  static constexpr int margin = 0;
  static constexpr unsigned floats_per_voxel = 4;
  static constexpr int maps = 1;

  template <int turn>
  SIXDOCK_INLINE static Samples at(const Cells& cells, const PosedPoints& points, Offset first,
                                   const float* voxels) {
    Floats edges[4];
    Floats dx[4];
    SIXDOCK_UNROLL
    for (Offset j = 0; j < 4; ++j) {
      const float* const row = voxels + 4 * (j / 2 * points.shape[1] + j % 2) * points.shape[0];
      const Floats near = cells.quads(turn, row);
      dx[j] = cells.quads(turn, row + 4) - near;
      edges[j] = near + spread<turn>(cells.parts[0]) * dx[j];
    }
    const auto between = [&](int axis, Floats a, Floats b) {
      return a + spread<turn>(cells.parts[axis]) * (b - a);
    };
    const Floats below = between(1, edges[0], edges[1]);
    const Floats above = between(1, edges[2], edges[3]);
    const Floats mix = joined(
        [&](Offset i) { return load_any<Four>(points.channels + 4 * (first + 4 * i + turn)); });
    return {mix * between(2, below, above),
            {mix * between(2, between(1, dx[0], dx[1]), between(1, dx[2], dx[3])),
             mix * between(2, edges[1] - edges[0], edges[3] - edges[2]), mix * (above - below)}};
  }
};

/// A quad holds voxels -1 to 2 along x. Inlined, a caller that wants no slopes pays for none.
struct CatmullRom {
  static constexpr int margin = 1;
  static constexpr unsigned floats_per_voxel = 1;
  static constexpr int maps = 1;

  /// The weights of those voxels, for a point a part `f` of the way from voxel 0 to voxel 1.
  struct Stencil {
    Floats value;
    Floats slope;

    SIXDOCK_INLINE explicit Stencil(Floats f) {
      const Floats cubic = in_each_quad(Four{-0.5, 1.5, -1.5, 0.5});
      const Floats square = in_each_quad(Four{1, -2.5, 2, -0.5});
      const Floats linear = in_each_quad(Four{-0.5, 0, 0.5, 0});
      value = ((cubic * f + square) * f + linear) * f + in_each_quad(Four{0, 1, 0, 0});
      slope = (3 * cubic * f + 2 * square) * f + linear;
    }
  };

  SIXDOCK_INLINE static Floats mixed(Floats weights, const Floats (&rows)[4]) {
    return (spread<0>(weights) * rows[0] + spread<1>(weights) * rows[1]) +
           (spread<2>(weights) * rows[2] + spread<3>(weights) * rows[3]);
  }

  template <int turn>
  SIXDOCK_INLINE static Samples at(const Cells& cells, const PosedPoints& points, Offset /*first*/,
                                   const float* voxels) {
    const int* const shape = points.shape;
    const Stencil x(spread<turn>(cells.parts[0]));
    const Stencil y(spread<turn>(cells.parts[1]));
    const Stencil z(spread<turn>(cells.parts[2]));
    Floats slabs[4];
    Floats slabs_dy[4];
    SIXDOCK_UNROLL
    for (Offset k = 0; k < 4; ++k) {
      Floats rows[4];
      SIXDOCK_UNROLL
      for (int j = 0; j < 4; ++j)
        rows[j] = cells.quads(turn, voxels + (k * shape[1] + j) * shape[0]);
      slabs[k] = mixed(y.value, rows);
      slabs_dy[k] = mixed(y.slope, rows);
    }
    const Floats row = mixed(z.value, slabs);
    return {row * x.value,
            {row * x.slope, mixed(z.value, slabs_dy) * x.value, mixed(z.slope, slabs) * x.value}};
  }
};

/// Calls take(turn, samples) for each turn through the points from i on.
template <class Kind, class Take>
SIXDOCK_INLINE void sample(const PosedPoints& points, Offset i, const float* voxels,
                           const Take& take) {
  const Cells cells(points, i, Kind::margin, Kind::floats_per_voxel);
  take(std::integral_constant<int, 0>{}, Kind::template at<0>(cells, points, i, voxels));
  take(std::integral_constant<int, 1>{}, Kind::template at<1>(cells, points, i, voxels));
  take(std::integral_constant<int, 2>{}, Kind::template at<2>(cells, points, i, voxels));
  take(std::integral_constant<int, 3>{}, Kind::template at<3>(cells, points, i, voxels));
}

template <class Kind>
void sum_up(const PosedPoints& points, const float* voxels, Moments* moments) {
  constexpr int terms = 13;
  float parts[terms][most_lanes];
  for (int part = 0; part < most_lanes; part += lanes) {
    Floats sums[terms] = {};
    for (Offset i = part; i < points.count; i += most_lanes) {
      const Floats weight = load_any(points.weights + i);
      const Floats levers[4] = {weight * load_any(points.offsets[0] + i),
                                weight * load_any(points.offsets[1] + i),
                                weight * load_any(points.offsets[2] + i), weight};
      sample<Kind>(
          points, i, voxels, [&](auto turn, const Samples& samples) __attribute__((always_inline)) {
            sums[0] += samples.value * spread<turn()>(weight);
            SIXDOCK_UNROLL
            for (int t = 0; t < terms - 1; ++t)
              sums[1 + t] += samples.slopes[t / 4] * spread<turn()>(levers[t % 4]);
          });
    }
    SIXDOCK_UNROLL
    for (int t = 0; t < terms; ++t) store_any(parts[t] + part, sums[t]);
  }
  for (int t = 0; t < terms; ++t) {
    const Four sum = (load_any<Four>(parts[t]) + load_any<Four>(parts[t] + 4)) +
                     (load_any<Four>(parts[t] + 8) + load_any<Four>(parts[t] + 12));
    const float both[2] = {sum[0] + sum[2], sum[1] + sum[3]};
    for (int m = 0; m < Kind::maps; ++m) {
      float& to = t == 0 ? moments[m].value : moments[m].slopes[(t - 1) / 4][(t - 1) % 4];
      to = Kind::maps == 2 ? both[m] : both[0] + both[1];
    }
  }
}

/// From the quads of the four turns, to a sum for each point.
SIXDOCK_INLINE Floats summed(Floats (&turns)[4]) {
  transpose_fours(turns);
  return (turns[0] + turns[1]) + (turns[2] + turns[3]);
}

template <int slopes>
void read_all(const PosedPoints points, const float* voxels, float* values) {
  for (Offset i = 0; i < points.count; i += lanes) {
    Floats read[1 + slopes][4];
    sample<CatmullRom>(
        points, i, voxels, [&](int turn, const Samples& samples) __attribute__((always_inline)) {
          read[0][turn] = samples.value;
          for (int a = 0; a < slopes; ++a) read[1 + a][turn] = samples.slopes[a];
        });
    for (int a = 0; a <= slopes; ++a) store_any(values + a * points.count + i, summed(read[a]));
  }
}

void read_cubic(const PosedPoints& points, const float* voxels, float* values, bool with_slopes) {
  (with_slopes ? read_all<3> : read_all<0>)(points, voxels, values);
}

void find_nearest(const PosedPoints& arguments, std::uint32_t* indices) {
  const PosedPoints points = arguments;
  for (Offset i = 0; i < points.count; i += lanes) {
    Words index{};
    Ints is_inside = Ints{} - 1;
    SIXDOCK_UNROLL
    for (int a = 2; a >= 0; --a) {
      const Floats place = place_along(a, points, i) + 0.5F;
      is_inside &= (place >= 0) & (place < static_cast<float>(points.shape[a]));
      const Ints whole = __builtin_convertvector(is_inside ? place : Floats{}, Ints);
      index = index * static_cast<unsigned>(points.shape[a]) + reinterpret_cast<Words>(whole);
    }
    store_any(indices + i, is_inside ? index : Words{} + no_voxel);
  }
}

void find_distances(const PosedPoints& arguments, std::uint32_t* distances) {
  const PosedPoints points = arguments;
  for (Offset i = 0; i < points.count; i += lanes) {
    Floats squares{};
    SIXDOCK_UNROLL
    for (int a = 0; a < 3; ++a) squares += place_along(a, points, i) * place_along(a, points, i);
    Floats roots;
    for (int lane = 0; lane < lanes; ++lane) roots[lane] = __builtin_sqrtf(squares[lane]);
    store_any(distances + i, __builtin_convertvector(roots + 0.5F, Ints));
  }
}

/// So many vectors at once, since each sum waits for its last addition.
template <class Vector, int vectors>
SIXDOCK_INLINE bool mix_all(const RowMix& job) {
  constexpr Offset width = sizeof(Vector) / 4;
  if (job.length < vectors * width) return false;
  for (Offset next = 0; next < job.length; next += vectors * width) {
    // The last step goes over some of the one before again.
    const Offset i = next + vectors * width <= job.length ? next : job.length - vectors * width;
    Vector sums[vectors] = {};
    for (Offset j = 0; j < job.count; ++j) {
      const float* const row = job.from + j * job.stride + i;
      SIXDOCK_UNROLL
      for (int v = 0; v < vectors; ++v) {
        sums[v] += job.weights[j] * (load_any<Vector>(row + v * width) - job.less);
      }
    }
    SIXDOCK_UNROLL
    for (int v = 0; v < vectors; ++v) store_any(job.to + i + v * width, sums[v]);
  }
  return true;
}

void mix_rows(const RowMix& arguments) {
  const RowMix job = arguments;
  if (mix_all<Floats, 4>(job) || mix_all<Floats, 1>(job) || mix_all<Four, 1>(job)) return;
  mix_all<float, 1>(job);
}

}  // namespace
}  // namespace SIXDOCK_INSTRUCTION_SET

using namespace SIXDOCK_INSTRUCTION_SET;
constinit const MapKernels SIXDOCK_MAP_KERNELS{
    sum_up<TwoLinear>, sum_up<FourChannels>, sum_up<CatmullRom>,
    read_cubic,        find_nearest,         find_distances,
    mix_rows};

}  // namespace sixdock::cpu
