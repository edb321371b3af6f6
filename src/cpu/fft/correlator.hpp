// Periodic correlations of a moving body with a fixed one, in two passes over memory.
#pragma once

#include <span>
#include <vector>

#include "cpu/fft/body.hpp"
#include "cpu/fft/box.hpp"
#include "cpu/fft/buffer.hpp"
#include "sixdock/backend.hpp"
#include "sixdock/detail/cube.hpp"

namespace sixdock::cpu {

inline constexpr detail::AxisMap quarter_turn{{0, 2, 1}, {1, -1, 1}};  ///< About x.

/// A moving body and a fixed one. The correlations of several such terms can be summed.
struct Term {
  const Body* moving;
  const float* spectrum;  ///< Of the fixed body.
  /// If the box is as long in y as in z, the moving body's spectrum can be kept, in `kept_size`
  /// floats.
  float* kept = nullptr;
};

/// One thread's scratch space for c(t) = sum over u of moving(u) fixed(t + u).
///
/// `correlate` is the first pass. It finishes the moving body's forward transform, multiplies, and
/// goes back along z, for up to four half turns of the body at once. In the second pass, the
/// caller takes each slab that it wants through `open_slab`, and its rows through `rows`.
class Correlator {
 public:
  /// The transform of a fixed body. `reflected` holds fixed(-u) / volume(box.shape).
  Buffer<float> spectrum(const Box& box, const Body& reflected, const detail::StopFlag& stop);

  /// Makes volume i the sum of the terms, with half_turns[turns[i]] of their moving bodies. Turns 2
  /// and 3 flip x, at the price that a moving body's real and imaginary parts swap.
  void correlate(const Box& box, std::span<const Term> terms, std::span<const int> turns,
                 float* volumes, const detail::StopFlag& stop);

  /// The same for the `quarter_turn` of bodies whose spectra were kept, in the box last used.
  void correlate_quarter_turned(std::span<const Term> terms, std::span<const int> turns,
                                float* volumes, const detail::StopFlag& stop);
  static Offset kept_size(const Box& box);

  /// Goes back along y in one slab of a volume. `upcoming` is fetched from then on.
  void open_slab(const float* slab, const float* upcoming);

  /// Goes back along x on `lanes` rows of the open slab, and writes an element for each x. Row
  /// box.shape.y is all zeros. The work is done in `line`, which has room for box.line() floats.
  void rows(const int* ys, float* line);

  /// What is still to be fetched of `upcoming`, for whatever is done with the rows.
  Prefetch& prefetch() { return prefetch_; }

 private:
  void prepare(const Box& box, std::size_t terms);
  void forward_xy(const Body& body, Buffer<float>& to, bool past_caches,
                  const detail::StopFlag& stop);
  template <class Source>
  void back_along_z(const std::vector<Source>& moving, std::span<const Term> terms,
                    std::span<const int> turns, float* volumes, const detail::StopFlag& stop);

  const Box* box_ = nullptr;
  Offset sheet_stride_ = 0;
  Buffer<float> scratch_;                ///< For the stages.
  Buffer<float> lines_;                  ///< Two lines for each term, and one for their sum.
  Buffer<float> sheet_;                  ///< A slab between its x and y transforms: [block][y].
  std::vector<Buffer<float>> partials_;  ///< Each body after its x and y transforms.
  Prefetch prefetch_;
  LineTransform::Offsets x_in_, x_out_, y_in_, y_out_;
};

}  // namespace sixdock::cpu
