// The input of a forward transform.
#pragma once

#include <algorithm>
#include <complex>
#include <vector>

#include "cpu/fft/box.hpp"
#include "cpu/fft/buffer.hpp"
#include "cpu/orbit.hpp"

namespace sixdock::cpu {

/// A function that is zero outside a part of a periodic box. Only that part is stored, with lanes
/// along y, so a transform can skip the lines of zeros.
class Body {
 public:
  /// Zero, with room for the points of `bounds` after a `turn`, which `add` gives to each point.
  /// Those that overhang the box wrap round.
  void reset(const Box& box, const Bounds& bounds, const detail::AxisMap& turn = {}) {
    const auto [low, high] = turned(bounds, turn);
    low_ = low;
    unturned_low_ = bounds.low;
    period_ = box.shape;
    lanes_ = box.lanes;
    extent_ = min_each(high - low + Int3{1, 1, 1}, box.shape);
    row_blocks_ = blocks_of(extent_.y, box.lanes);
    line_ = (extent_.x + 1) * box.element;  // The last element stands for the rest of the line.
    for (int a = 0; a < 3; ++a) {
      const int from = turn.axis[a];
      offsets_[from].clear();
      for (int u = bounds.low[from]; u <= bounds.high[from]; ++u) {
        const int i = slot(a, turn.sign[a] * u);
        offsets_[from].push_back(a == 0   ? i * box.element
                                 : a == 1 ? i / lanes_ * line_ + i % lanes_
                                          : i * line_ * row_blocks_);
      }
    }
    const Offset size = line_ * row_blocks_ * extent_.z;
    std::fill_n(values_.reserve(size), size, 0.0F);
  }

  void add(const Int3& u, float value) { *real_part(u) += value; }
  void add_imaginary(const Int3& u, float value) { real_part(u)[lanes_] += value; }
  void add(const Int3& u, std::complex<float> value) {
    float* const re = real_part(u);
    re[0] += value.real();
    re[lanes_] += value.imag();
  }

  const Int3& extent() const { return extent_; }
  int row_blocks() const { return row_blocks_; }

  /// Where index i of an axis is stored. All that is zero gets extent()[axis].
  int slot(int axis, int i) const {
    return std::min(detail::wrap(i - low_[axis], period_[axis]), extent_[axis]);
  }

  const float* line(int row_block, int z_slot) const {
    return values_.data() + (z_slot * row_blocks_ + row_block) * line_;
  }

 private:
  float* real_part(const Int3& u) const {
    const Int3 i = u - unturned_low_;
    return values_.data() + offsets_.x[i.x] + offsets_.y[i.y] + offsets_.z[i.z];
  }

  Int3 low_;
  Int3 unturned_low_;
  Int3 period_;
  Int3 extent_;
  int lanes_ = 0;
  int row_blocks_ = 0;
  Offset line_ = 0;
  Triple<std::vector<Offset>> offsets_;
  Buffer<float> values_;
};

}  // namespace sixdock::cpu
