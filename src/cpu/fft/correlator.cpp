#include "cpu/fft/correlator.hpp"

#include <algorithm>
#include <array>

namespace sixdock::cpu {
namespace {

using Offsets = LineTransform::Offsets;

/// Whether what is written would leave the caches before it is read, with that many turns at once.
bool outgrows_caches(const Box& box, std::size_t turns) {
  constexpr std::size_t cache_share = std::size_t{4} << 20;
  return turns * box.volume() * sizeof(float) > cache_share;
}

auto every(Offset stride) {
  return [stride](int i) { return i * stride; };
}

/// In a slab, whose columns lie in the order in which the transform along y reads them.
Offset column(const Box& box, int slot, int block) {
  return (Offset{block} * box.shape.y + slot) * box.element;
}

/// A volume as lines, each in one piece, since memory is read fastest in order.
struct Lines {
  const Box& box;
  float* data;
  int length;

  /// Lines follow one another in the order in which a transform writes to them: see Box::slab_at.
  Offset start(int slot, int block) const {
    return (Offset{block} * box.shape.y + slot) * (length | 1) * box.element;
  }
  Offset size() const { return start(0, box.blocks); }
  Prefetch all_of(const float* line) const { return {line, line + length * box.element}; }
};

/// A fixed spectrum's lines lie in the order in which they are read: ky beside -ky.
Offset spectrum_line(const Box& box, int ky, int block) {
  const int pair = std::min(ky, detail::wrap(-ky, box.shape.y));
  return column(box, std::max(2 * pair - 1, 0) + (ky != pair ? 1 : 0), block) * box.shape.z;
}

// There are two sources of the moving body's spectrum, which `back_along_z` takes line by line.
// In each, `place` is where in a line an element lies, and `needs` is what to fetch for a line.

/// Finishes the forward transform of each line when it is asked for. A spectrum that is `kept` is
/// written across, as lines along y.
struct FreshLines {
  const Box& box;
  const Body& body;
  Lines partial;
  Lines kept;
  float* two_lines;
  float* scratch;
  bool past_caches;
  Offsets in = box.z.input_offsets([this](int z) { return body.slot(2, z) * box.element; });
  Offsets out = box.z.output_offsets([this](int kz) { return place(kz); });
  Offsets across =
      box.z.output_offsets([this](int kz) { return kept.start(box.z.output_slot(kz), 0); });

  const float* source(int ky, int block) const {
    return partial.data + partial.start(box.y.output_slot(ky), block);
  }
  Offset place(int kz) const { return box.z.output_slot(kz) * box.element; }
  Prefetch needs(int ky, int block) const { return partial.all_of(source(ky, block)); }
  const float* line(int member, int ky, int block, Prefetch& prefetch) const {
    float* to = two_lines + member * box.element * box.shape.z;
    box.z({source(ky, block), in}, {to, out}, scratch, prefetch);
    if (kept.data != nullptr) {
      box.kernels.radix[1].scatter[past_caches ? 1 : 0](
          {box.shape.z, to, kept.data + kept.start(0, block) + ky * box.element, across.data()},
          prefetch);
    }
    return to;
  }
};

/// A quarter turn only reads a spectrum the other way: its lines along y, from -kz.
struct QuarterTurnedLines {
  const Box& box;
  Lines kept;

  const float* source(int ky, int block) const {
    return kept.data + kept.start(box.z.output_slot(detail::wrap(-ky, box.shape.z)), block);
  }
  Offset place(int kz) const { return kz * box.element; }
  Prefetch needs(int ky, int block) const { return kept.all_of(source(ky, block)); }
  const float* line(int /*member*/, int ky, int block, Prefetch& /*prefetch*/) const {
    return source(ky, block);
  }
};

}  // namespace

Offset Correlator::kept_size(const Box& box) {
  return Lines{box, nullptr, box.shape.y}.size();
}

void Correlator::prepare(const Box& box, std::size_t terms) {
  box_ = &box;
  const int longest = std::max({box.blocks * box.lanes, box.shape.y, box.shape.z});
  scratch_.reserve(2 * box.element * longest);
  lines_.reserve((2 * terms + 1) * box.element * longest);
  if (partials_.size() < terms) partials_.resize(terms);
  sheet_stride_ = ((box.shape.y + box.lanes) | 1) * box.element;
  sheet_.reserve(sheet_stride_ * box.blocks);
  x_in_ = box.x.input_offsets(every(box.element));
  x_out_ = box.x.output_offsets(every(box.element));
  y_in_ = box.y.input_offsets([&](int ky) { return box.y.input_slot(ky) * box.element; });
  y_out_ = box.y.output_offsets(every(box.element));
}

void Correlator::forward_xy(const Body& body, Buffer<float>& to, bool past_caches,
                            const detail::StopFlag& stop) {
  const Box& box = *box_;
  const Int3& extent = body.extent();
  Lines partial{box, nullptr, extent.z + 1};
  partial.data = to.reserve(partial.size());
  const Offsets x_in = box.x.input_offsets([&](int x) { return body.slot(0, x) * box.element; });
  const Offsets y_in = box.y.input_offsets([&](int y) { return body.slot(1, y) * box.element; });
  const Offsets y_out =
      box.y.output_offsets([&](int ky) { return partial.start(box.y.output_slot(ky), 0); });
  std::array<Offset, most_lanes> adjacent{};
  for (int i = 0; i < box.lanes; ++i) adjacent[i] = i * box.element;

  // Zeros stand for the padding along x, and for the rows and slabs that the body leaves empty.
  float* line = lines_.data();
  std::fill(line + box.shape.x * box.element, line + box.line(), 0.0F);
  for (int block = 0; block < box.blocks; ++block) {
    std::fill_n(sheet_.data() + block * sheet_stride_ + extent.y * box.element, box.element, 0.0F);
    for (int slot = 0; slot < box.shape.y; ++slot) {
      std::fill_n(partial.data + partial.start(slot, block) + extent.z * box.element, box.element,
                  0.0F);
    }
  }

  Prefetch none;
  for (int z = 0; z < extent.z; ++z) {
    stop.throw_if_raised();
    for (int rows = 0; rows < body.row_blocks(); ++rows) {
      box.x({body.line(rows, z), x_in}, {line, x_out_}, scratch_.data(), none);
      box.kernels.transpose({box.blocks, line, adjacent.data(), box.lanes * box.element,
                             sheet_.data() + box.element * rows * box.lanes, sheet_stride_});
    }
    for (int block = 0; block < box.blocks; ++block) {
      box.y({sheet_.data() + block * sheet_stride_, y_in},
            {partial.data + partial.start(0, block) + z * box.element, y_out, past_caches},
            scratch_.data(), none);
    }
  }
}

Buffer<float> Correlator::spectrum(const Box& box, const Body& reflected,
                                   const detail::StopFlag& stop) {
  prepare(box, 1);
  forward_xy(reflected, partials_[0], outgrows_caches(box, 1), stop);
  const Lines partial{box, partials_[0].data(), reflected.extent().z + 1};
  const Offsets in = box.z.input_offsets([&](int z) { return reflected.slot(2, z) * box.element; });
  const Offsets out =
      box.z.output_offsets([&](int k) { return box.z.input_slot(k) * box.element; });
  Buffer<float> spectrum;
  spectrum.reserve(box.volume());
  Prefetch none;
  for (int block = 0; block < box.blocks; ++block) {
    stop.throw_if_raised();
    for (int ky = 0; ky < box.shape.y; ++ky) {
      box.z({partial.data + partial.start(box.y.output_slot(ky), block), in},
            {spectrum.data() + spectrum_line(box, ky, block), out}, scratch_.data(), none);
    }
  }
  return spectrum;
}

void Correlator::correlate(const Box& box, std::span<const Term> terms, std::span<const int> turns,
                           float* volumes, const detail::StopFlag& stop) {
  prepare(box, terms.size());
  const bool past_caches = outgrows_caches(box, turns.size());
  std::vector<FreshLines> sources;
  for (Offset i = 0; i < std::ssize(terms); ++i) {
    const Body& moving = *terms[i].moving;
    forward_xy(moving, partials_[i], past_caches, stop);
    sources.push_back({box,
                       moving,
                       {box, partials_[i].data(), moving.extent().z + 1},
                       {box, terms[i].kept, box.shape.y},
                       lines_.data() + 2 * i * box.element * box.shape.z,
                       scratch_.data(),
                       past_caches});
  }
  back_along_z(sources, terms, turns, volumes, stop);
}

void Correlator::correlate_quarter_turned(std::span<const Term> terms, std::span<const int> turns,
                                          float* volumes, const detail::StopFlag& stop) {
  std::vector<QuarterTurnedLines> sources;
  for (const Term& term : terms) sources.push_back({*box_, {*box_, term.kept, box_->shape.y}});
  back_along_z(sources, terms, turns, volumes, stop);
}

template <class Source>
void Correlator::back_along_z(const std::vector<Source>& moving, std::span<const Term> terms,
                              std::span<const int> turns, float* volumes,
                              const detail::StopFlag& stop) {
  const Box& box = *box_;
  const Int3& shape = box.shape;
  const Offsets straight = box.z.input_offsets([&](int k) { return moving[0].place(k); });
  const Offsets mirrored =
      box.z.input_offsets([&](int k) { return moving[0].place(detail::wrap(-k, shape.z)); });
  const Offsets in_order =
      box.z.input_offsets([&](int k) { return box.z.input_slot(k) * box.element; });
  const Offsets out = box.z.output_offsets([&](int z) { return box.slab_at(z); });
  const Offset line_size = shape.z * box.element;
  const auto count = static_cast<int>(turns.size());
  const auto term_count = static_cast<int>(terms.size());
  const bool past_caches = outgrows_caches(box, turns.size());
  float* const sum = lines_.data() + 2 * line_size * term_count;

  // One for each term.
  std::array<std::vector<const float*>, 2> lines;
  std::array<std::vector<const float*>, 2> factors;
  for (int i = 0; i < 2; ++i) lines[i] = factors[i] = std::vector<const float*>(terms.size());
  std::vector<Prefetch> ahead(3 * terms.size());

  const int pairs = shape.y / 2 + 1;
  for (int n = 0; n < pairs * box.blocks; ++n) {
    stop.throw_if_raised();
    const int block = n / pairs;
    const std::array<int, 2> pair{n % pairs, detail::wrap(-(n % pairs), shape.y)};
    const int members = pair[0] == pair[1] ? 1 : 2;

    const int next_ky = (n + 1) % pairs;
    const int next_block = (n + 1) / pairs % box.blocks;
    for (std::size_t c = 0; c < terms.size(); ++c) {
      const float* next_factors = terms[c].spectrum + spectrum_line(box, next_ky, next_block);
      ahead[3 * c] = moving[c].needs(next_ky, next_block);
      ahead[3 * c + 1] = moving[c].needs(detail::wrap(-next_ky, shape.y), next_block);
      ahead[3 * c + 2] = {next_factors, next_factors + 2 * line_size};
    }
    const auto prefetch = [&]() -> Prefetch& {
      return *std::find_if(ahead.begin(), ahead.end() - 1, [](auto& p) { return p.next < p.end; });
    };

    for (int i = 0; i < members; ++i) {
      for (int c = 0; c < term_count; ++c) {
        lines[i][c] = moving[c].line(i, pair[i], block, prefetch());
        factors[i][c] = terms[c].spectrum + spectrum_line(box, pair[0], block) + i * line_size;
      }
    }
    for (int i = 0; i < members; ++i) {
      for (int step = 0; step < count; ++step) {
        const int t = (step + count - 1) % count;  // Turns 3 and 0 read the same line.
        // Swapping the parts of a spectrum swaps those of the body, and inverts all three axes.
        const Int3& turn = detail::half_turns[turns[t]];
        const Int3 signs = turn * turn.x;
        const std::vector<const float*>& from = lines[signs.y > 0 ? i : members - 1 - i];
        const Offsets& offsets = signs.z > 0 ? straight : mirrored;
        const LineTransform::Sink to{
            volumes + t * box.volume() + column(box, box.y.input_slot(pair[i]), block), out,
            past_caches};
        if (term_count == 1) {
          box.z({from[0], offsets, factors[i][0], turn.x < 0}, to, scratch_.data(), prefetch());
          continue;
        }
        box.kernels.sum_products(
            {term_count, from.data(), offsets.data(), turn.x < 0, factors[i].data(), shape.z, sum});
        box.z({sum, in_order}, to, scratch_.data(), prefetch());
      }
    }
  }
  for (int block = 0; block < box.blocks; ++block) {
    std::fill_n(sheet_.data() + block * sheet_stride_ + shape.y * box.element, box.element, 0.0F);
  }
}

void Correlator::open_slab(const float* slab, const float* upcoming) {
  const Box& box = *box_;
  for (int block = 0; block < box.blocks; ++block) {
    box.y({slab + column(box, 0, block), y_in_}, {sheet_.data() + block * sheet_stride_, y_out_},
          scratch_.data(), prefetch_);
  }
  prefetch_ = {upcoming, upcoming + box.slab};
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
