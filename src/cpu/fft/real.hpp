// The transform of a real grid, and back, for filters and spectra.
#pragma once

#include <functional>

#include "cpu/fft/box.hpp"
#include "cpu/fft/buffer.hpp"

namespace sixdock::cpu {

/// It keeps the slabs from kz = 0 to half the box. In each, lanes run along ky.
class RealTransform {
 public:
  /// The grid is padded with zeros to `shape`, which has no prime factor above 13.
  RealTransform(const Grid<float>& grid, const Int3& shape);

  const Int3& shape() const { return box_->shape; }
  int lanes() const { return box_->lanes; }
  int slabs() const { return shape().z / 2 + 1; }
  int row_blocks() const { return blocks_of(shape().y, lanes()); }

  /// An element for each kx, whose lanes are the ky from block * lanes() on. Those past the box's
  /// are zeros.
  const float* line(int kz, int block) const { return terms_.data() + line_at(kz, block); }

  /// Gives `lanes()` factors for each kx of a line. They must be the same at k and -k.
  using Factors = std::function<void(int kz, int block, float* factors)>;
  /// The corner of that shape of the grid whose terms are these times the factors.
  Grid<float> filtered(const Factors& factors_of, const Int3& corner) const;

 private:
  Offset slab_size() const {
    return (Offset{row_blocks()} * lanes() * box_->blocks | 1) * box_->element;
  }
  Offset line_at(int kz, int block) const { return kz * slab_size() + block * box_->line(); }
  /// Between the transforms along z and y, lanes run along x.
  Offset column_at(int kz, int block) const {
    return kz * slab_size() + Offset{block} * row_blocks() * lanes() * box_->element;
  }
  void forward_along_z(const Grid<float>& grid);
  void forward_in_slabs();
  void back_in_slabs(const Factors& factors_of, float* to) const;
  Grid<float> back_along_z(const float* from, const Int3& corner) const;

  std::shared_ptr<const Box> box_;
  Buffer<float> terms_;
};

}  // namespace sixdock::cpu
