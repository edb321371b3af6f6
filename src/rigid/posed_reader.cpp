#include "rigid/posed_reader.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace sixdock::rigid {
namespace {

#if defined(__x86_64__)
// Each half of a vector does just what InterpolatedMap::at() does, and in the same order.
// NOLINTBEGIN(portability-simd-intrinsics)

[[gnu::target("avx2"), gnu::always_inline]] inline __m256 twice(Float4 v) {
  return _mm256_set_m128(v, v);
}

template <int part>
[[gnu::target("avx2"), gnu::always_inline]] inline __m256 spread(__m256 v) {
  return _mm256_permute_ps(v, part * 0x55);
}

struct Stencils {
  __m256 value;
  __m256 slope;
};

[[gnu::target("avx2"), gnu::always_inline]] inline Stencils stencils(__m256 f) {
  const __m256 cubic = twice(Float4{-0.5, 1.5, -1.5, 0.5});
  const __m256 square = twice(Float4{1, -2.5, 2, -0.5});
  const __m256 linear = twice(Float4{-0.5, 0, 0.5, 0});
  return {((cubic * f + square) * f + linear) * f + twice(Float4{0, 1, 0, 0}),
          (3 * cubic * f + 2 * square) * f + linear};
}

/// The four parts of `weights` times the four vectors, added up.
[[gnu::target("avx2"), gnu::always_inline]] inline __m256 mixed(__m256 weights, const __m256* v) {
  return spread<0>(weights) * v[0] + spread<1>(weights) * v[1] + spread<2>(weights) * v[2] +
         spread<3>(weights) * v[3];
}

/// For each of two places: the value, and then the gradient.
[[gnu::target("avx2"), gnu::always_inline]] inline __m256 samples_at(const Grid<float>& grid,
                                                                     __m256 places) {
  const __m256i cells = _mm256_cvttps_epi32(places);
  const __m256 parts = places - _mm256_cvtepi32_ps(cells);
  const Stencils x = stencils(spread<0>(parts));
  const Stencils y = stencils(spread<1>(parts));
  const Stencils z = stencils(spread<2>(parts));
  std::array<int, 8> t{};
  std::memcpy(t.data(), &cells, sizeof cells);
  const float* const low = &grid[{t[0] - 1, t[1] - 1, t[2] - 1}];
  const float* const high = &grid[{t[4] - 1, t[5] - 1, t[6] - 1}];
  __m256 slabs[4];     // NOLINT(*-avoid-c-arrays): a template would drop the type's attributes.
  __m256 slabs_dy[4];  // NOLINT(*-avoid-c-arrays)
#pragma GCC unroll 4
  for (std::ptrdiff_t k = 0; k < 4; ++k) {
    __m256 rows[4];  // NOLINT(*-avoid-c-arrays)
#pragma GCC unroll 4
    for (int j = 0; j < 4; ++j) {
      const std::ptrdiff_t at = (k * grid.shape.y + j) * grid.shape.x;
      rows[j] = _mm256_set_m128(_mm_loadu_ps(high + at), _mm_loadu_ps(low + at));
    }
    slabs[k] = mixed(y.value, rows);
    slabs_dy[k] = mixed(y.slope, rows);
  }
  const __m256 row = mixed(z.value, slabs);
  return _mm256_hadd_ps(
      _mm256_hadd_ps(row * x.value, row * x.slope),
      _mm256_hadd_ps(mixed(z.value, slabs_dy) * x.value, mixed(z.slope, slabs) * x.value));
}

[[gnu::target("avx2")]] ValueAndGradient mean_with_avx2(const InterpolatedMap& map,
                                                        std::span<const Float4> offsets,
                                                        const Pose& pose) {
  const auto& [origin, spacing] = map.lattice();
  const Mat3 columns = transpose(pose.rotation);
  const __m256 along_x = twice(packed(columns.x / spacing));
  const __m256 along_y = twice(packed(columns.y / spacing));
  const __m256 along_z = twice(packed(columns.z / spacing));
  const __m256 centre = twice(homogeneous((pose.shift - origin) / spacing));
  const __m256 ones = twice(Float4{1, 1, 1, 1});  // A place in the margin, which reads as 0.
  const __m256 ends = twice(packed(to_vec3(map.grid().shape) - Vec3{2, 2, 2}) + Float4{0, 0, 0, 2});
  double sum = 0;
  GradientSums sums{};
  for (std::size_t i = 0; i < offsets.size(); i += 2) {
    const std::size_t count = std::min<std::size_t>(offsets.size() - i, 2);
    const __m256 two = _mm256_set_m128(offsets[i + count - 1], offsets[i]);
    __m256 places =
        centre + along_x * spread<0>(two) + along_y * spread<1>(two) + along_z * spread<2>(two);
    __m256 inside = _mm256_and_ps(_mm256_cmp_ps(places, ones, _CMP_GE_OQ),
                                  _mm256_cmp_ps(places, ends, _CMP_LT_OQ));
    inside = _mm256_and_ps(_mm256_and_ps(spread<0>(inside), spread<1>(inside)), spread<2>(inside));
    places = _mm256_blendv_ps(ones, places, inside);
    __m256 samples = samples_at(map.grid(), places);
    if (count == 1) samples = _mm256_insertf128_ps(samples, _mm_setzero_ps(), 1);
    sum += samples[0];
    sum += samples[4];
    const auto add = [&](Float4 & total, __m256 both) __attribute__((target("avx2"))) {
      total = total + _mm256_castps256_ps128(both) + _mm256_extractf128_ps(both, 1);
    };
    add(sums[0], spread<1>(samples) * two);
    add(sums[1], spread<2>(samples) * two);
    add(sums[2], spread<3>(samples) * two);
  }
  const auto count = static_cast<double>(offsets.size());
  return with_gradient(sum / count, sums, pose.rotation, 1 / count / spacing);
}

// NOLINTEND(portability-simd-intrinsics)
#endif

}  // namespace

ValueAndGradient mean_over(std::span<const Float4> offsets, const InterpolatedMap& map,
                           const Pose& pose, [[maybe_unused]] bool may_use_avx2) {
#if defined(__x86_64__)
  if (may_use_avx2 && __builtin_cpu_supports("avx2")) return mean_with_avx2(map, offsets, pose);
#endif
  PosedReader reader(map, pose);
  double sum = 0;
  for (const Float4& offset : offsets) {
    const MapSample sample = reader.at(offset);
    sum += sample.value;
    reader.add_gradient(offset, sample, 1);
  }
  const auto count = static_cast<double>(offsets.size());
  return reader.total(sum / count, 1 / count);
}

}  // namespace sixdock::rigid
