// Periodic correlations of a moving body with a fixed one, in two passes over memory.
#pragma once

#include <span>

#include "cpu/fft/body.hpp"
#include "cpu/fft/box.hpp"
#include "cpu/fft/buffer.hpp"
#include "sixdock/backend.hpp"

namespace sixdock::cpu {

/// One thread's scratch space for c(t) = sum over u of moving(u) fixed(t + u).
///
/// `correlate` is the first pass. It finishes the moving body's forward transform, multiplies, and
/// goes back along z, for up to four half turns of the body at once. In the second pass, the
/// caller takes each slab that it wants through `open_slab`, and its rows through `rows`.
class Correlator {
 public:
  /// The transform of a fixed body. `reflected` holds fixed(-u) / volume(box.shape).
  Buffer<float> spectrum(const Box& box, const Body& reflected, const detail::StopFlag& stop);

  /// Leaves in volumes[i] the correlation for half_turns[turns[i]] of the body. Turns 2 and 3 flip
  /// x, at the price that they correlate the turned body with its real and imaginary parts swapped.
  void correlate(const Box& box, const Body& moving, const float* spectrum,
                 std::span<const int> turns, float* volumes, const detail::StopFlag& stop);

  /// Goes back along y in one slab of a volume. Meanwhile, and in `rows`, `upcoming` is fetched.
  void open_slab(const float* slab, const float* upcoming);

  /// Goes back along x on `lanes` rows of the open slab, and writes an element for each x. Row
  /// box.shape.y is all zeros. The work is done in `line`, which has room for box.line() floats.
  void rows(const int* ys, float* line);

 private:
  void prepare(const Box& box);
  void forward_xy(const Body& body, const detail::StopFlag& stop);
  Offset column(int ky, int block) const;

  const Box* box_ = nullptr;
  Offset sheet_stride_ = 0;
  Buffer<float> scratch_;  ///< For the stages.
  Buffer<float> lines_;    ///< Two lines.
  Buffer<float> sheet_;    ///< A slab between its x and y transforms: [block][y].
  Buffer<float> partial_;  ///< The body after its x and y transforms.
  Prefetch prefetch_;
  LineTransform::Offsets x_in_, x_out_, y_in_, y_out_;
};

}  // namespace sixdock::cpu
