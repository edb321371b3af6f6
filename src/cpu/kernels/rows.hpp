// What is done with rows of a correlation while they are still in the first-level cache.
#pragma once

#include "cpu/kernels/vectors.hpp"

namespace sixdock::cpu {
namespace SIXDOCK_INSTRUCTION_SET {

/// Replaces bits `first` to `last` of each lane's row with the top bits of `found`. They lie in
/// one half of a word.
SIXDOCK_INLINE void write_bits(const CountRows& job, Words found, int first, int last) {
  if (first < 0 || first >= job.row_length) return;
  const int kept = (last < job.row_length ? last + 1 : job.row_length) - first;
  const std::uint64_t mask = ((std::uint64_t{1} << kept) - 1) << (first % 64);
  found >>= 31 - (last - first);
  SIXDOCK_UNROLL
  for (int lane = 0; lane < lanes; ++lane) {
    std::uint64_t& word = job.rows[lane][first / 64];
    word = (word & ~mask) | (std::uint64_t{found[lane]} << (first % 64) & mask);
  }
}

/// Rounds, splits clash from contact, and undoes the differences along x and z by running sums.
inline void count(const CountRows& arguments) {
  const CountRows job = arguments;  // A copy, which stores cannot alias.
  // Adding 1.5 * 2^23 leaves the nearest integer in a float's low bits. With `quarter` added too,
  // a contact in its safe range leaves the top bit of its field clear.
  constexpr std::uint32_t rounder_bits = 0x4B400000;
  const std::uint32_t field = 1U << job.clash_shift;
  const std::uint32_t quarter = field / 4;
  const float rounder = 0x1.8p23F + static_cast<float>(quarter);
  const Words shift = Words{} + job.clash_shift;

  const Unfolding* unfolding = job.unfoldings;
  auto* counts = reinterpret_cast<Words*>(job.counts);
  Words clash_step{};
  Words contact_step{};
  Words clash_sum{};
  Words seen{};
  const float* next = job.prefetch->next;
  const Offset pace = next < job.prefetch->end ? lanes : 0;
  for (int first = job.first; first <= job.last; first = (first | 31) + 1) {
    const int last = (first | 31) < job.last ? first | 31 : job.last;
    Words found{};
    for (int x = first; x <= last; ++x, ++unfolding, counts += 2) {
      __builtin_prefetch(next += pace, 0, 2);
      const Complex folded = load(job.line + unfolding->offset);
      const Words bits = bits_of(folded.re * unfolding->cos - folded.im * unfolding->sin + rounder);
      seen |= bits;
      clash_step += (bits >> shift) - (rounder_bits >> job.clash_shift);
      contact_step += (bits & (field - 1)) - quarter;
      const Words clash = counts[0] + clash_step;
      const Words contact = counts[1] + contact_step;
      counts[0] = clash;
      counts[1] = contact;
      clash_sum += clash;
      found = found >> 1 | (clash & ~contact & 0x80000000U);
    }
    write_bits(job, found, first, last);
  }
  job.prefetch->next = next;
  // A row ends outside the bodies' reach, so one wrong integer leaves a step that is not zero.
  const Words faults = clash_step | contact_step | (seen & (field / 2));
  for (int lane = 0; lane < lanes; ++lane) {
    job.checks->faults[lane] |= faults[lane];
    job.checks->clash_sum[lane] += clash_sum[lane];
  }
}

/// A tie goes to the lower rotation, so the order in which they come does not show.
inline void score(const ScoreRows& arguments) {
  const ScoreRows job = arguments;
  const Floats rotation = floats_of(Words{} + job.rotation);
  for (int i = 0; i < job.count; ++i) {
    const Floats product = load_part(job.products + job.offsets[i]);
    const Floats sum = load_part(job.sums + job.offsets[i]);
    const Floats variance = load_part(job.squares + job.offsets[i]) * job.mask_size - sum * sum;
    const Floats numerator = product * floats_of(bits_of(product) & 0x7FFFFFFFU);
    const auto is_scored = variance >= job.least_variance;
    float* slot = job.best + i * element;
    // Few scores come near the best so far. The factor leaves ample room for rounding.
    if (!any_lane(is_scored & (numerator > load_part(slot) * variance * 0.999F))) continue;
    const Floats signed_square = numerator / variance;
    const Complex best = load(slot);
    const auto wins_tie = (signed_square == best.re) & (bits_of(best.im) > job.rotation);
    const auto better = is_scored & ((signed_square > best.re) | wins_tie);
    store(slot, {better ? signed_square : best.re, better ? rotation : best.im});
  }
}

SIXDOCK_INLINE Floats least_of(Floats a, Floats b) {
  return a < b ? a : b;
}

SIXDOCK_INLINE Floats most_of(Floats a, Floats b) {
  return a > b ? a : b;
}

inline bool gain_links(const LinkRows& arguments) {
  const LinkRows job = arguments;
  const LinkPair* const end = job.pairs + job.pair_count;
  Floats ys{};
  for (int lane = 0; lane < lanes; ++lane) ys[lane] = static_cast<float>(job.ys[lane]);
  const auto squared_to_row = [&](const LinkPair& pair) {
    return (ys - pair.y) * (ys - pair.y) + (job.z - pair.z) * (job.z - pair.z);
  };

  // No place gains more than the links that reach its row.
  Floats bound{};
  Floats of_link{};
  for (const LinkPair* pair = job.pairs; pair != end; ++pair) {
    of_link = squared_to_row(*pair) < pair->outer ? Floats{} + pair->gain : of_link;
    if (!pair->is_last) continue;
    bound += of_link;
    of_link = Floats{};
  }
  if (!any_lane(bound >= job.least)) return false;

  auto* const gains = reinterpret_cast<Floats*>(job.gains);
  auto* const best = reinterpret_cast<Floats*>(job.scratch);  // Of a link's earlier pairs.
  for (int i = 0; i < job.count; ++i) gains[i] = Floats{};
  bool has_earlier = false;
  for (const LinkPair* next = job.pairs; next != end; ++next) {
    const LinkPair pair = *next;
    const Floats to_row = squared_to_row(pair);
    if (!any_lane(to_row < pair.outer) && !(has_earlier && pair.is_last)) continue;
    for (int i = 0; i < job.count; ++i) {
      const Floats square = to_row + (job.xs[i] - pair.x) * (job.xs[i] - pair.x);
      const Floats on_edges = least_of((square - pair.inner) * pair.inner_slope,
                                       (pair.outer - square) * pair.outer_slope);
      const Floats gain =
          most_of(least_of(on_edges, Floats{} + pair.gain), has_earlier ? best[i] : Floats{});
      if (pair.is_last) {
        gains[i] += gain;
      } else {
        best[i] = gain;
      }
    }
    has_earlier = !pair.is_last;
  }

  const Floats infinity = Floats{} + __builtin_inff();
  bool any = false;
  for (int i = 0; i < job.count; ++i) {
    const auto suffices = (gains[i] >= job.least) & (load_part(job.peaks + i * element) < infinity);
    gains[i] = suffices ? gains[i] : -infinity;
    any |= any_lane(suffices);
  }
  return any;
}

/// A tie goes to the lower rotation, as in `score`.
inline void keep_peaks(const PeakRows& arguments) {
  const PeakRows job = arguments;
  const Floats rotation = floats_of(Words{} + job.rotation);
  for (Offset i = 0; i < job.count; ++i) {
    const Complex term = load(job.terms + i * element);
    Floats value = load_part(job.sums + job.offsets[i]) * term.re + term.im;
    if (job.gains != nullptr) value += load_part(job.gains + i * lanes);
    float* slot = job.peaks + i * element;
    const Complex best = load(slot);
    const auto better =
        (value > best.re) | ((value == best.re) & (bits_of(best.im) > job.rotation));
    store(slot, {better ? value : best.re, better ? rotation : best.im});
  }
}

}  // namespace SIXDOCK_INSTRUCTION_SET
}  // namespace sixdock::cpu
