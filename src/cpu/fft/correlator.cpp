#include "cpu/fft/correlator.hpp"

#include <algorithm>
#include <array>

#include "sixdock/detail/cube.hpp"

namespace sixdock::cpu {
namespace {

using Offsets = LineTransform::Offsets;

/// Volumes that together exceed this would leave the caches before they are read.
constexpr std::size_t cache_share = std::size_t{4} << 20;

auto every(Offset stride) {
  return [stride](int i) { return i * stride; };
}

/// A spectrum's lines along z lie in the order in which `correlate` reads them: ky beside -ky.
Offset spectrum_line(const Box& box, int ky, int block) {
  const int mirrored = detail::wrap(-ky, box.shape.y);
  const int pair = std::min(ky, mirrored);
  const Offset before = Offset{std::max(2 * pair - 1, 0)} * box.blocks;
  const Offset line = ky == mirrored ? before + block : before + Offset{2} * block + (ky != pair);
  return line * box.shape.z * box.element;
}

/// A line along z. It has an element in each slab, a stride that processors do not follow.
struct ColumnPrefetch {
  const Box& box;
  const float* next;
  int left;

  void fetch(int elements) {
    for (; elements > 0 && left > 0; --elements, --left, next += box.slab) {
      for (Offset at = 0; at < box.element; at += cache_line) __builtin_prefetch(next + at, 0, 2);
    }
  }
};

}  // namespace

Offset Correlator::column(int ky, int block) const {
  return (Offset{ky} * box_->blocks + block) * box_->element;
}

void Correlator::prepare(const Box& box) {
  box_ = &box;
  const int longest = std::max({box.blocks * box.lanes, box.shape.y, box.shape.z});
  scratch_.reserve(2 * box.element * longest);
  lines_.reserve(2 * box.element * longest);
  sheet_stride_ = ((box.shape.y + box.lanes) | 1) * box.element;
  sheet_.reserve(sheet_stride_ * box.blocks);
  x_in_ = box.x.input_offsets(every(box.element));
  x_out_ = box.x.output_offsets(every(box.element));
  y_in_ = box.y.input_offsets(every(box.blocks * box.element));
  y_out_ = box.y.output_offsets(every(box.element));
}

void Correlator::forward_xy(const Body& body, const detail::StopFlag& stop) {
  const Box& box = *box_;
  const Int3& extent = body.extent();
  const Offsets x_in = box.x.input_offsets([&](int x) { return body.slot(0, x) * box.element; });
  const Offsets y_in = box.y.input_offsets([&](int y) { return body.slot(1, y) * box.element; });
  const Offsets y_out = box.y.output_offsets(every(box.blocks * box.element));
  std::array<Offset, most_lanes> adjacent{};
  for (int i = 0; i < box.lanes; ++i) adjacent[i] = i * box.element;

  // Zeros stand for the padding along x, and for the rows and slabs that the body leaves empty.
  float* line = lines_.data();
  std::fill(line + box.shape.x * box.element, line + box.line(), 0.0F);
  for (int block = 0; block < box.blocks; ++block) {
    std::fill_n(sheet_.data() + block * sheet_stride_ + extent.y * box.element, box.element, 0.0F);
  }
  std::fill_n(partial_.reserve(box.slab * (extent.z + 1)) + box.slab * extent.z, box.slab, 0.0F);

  for (int z = 0; z < extent.z; ++z) {
    stop.throw_if_raised();
    float* slab = partial_.data() + z * box.slab;
    Prefetch prefetch{slab, slab + box.slab};
    for (int rows = 0; rows < body.row_blocks(); ++rows) {
      box.x({body.line(rows, z), x_in}, {line, x_out_}, scratch_.data(), prefetch);
      box.kernels.transpose({box.blocks, line, adjacent.data(), box.lanes * box.element,
                             sheet_.data() + box.element * rows * box.lanes, sheet_stride_});
    }
    for (int block = 0; block < box.blocks; ++block) {
      box.y({sheet_.data() + block * sheet_stride_, y_in}, {slab + column(0, block), y_out},
            scratch_.data(), prefetch);
    }
  }
}

Buffer<float> Correlator::spectrum(const Box& box, const Body& reflected,
                                   const detail::StopFlag& stop) {
  prepare(box);
  forward_xy(reflected, stop);
  const Offsets in = box.z.input_offsets([&](int z) { return reflected.slot(2, z) * box.slab; });
  const Offsets out =
      box.z.output_offsets([&](int k) { return box.z.input_slot(k) * box.element; });
  Buffer<float> spectrum;
  spectrum.reserve(box.volume());
  Prefetch none;
  for (int ky = 0; ky < box.shape.y; ++ky) {
    stop.throw_if_raised();
    for (int block = 0; block < box.blocks; ++block) {
      box.z({partial_.data() + column(ky, block), in},
            {spectrum.data() + spectrum_line(box, ky, block), out}, scratch_.data(), none);
    }
  }
  return spectrum;
}

void Correlator::correlate(const Box& box, const Body& moving, const float* spectrum,
                           std::span<const int> turns, float* volumes,
                           const detail::StopFlag& stop) {
  prepare(box);
  forward_xy(moving, stop);
  const Int3& shape = box.shape;
  const Offsets forward_in =
      box.z.input_offsets([&](int z) { return moving.slot(2, z) * box.slab; });
  const Offsets forward_out = box.z.output_offsets(every(box.element));
  const Offsets straight = box.z.input_offsets(every(box.element));
  const Offsets mirrored =
      box.z.input_offsets([&](int k) { return detail::wrap(-k, shape.z) * box.element; });
  const Offsets out = box.z.output_offsets(every(box.slab));
  const Offset line_size = shape.z * box.element;
  const bool past_caches = turns.size() * box.volume() * sizeof(float) > cache_share;

  for (int ky = 0; 2 * ky <= shape.y; ++ky) {
    stop.throw_if_raised();
    const std::array<int, 2> pair{ky, detail::wrap(-ky, shape.y)};
    const int members = pair[0] == pair[1] ? 1 : 2;
    for (int block = 0; block < box.blocks; ++block) {
      const float* factors = spectrum + spectrum_line(box, ky, block);
      const float* upcoming = factors + members * line_size;
      Prefetch prefetch{upcoming, std::min(upcoming + 2 * line_size, spectrum + box.volume())};
      for (int i = 0; i < members; ++i) {
        box.z({partial_.data() + column(pair[i], block), forward_in},
              {lines_.data() + i * line_size, forward_out}, scratch_.data(), prefetch);
      }
      for (int i = 0; i < members; ++i) {
        float* volume = volumes;
        const Offset next_column = block + 1 < box.blocks
                                       ? column(pair[i], block + 1)
                                       : column(i == 0 ? ky + 1 : pair[i] - 1, 0);
        ColumnPrefetch next{box, partial_.data() + next_column, moving.extent().z};
        for (const int turn : turns) {
          next.fetch(blocks_of(moving.extent().z, static_cast<int>(turns.size())));
          // Swapping the parts of a spectrum swaps those of the body, and inverts all three axes.
          const Int3 signs = detail::half_turns[turn] * detail::half_turns[turn].x;
          const int partner = signs.y > 0 ? i : members - 1 - i;
          box.z({lines_.data() + partner * line_size, signs.z > 0 ? straight : mirrored,
                 factors + i * line_size, detail::half_turns[turn].x < 0},
                {volume + column(pair[i], block), out, past_caches}, scratch_.data(), prefetch);
          volume += box.volume();
        }
      }
    }
  }
  for (int block = 0; block < box.blocks; ++block) {
    std::fill_n(sheet_.data() + block * sheet_stride_ + shape.y * box.element, box.element, 0.0F);
  }
}

void Correlator::open_slab(const float* slab, const float* upcoming) {
  const Box& box = *box_;
  prefetch_ = {upcoming, upcoming + box.slab};
  for (int block = 0; block < box.blocks; ++block) {
    box.y({slab + column(0, block), y_in_}, {sheet_.data() + block * sheet_stride_, y_out_},
          scratch_.data(), prefetch_);
  }
}

void Correlator::rows(const int* ys, float* line) {
  const Box& box = *box_;
  std::array<Offset, most_lanes> offsets;
  for (int i = 0; i < box.lanes; ++i) offsets[i] = ys[i] * box.element;
  box.kernels.transpose(
      {box.blocks, sheet_.data(), offsets.data(), sheet_stride_, line, box.lanes * box.element});
  box.x({line, x_in_}, {line, x_out_}, scratch_.data(), prefetch_);
}

}  // namespace sixdock::cpu
