// Vectors of SIXDOCK_LANES numbers, through the compiler's vector types.
#pragma once

#include <cstdint>
#include <utility>

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#include "cpu/kernels/kernels.hpp"

// Without this, arrays of vectors would not stay in registers.
#define SIXDOCK_INLINE [[gnu::always_inline]] inline
#define SIXDOCK_UNROLL _Pragma("GCC unroll 16")

namespace sixdock::cpu {
namespace SIXDOCK_INSTRUCTION_SET {

inline constexpr int lanes = SIXDOCK_LANES;
inline constexpr Offset element = Offset{2} * lanes;

using Floats [[gnu::vector_size(4 * lanes), gnu::may_alias]] = float;
using Words [[gnu::vector_size(4 * lanes), gnu::may_alias]] = std::uint32_t;

struct Complex {
  Floats re, im;
};

SIXDOCK_INLINE Complex operator+(const Complex& a, const Complex& b) {
  return {a.re + b.re, a.im + b.im};
}

SIXDOCK_INLINE Complex operator-(const Complex& a, const Complex& b) {
  return {a.re - b.re, a.im - b.im};
}

SIXDOCK_INLINE Complex operator*(const Complex& a, float factor) {
  return {a.re * factor, a.im * factor};
}

SIXDOCK_INLINE Complex operator*(const Complex& a, const Complex& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

SIXDOCK_INLINE Complex turned(const Complex& a, float cos, float sin) {
  return {a.re * cos - a.im * sin, a.re * sin + a.im * cos};
}

SIXDOCK_INLINE Complex times_i(const Complex& a) {
  return {-a.im, a.re};
}

SIXDOCK_INLINE Words bits_of(Floats value) {
  return reinterpret_cast<Words>(value);
}

SIXDOCK_INLINE Floats floats_of(Words bits) {
  return reinterpret_cast<Floats>(bits);
}

/// Of the result of a comparison.
template <class Mask>
SIXDOCK_INLINE bool any_lane(Mask mask) {
#if defined(__AVX512F__) && SIXDOCK_LANES == 16
  return _mm512_movepi32_mask(reinterpret_cast<__m512i>(mask)) != 0;
#elif defined(__AVX2__) && SIXDOCK_LANES == 8
  return _mm256_movemask_ps(reinterpret_cast<__m256>(mask)) != 0;
#else
  int any = 0;
  for (int lane = 0; lane < lanes; ++lane) any |= mask[lane];
  return any != 0;
#endif
}

SIXDOCK_INLINE Floats load_part(const float* from) {
  return *reinterpret_cast<const Floats*>(from);
}

SIXDOCK_INLINE void store_part(float* to, Floats value) {
  *reinterpret_cast<Floats*>(to) = value;
}

SIXDOCK_INLINE Complex load(const float* from) {
  return {load_part(from), load_part(from + lanes)};
}

SIXDOCK_INLINE void store(float* to, const Complex& value) {
  store_part(to, value.re);
  store_part(to + lanes, value.im);
}

/// Stores without first reading the cache line, where an element fills one.
SIXDOCK_INLINE void store_past_caches(float* to, const Complex& value) {
#if defined(__AVX512F__) && SIXDOCK_LANES == 16
  _mm512_stream_ps(to, value.re);
  _mm512_stream_ps(to + lanes, value.im);
#elif defined(__AVX2__) && SIXDOCK_LANES == 8
  _mm256_stream_ps(to, value.re);
  _mm256_stream_ps(to + lanes, value.im);
#else
  store(to, value);
#endif
}

/// Lane i of the result is lane pick(i) of a followed by b.
template <class Pick, int... lane>
SIXDOCK_INLINE Floats shuffle(Floats a, Floats b, Pick /*pick*/,
                              std::integer_sequence<int, lane...> /*lanes*/) {
#if defined(__clang__)
  return __builtin_shufflevector(a, b, Pick{}(lane)...);
#else
  return __builtin_shuffle(a, b, Words{Pick{}(lane)...});
#endif
}

template <class Pick>
SIXDOCK_INLINE Floats shuffle(Floats a, Floats b, Pick pick) {
  return shuffle(a, b, pick, std::make_integer_sequence<int, lanes>{});
}

/// Transposes each 4 x 4 square by interleaving twice: one instruction a step on every processor.
SIXDOCK_INLINE void transpose_fours(Floats* rows) {
  const auto low = [](int l) { return l / 4 * 4 + l % 4 / 2 + l % 2 * lanes; };
  const auto high = [](int l) { return l / 4 * 4 + l % 4 / 2 + l % 2 * lanes + 2; };
  const Floats a = shuffle(rows[0], rows[2], low);
  const Floats b = shuffle(rows[0], rows[2], high);
  const Floats c = shuffle(rows[1], rows[3], low);
  const Floats d = shuffle(rows[1], rows[3], high);
  rows[0] = shuffle(a, c, low);
  rows[1] = shuffle(a, c, high);
  rows[2] = shuffle(b, d, low);
  rows[3] = shuffle(b, d, high);
}

}  // namespace SIXDOCK_INSTRUCTION_SET
}  // namespace sixdock::cpu
