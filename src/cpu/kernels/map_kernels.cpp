// Built once for each instruction set. Each lane of a vector belongs to another point.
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

  /// For each point, the four floats that start so far past `row`. That is quicker than a gather.
  SIXDOCK_INLINE void load_fours(const float* row, Floats (&fours)[4]) const {
    SIXDOCK_UNROLL
    for (int i = 0; i < 4; ++i) {
      const auto four = [&](int part) { return load_any<Four>(row + indices[4 * part + i]); };
#if defined(__AVX512F__) && SIXDOCK_LANES == 16
      __m512 all = _mm512_maskz_broadcast_f32x4(0x000F, four(0));
      all = _mm512_mask_broadcast_f32x4(all, 0x00F0, four(1));
      all = _mm512_mask_broadcast_f32x4(all, 0x0F00, four(2));
      fours[i] = _mm512_mask_broadcast_f32x4(all, 0xF000, four(3));
#elif defined(__AVX2__) && SIXDOCK_LANES == 8
      fours[i] = _mm256_set_m128(four(1), four(0));
#else
      Four parts_of_it[lanes / 4];
      for (int part = 0; part < lanes / 4; ++part) parts_of_it[part] = four(part);
      __builtin_memcpy(&fours[i], parts_of_it, sizeof(Floats));
#endif
    }
    transpose_fours(fours);
  }
};

struct Samples {
  Floats value;
  Floats slopes[3];
};

/// The weights of voxels -1 to 2, for a point a part `f` of the way from voxel 0 to voxel 1.
struct Stencil {
  Floats value[4];
  Floats slope[4];

  SIXDOCK_INLINE explicit Stencil(Floats f)
      : value{((1 - 0.5F * f) * f - 0.5F) * f, (1.5F * f - 2.5F) * f * f + 1,
              ((2 - 1.5F * f) * f + 0.5F) * f, (0.5F * f - 0.5F) * f * f},
        slope{(2 - 1.5F * f) * f - 0.5F, (4.5F * f - 5) * f, (4 - 4.5F * f) * f + 0.5F,
              (1.5F * f - 1) * f} {}
};

SIXDOCK_INLINE Floats mixed(const Floats (&weights)[4], const Floats (&values)[4]) {
  return (weights[0] * values[0] + weights[1] * values[1]) +
         (weights[2] * values[2] + weights[3] * values[3]);
}

/// Inlined, a caller that wants no slopes pays for none.
SIXDOCK_INLINE Samples cubic_samples(const PosedPoints& points, Offset i, const float* voxels) {
  const Cells cells(points, i, 1, 1);
  const Stencil x(cells.parts[0]);
  const Stencil y(cells.parts[1]);
  const Stencil z(cells.parts[2]);
  Samples made{};
  for (Offset k = 0; k < 4; ++k) {
    Floats rows[4];
    Floats rows_dx[4];
    SIXDOCK_UNROLL
    for (int j = 0; j < 4; ++j) {
      Floats along_x[4];
      cells.load_fours(voxels + (k * points.shape[1] + j) * points.shape[0], along_x);
      rows[j] = mixed(x.value, along_x);
      rows_dx[j] = mixed(x.slope, along_x);
    }
    const Floats slab = mixed(y.value, rows);
    made.value += z.value[k] * slab;
    made.slopes[0] += z.value[k] * mixed(y.value, rows_dx);
    made.slopes[1] += z.value[k] * mixed(y.slope, rows);
    made.slopes[2] += z.slope[k] * slab;
  }
  return made;
}

/// From the eight corners of a cell: for each z and y, those at the near and the far x.
SIXDOCK_INLINE Samples linear_samples(const Floats (&rows)[4][4], int near, int far,
                                      const Floats (&parts)[3]) {
  Floats dx[4];
  Floats edges[4];
  SIXDOCK_UNROLL
  for (int j = 0; j < 4; ++j) {
    dx[j] = rows[j][far] - rows[j][near];
    edges[j] = rows[j][near] + parts[0] * dx[j];
  }
  const auto between = [&](int axis, Floats a, Floats b) { return a + parts[axis] * (b - a); };
  const Floats below = between(1, edges[0], edges[1]);
  const Floats above = between(1, edges[2], edges[3]);
  return {between(2, below, above),
          {between(2, between(1, dx[0], dx[1]), between(1, dx[2], dx[3])),
           between(2, edges[1] - edges[0], edges[3] - edges[2]), above - below}};
}

/// sample(i, samples) gives a sample of each map at the points from i on.
template <int maps, class Sample>
SIXDOCK_INLINE void sum_up(const PosedPoints& points, const Sample& sample, Moments* moments) {
  constexpr int terms = 13;
  float parts[maps][terms][most_lanes];
  for (int part = 0; part < most_lanes; part += lanes) {
    Floats sums[maps][terms] = {};
    for (Offset i = part; i < points.count; i += most_lanes) {
      Samples samples[maps];
      sample(i, samples);
      const Floats weight = load_any(points.weights + i);
      const Floats levers[4] = {weight * load_any(points.offsets[0] + i),
                                weight * load_any(points.offsets[1] + i),
                                weight * load_any(points.offsets[2] + i), weight};
      SIXDOCK_UNROLL
      for (int m = 0; m < maps; ++m) {
        sums[m][0] += weight * samples[m].value;
        SIXDOCK_UNROLL
        for (int t = 0; t < terms - 1; ++t)
          sums[m][1 + t] += samples[m].slopes[t / 4] * levers[t % 4];
      }
    }
    SIXDOCK_UNROLL
    for (int m = 0; m < maps; ++m) {
      SIXDOCK_UNROLL
      for (int t = 0; t < terms; ++t) store_any(parts[m][t] + part, sums[m][t]);
    }
  }
  const auto total = [](const float* of) {
    const Four sum = (load_any<Four>(of) + load_any<Four>(of + 4)) +
                     (load_any<Four>(of + 8) + load_any<Four>(of + 12));
    return (sum[0] + sum[1]) + (sum[2] + sum[3]);
  };
  for (int m = 0; m < maps; ++m) {
    moments[m].value = total(parts[m][0]);
    for (int t = 0; t < terms - 1; ++t) moments[m].slopes[t / 4][t % 4] = total(parts[m][1 + t]);
  }
}

void sum_two(const PosedPoints& points, const float* voxels, Moments* two) {
  const auto sample = [&](Offset i, Samples(&samples)[2]) __attribute__((always_inline)) {
    const Cells cells(points, i, 0, 2);
    Floats rows[4][4];
    SIXDOCK_UNROLL
    for (Offset j = 0; j < 4; ++j) {
      cells.load_fours(voxels + 2 * (j / 2 * points.shape[1] + j % 2) * points.shape[0], rows[j]);
    }
    samples[0] = linear_samples(rows, 0, 2, cells.parts);
    samples[1] = linear_samples(rows, 1, 3, cells.parts);
  };
  sum_up<2>(points, sample, two);
}

void sum_cubic(const PosedPoints& points, const float* voxels, Moments* one) {
  const auto sample = [&](Offset i, Samples(&samples)[1]) __attribute__((always_inline)) {
    samples[0] = cubic_samples(points, i, voxels);
  };
  sum_up<1>(points, sample, one);
}

void read_cubic(const PosedPoints& arguments, const float* voxels, float* values, float* slopes) {
  const PosedPoints points = arguments;  // A copy, which stores cannot alias.
  for (Offset i = 0; i < points.count; i += lanes) {
    if (slopes == nullptr) {
      store_any(values + i, cubic_samples(points, i, voxels).value);
      continue;
    }
    const Samples samples = cubic_samples(points, i, voxels);
    store_any(values + i, samples.value);
    for (int a = 0; a < 3; ++a) store_any(slopes + a * points.count + i, samples.slopes[a]);
  }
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
  constexpr Offset width = sizeof(Vector) / sizeof(float);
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
constinit const MapKernels SIXDOCK_MAP_KERNELS{sum_two,      sum_cubic,      read_cubic,
                                               find_nearest, find_distances, mix_rows};

}  // namespace sixdock::cpu
