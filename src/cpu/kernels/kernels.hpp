// The inner loops of the `cpu` back end: all that is compiled once for each instruction set.
//
// An *element* is `lanes` real parts followed by `lanes` imaginary parts. Each lane belongs to
// another line of the box, so butterflies need no shuffles. Offsets and strides count floats.
//
// Kernels take plain pointers and call nothing. An inline function that they shared with the rest
// of the program might be linked from here, and then run on a processor that lacks AVX.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sixdock::cpu {

using Offset = std::ptrdiff_t;

inline constexpr int largest_radix = 16;
/// Only for a last stage. Without it, lengths such as 150 and 175 would take three stages.
inline constexpr int extra_radix = 25;
inline constexpr int most_lanes = 16;
inline constexpr Offset cache_line = 16;

/// Memory that will be wanted soon. Stages fetch a little of it with each butterfly, so that the
/// wait for it is spent on arithmetic.
struct Prefetch {
  const float* next = nullptr;
  const float* end = nullptr;
};

/// A stage that is not the last. Input j of butterfly b lies offsets[radix b + j] past `re` and
/// `im`, and its output k, after any twiddle, is element k butterflies + b of `to`.
struct EarlyStage {
  int butterflies;
  const float* twiddles;
  const float* re;
  const float* im;
  const Offset* offsets;
  const float* factors;  ///< For a multiplying stage: an element for each input, in order.
  float* to;
};

/// The last stage reads in order, and output k of butterfly b goes to to[offsets[radix b + k]].
struct LastStage {
  int butterflies;
  const float* from;
  float* to;
  const Offset* offsets;
};

struct RadixKernels {
  void (*gather[2])(const EarlyStage&, Prefetch&);    ///< Without and with twiddles.
  void (*multiply[2])(const EarlyStage&, Prefetch&);  ///< Likewise.
  void (*scatter[2])(const LastStage&, Prefetch&);    ///< Through the caches, and past them.
};

/// Swaps lanes and elements in each of several square blocks.
struct Transposition {
  int blocks;
  const float* from;
  const Offset* offsets;  ///< Of a block's `lanes` elements.
  Offset from_stride;
  float* to;  ///< A block's elements are adjacent here.
  Offset to_stride;
};

/// How to get the real value at one x from a folded line: re * cos - im * sin of an element.
struct Unfolding {
  Offset offset;
  float cos;
  float sin;
};

/// Evidence, lane by lane, that rounding gave the true counts.
struct CountChecks {
  std::uint32_t faults[most_lanes];     ///< Zero, if so.
  std::uint32_t clash_sum[most_lanes];  ///< Of the biased counts, modulo 2^32.
};

/// Turns `lanes` rows of a differenced correlation into a bit for each translation.
struct CountRows {
  const float* line;
  const Unfolding* unfoldings;  ///< One for each x from `first` to `last`.
  int first;
  int last;
  int clash_shift;  ///< A value is contact + (clash << clash_shift). With 0 it is all clash.
  /// For each x, `lanes` of clash - max_clash - 1 and `lanes` of contact - min_contact, in the
  /// slab before. They are brought up to this one.
  std::uint32_t* counts;
  std::uint64_t* const* rows;  ///< Where each lane's bits go, bit x for x.
  int row_length;              ///< Bits at x < 0 or x >= row_length are dropped.
  CountChecks* checks;
  Prefetch* prefetch;
};

/// Scores one rotation on `lanes` rows, at the listed x.
struct ScoreRows {
  // Each is the real or the imaginary parts of a line.
  const float* products;  ///< Sums of p T.
  const float* sums;      ///< Sums of w T.
  const float* squares;   ///< Sums of w^2 T^2.
  float mask_size;
  float least_variance;
  const Offset* offsets;  ///< Of the elements to score.
  int count;
  std::uint32_t rotation;
  float* best;  ///< An element for each: squared scores, then the bits of their rotations.
};

/// Element i of `to` is the sum over the terms of their line at offsets[i] times their factor i.
struct Products {
  int terms;
  const float* const* lines;
  const Offset* offsets;
  bool swapped;  ///< Swaps the lines' real and imaginary parts first.
  const float* const* factors;
  int length;
  float* to;
};

/// One pair of a link. At a squared distance d from (x, y, z), it gains the least of
/// (d - inner) inner_slope, (outer - d) outer_slope and `gain`, or else 0.
struct LinkPair {
  float x, y, z;
  float inner, inner_slope;
  float outer, outer_slope;
  float gain;
  bool is_last;  ///< Of its link.
};

/// Sums the links' gains on `lanes` rows, at the listed x.
struct LinkRows {
  const LinkPair* pairs;
  int pair_count;
  const float* xs;
  int count;
  const int* ys;
  float z;
  float least;         ///< A sum below it becomes minus infinity.
  const float* peaks;  ///< As in PeakRows. A lane whose score is infinite is no place.
  float* scratch;      ///< As long as `gains`.
  float* gains;        ///< `lanes` for each x. They are left undefined if no place reaches `least`.
};

/// Scores one rotation of a scored problem on `lanes` rows, at the listed x.
struct PeakRows {
  const float* sums;      ///< The real or the imaginary parts of a line.
  const Offset* offsets;  ///< Of the elements to score.
  int count;
  const float* terms;  ///< An element for each: scales, then offsets.
  const float* gains;  ///< From LinkRows, or null.
  std::uint32_t rotation;
  float* peaks;  ///< An element for each: scores, then the bits of their rotations.
};

struct Kernels {
  int lanes;
  RadixKernels radix[largest_radix + 1];
  RadixKernels extra;  ///< Has only `scatter`.
  void (*transpose)(const Transposition&);
  void (*count)(const CountRows&);
  void (*score)(const ScoreRows&);
  void (*sum_products)(const Products&);
  bool (*gain_links)(const LinkRows&);  ///< Whether any place reaches `least`.
  void (*keep_peaks)(const PeakRows&);
};

extern const Kernels avx512_kernels;
extern const Kernels avx2_kernels;
extern const Kernels portable_kernels;
extern const Kernels portable16_kernels;  ///< AVX-512's width, for tests on any processor.

}  // namespace sixdock::cpu
