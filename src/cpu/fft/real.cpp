// Along z, two rows of the grid go through one complex transform, as its real and imaginary parts.
#include "cpu/fft/real.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "cpu/instruction_sets.hpp"

namespace sixdock::cpu {
namespace {

using Four [[gnu::vector_size(16), gnu::may_alias]] = float;

Four& four_at(float* place) {
  return *reinterpret_cast<Four*>(place);
}

Four four_at(const float* place) {
  return *reinterpret_cast<const Four*>(place);
}

/// AVX-512 would gain little here, and without it nearly all machines round alike.
const Kernels& usual_kernels() {
  const std::vector<InstructionSet> sets = runnable_sets();
  return *std::ranges::find_if(sets, [](const auto& set) {
            return set.kernels->lanes <= 8;
          })->kernels;
}

/// A line's transform between elements that lie evenly, with its own scratch space.
class Pass {
 public:
  /// The way back is the same transform, written from its end.
  Pass(const Box& box, const LineTransform& line, int length, bool is_back, Offset from_stride,
       Offset to_stride)
      : line_(line),
        in_(line.input_offsets([=](int i) { return i * from_stride; })),
        out_(line.output_offsets(
            [=](int i) { return detail::wrap(is_back ? -i : i, length) * to_stride; })) {
    scratch_.reserve(2 * box.element * length);
  }

  void operator()(const float* from, float* to) {
    Prefetch none;
    line_({from, in_}, {to, out_}, scratch_.data(), none);
  }

 private:
  const LineTransform& line_;
  LineTransform::Offsets in_;
  LineTransform::Offsets out_;
  Buffer<float> scratch_;
};

Buffer<float> zeros(Offset size) {
  Buffer<float> made;
  std::fill_n(made.reserve(size), size, 0.0F);
  return made;
}

/// Swaps lanes and elements in squares that lie so many floats apart.
void transpose(const Box& box, int squares, const float* from, Offset from_stride, float* to,
               Offset to_stride) {
  std::array<Offset, most_lanes> adjacent{};
  for (int i = 0; i < box.lanes; ++i) adjacent[i] = i * box.element;
  box.kernels.transpose({squares, from, adjacent.data(), from_stride, to, to_stride});
}

/// Calls copy(place in a row of elements, x, bytes) for all of a row, four voxels at a time.
template <class Copy>
void for_each_piece(const Box& box, int length, const Copy& copy) {
  int x = 0;
  Offset at = 0;
  for (int lane = 0; x + 4 <= length; x += 4) {
    copy(at, x, std::integral_constant<std::size_t, 4 * sizeof(float)>{});
    lane += 4;
    at += lane == box.lanes ? 4 + std::exchange(lane, 0) : 4;
  }
  for (; x < length; ++x) copy(at++, x, std::integral_constant<std::size_t, sizeof(float)>{});
}

}  // namespace

RealTransform::RealTransform(const Grid<float>& grid, const Int3& shape)
    : box_(std::make_shared<Box>(usual_kernels(), shape)) {
  terms_.reserve(slabs() * slab_size());
  forward_along_z(grid);
  forward_in_slabs();
}

void RealTransform::forward_along_z(const Grid<float>& grid) {
  const Box& box = *box_;
  const Offset row = (box.blocks | 1) * box.element;
  const Buffer<float> sheet = zeros(row * shape().z);
  const Buffer<float> line = zeros(box.element * shape().z);
  Pass along_z(box, box.z, shape().z, false, row, box.element);
  for (int y = 0; y < shape().y; y += 2) {
    detail::allow_interruption();
    for (int part = 0; part < 2; ++part) {
      const bool is_padding = y + part >= grid.shape.y;
      for (int z = 0; z < grid.shape.z; ++z) {
        float* const to = sheet.data() + z * row + Offset{part} * box.lanes;
        const float* const from = is_padding ? nullptr : &grid[{0, y + part, z}];
        for_each_piece(box, grid.shape.x, [&](Offset at, int x, auto bytes) {
          is_padding ? std::memset(to + at, 0, bytes) : std::memcpy(to + at, from + x, bytes);
        });
      }
    }
    for (int block = 0; block < box.blocks; ++block) {
      along_z(sheet.data() + block * box.element, line.data());
      for (int kz = 0; kz < slabs(); ++kz) {
        const float* const at = line.data() + kz * box.element;
        const float* const opposite = line.data() + (kz == 0 ? 0 : shape().z - kz) * box.element;
        float* const first = terms_.data() + column_at(kz, block) + y * box.element;
        float* const second = first + box.element;
        for (int re = 0, im = box.lanes; re < box.lanes; re += 4, im += 4) {
          four_at(first + re) = (four_at(at + re) + four_at(opposite + re)) / 2;
          four_at(first + im) = (four_at(at + im) - four_at(opposite + im)) / 2;
          four_at(second + re) = (four_at(at + im) + four_at(opposite + im)) / 2;
          four_at(second + im) = (four_at(opposite + re) - four_at(at + re)) / 2;
        }
      }
    }
  }
}

void RealTransform::forward_in_slabs() {
  const Box& box = *box_;
  const Offset square = box.lanes * box.element;
  const Offset column = row_blocks() * square + box.element;
  const Buffer<float> sheet = zeros(column * box.blocks);
  Pass along_y(box, box.y, shape().y, false, box.element, box.element);
  Pass along_x(box, box.x, shape().x, false, box.element, box.element);
  for (int kz = 0; kz < slabs(); ++kz) {
    detail::allow_interruption();
    for (int block = 0; block < box.blocks; ++block) {
      along_y(terms_.data() + column_at(kz, block), sheet.data() + block * column);
    }
    for (int block = 0; block < row_blocks(); ++block) {
      float* const line = terms_.data() + line_at(kz, block);
      transpose(box, box.blocks, sheet.data() + block * square, column, line, square);
      along_x(line, line);
    }
  }
}

Grid<float> RealTransform::filtered(const Factors& factors_of, const Int3& corner) const {
  Buffer<float> columns;
  back_in_slabs(factors_of, columns.reserve(slabs() * slab_size()));
  return back_along_z(columns.data(), corner);
}

void RealTransform::back_in_slabs(const Factors& factors_of, float* to) const {
  const Box& box = *box_;
  const Offset square = box.lanes * box.element;
  const Buffer<float> product = zeros(box.line());
  const Buffer<float> factors = zeros(Offset{box.lanes} * shape().x);
  const auto scale = static_cast<float>(1 / static_cast<double>(volume(shape())));
  Pass along_x(box, box.x, shape().x, true, box.element, box.element);
  Pass along_y(box, box.y, shape().y, true, box.element, box.element);
  for (int kz = 0; kz < slabs(); ++kz) {
    detail::allow_interruption();
    for (int block = 0; block < row_blocks(); ++block) {
      factors_of(kz, block, factors.data());
      const float* const terms = line(kz, block);
      for (Offset kx = 0; kx < shape().x; ++kx) {
        for (int lane = 0; lane < box.lanes; lane += 4) {
          const Four factor = four_at(factors.data() + kx * box.lanes + lane) * scale;
          const Offset re = kx * box.element + lane;
          four_at(product.data() + re) = four_at(terms + re) * factor;
          four_at(product.data() + re + box.lanes) = four_at(terms + re + box.lanes) * factor;
        }
      }
      along_x(product.data(), product.data());
      transpose(box, box.blocks, product.data(), square, to + column_at(kz, 0) + block * square,
                row_blocks() * square);
    }
    for (int block = 0; block < box.blocks; ++block) {
      along_y(to + column_at(kz, block), to + column_at(kz, block));
    }
  }
}

Grid<float> RealTransform::back_along_z(const float* from, const Int3& corner) const {
  const Box& box = *box_;
  const Offset row = (box.blocks | 1) * box.element;
  const Buffer<float> sheet = zeros(row * shape().z);
  const Buffer<float> line = zeros(box.element * shape().z);
  Pass along_z(box, box.z, shape().z, true, box.element, row);
  Grid<float> grid(corner);
  for (int y = 0; y < corner.y; y += 2) {
    detail::allow_interruption();
    for (int block = 0; block < box.blocks; ++block) {
      for (int kz = 0; kz < slabs(); ++kz) {
        float* const at = line.data() + kz * box.element;
        float* const opposite = line.data() + (kz == 0 ? 0 : shape().z - kz) * box.element;
        const float* const first = from + column_at(kz, block) + y * box.element;
        const float* const second = first + box.element;
        for (int re = 0, im = box.lanes; re < box.lanes; re += 4, im += 4) {
          four_at(opposite + re) = four_at(first + re) + four_at(second + im);
          four_at(opposite + im) = four_at(second + re) - four_at(first + im);
          four_at(at + re) = four_at(first + re) - four_at(second + im);
          four_at(at + im) = four_at(second + re) + four_at(first + im);
        }
      }
      along_z(line.data(), sheet.data() + block * box.element);
    }
    for (int part = 0; part < std::min(2, corner.y - y); ++part) {
      for (int z = 0; z < corner.z; ++z) {
        const float* const own = sheet.data() + z * row + Offset{part} * box.lanes;
        float* const to = &grid[{0, y + part, z}];
        for_each_piece(box, corner.x,
                       [&](Offset at, int x, auto bytes) { std::memcpy(to + x, own + at, bytes); });
      }
    }
  }
  return grid;
}

}  // namespace sixdock::cpu
