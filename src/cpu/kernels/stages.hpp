// The stages of a line's transform, and the transposition between axes.
#pragma once

#include "cpu/kernels/butterflies.hpp"

namespace sixdock::cpu {
namespace SIXDOCK_INSTRUCTION_SET {

/// About a quarter of what a butterfly reads, as a slab's elements pass through about four stages.
template <int radix>
SIXDOCK_INLINE void fetch_some(const float*& next, const float* end) {
  constexpr int lines = (radix * element / cache_line + 2) / 4;
  if (next >= end) return;
  SIXDOCK_UNROLL
  for (int i = 0; i < lines; ++i) __builtin_prefetch(next + i * cache_line, 0, 2);
  next += lines * cache_line;
}

template <int radix, bool multiplies, bool twiddled>
void early_stage(const EarlyStage& stage, Prefetch& prefetch) {
  const float* const re = stage.re;
  const float* const im = stage.im;
  const Offset* offsets = stage.offsets;
  const float* factors = stage.factors;
  const float* twiddles = stage.twiddles;
  const Offset stride = stage.butterflies * element;
  auto [next, end] = prefetch;
  for (float *to = stage.to, *const last = to + stride; to != last; to += element) {
    fetch_some<radix>(next, end);
    butterfly<radix>(
        [&](int j) __attribute__((always_inline)) {
          const Complex value{load_part(re + offsets[j]), load_part(im + offsets[j])};
          return multiplies ? value * load(factors + j * element) : value;
        },
        [&](Offset k, const Complex& value) __attribute__((always_inline)) {
          const bool plain = !twiddled || k == 0;
          store(to + k * stride,
                plain ? value : turned(value, twiddles[2 * k], twiddles[2 * k + 1]));
        });
    offsets += radix;
    if (multiplies) factors += radix * element;
    if (twiddled) twiddles += Offset{2} * radix;
  }
  prefetch.next = next;
}

template <int radix, bool past_caches>
void last_stage(const LastStage& stage, Prefetch& prefetch) {
  const float* from = stage.from;
  float* const to = stage.to;
  const Offset* offsets = stage.offsets;
  auto [next, end] = prefetch;
  for (int left = stage.butterflies; left > 0; --left) {
    fetch_some<radix>(next, end);
    butterfly<radix>(
        [&](int j) __attribute__((always_inline)) { return load(from + j * element); },
        [&](int k, const Complex& value) __attribute__((always_inline)) {
          if (past_caches) return store_past_caches(to + offsets[k], value);
          store(to + offsets[k], value);
        });
    from += radix * element;
    offsets += radix;
  }
  prefetch.next = next;
}

inline void sum_products(const Products& arguments) {
  const Products job = arguments;  // A copy, which stores cannot alias.
  for (int term = 0; term < job.terms; ++term) {
    const float* const re = job.lines[term] + (job.swapped ? lanes : 0);
    const float* const im = job.lines[term] + (job.swapped ? 0 : lanes);
    const float* const factors = job.factors[term];
    for (int i = 0; i < job.length; ++i) {
      const Complex value{load_part(re + job.offsets[i]), load_part(im + job.offsets[i])};
      const Complex product = value * load(factors + i * element);
      store(job.to + i * element, term == 0 ? product : load(job.to + i * element) + product);
    }
  }
}

/// Swaps the off-diagonal squares of `size` lanes, then does the same for twice that size.
template <int size>
SIXDOCK_INLINE void swap_squares(Floats (&rows)[lanes]) {
  if constexpr (size < lanes) {
    SIXDOCK_UNROLL
    for (int i = 0; i < lanes; ++i) {
      if ((i & size) != 0) continue;
      const Floats a = rows[i];
      const Floats b = rows[i + size];
      rows[i] = shuffle(a, b, [](int l) { return (l & size) != 0 ? lanes + l - size : l; });
      rows[i + size] = shuffle(a, b, [](int l) { return (l & size) != 0 ? lanes + l : l + size; });
    }
    swap_squares<2 * size>(rows);
  }
}

inline void transpose(const Transposition& arguments) {
  const Transposition job = arguments;  // A copy, which stores cannot alias.
  for (int block = 0; block < job.blocks; ++block) {
    for (int part = 0; part < element; part += lanes) {
      const float* from = job.from + block * job.from_stride + part;
      float* to = job.to + block * job.to_stride + part;
      Floats rows[lanes];
      SIXDOCK_UNROLL
      for (int i = 0; i < lanes; ++i) rows[i] = load_part(from + job.offsets[i]);
      SIXDOCK_UNROLL
      for (int i = 0; i < lanes; i += 4) transpose_fours(rows + i);
      swap_squares<4>(rows);
      SIXDOCK_UNROLL
      for (int i = 0; i < lanes; ++i) store_part(to + i * element, rows[i]);
    }
  }
}

}  // namespace SIXDOCK_INSTRUCTION_SET
}  // namespace sixdock::cpu
