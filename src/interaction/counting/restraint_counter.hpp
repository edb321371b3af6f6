// Counting complexes by the restraints that they meet, 64 complexes at a time.
#pragma once

#include <utility>
#include <vector>

#include "interaction/counting/translation_block.hpp"
#include "sixdock/interaction/partial.hpp"

namespace sixdock::analysis {

/// A block's complexes of one level.
struct LevelRows {
  int level = 0;
  Rows rows{};
  std::array<std::uint8_t, block_rows> listed{};
  std::size_t count = 0;

  /// The indices of the rows that have a complex.
  std::span<const std::uint8_t> used() const { return {listed.data(), count}; }
};

/// Fills in a partial result's `count`, `met` and `space`. The levels of 64 complexes are added up
/// at once: word d holds binary digit d of each of them.
class RestraintCounter {
 public:
  explicit RestraintCounter(const InteractionProblem& problem)
      : problem_(problem),
        restraints_(problem.restraints.size()),
        width_(std::bit_width(restraints_)),
        blocks_(blocks_in(problem.shape)),
        count_(restraints_ + 1),
        met_(count_.size() * restraints_),
        digits_(width_),
        highest_(volume(blocks_)) {}

  static Int3 blocks_in(const Int3& shape) {
    return {(shape.x + 63) / 64, (shape.y + block_side - 1) / block_side,
            (shape.z + block_side - 1) / block_side};
  }

  /// Counts one rotation. Calls found(block, level_rows) for each block, and each level from 1 up
  /// that has complexes in it.
  template <class Found>
  void add(std::size_t rotation, const detail::BitGrid& complexes, Found&& found) {
    shells_.clear();
    all_.clear();
    for (const Shell& shell : detail::shells(problem_, rotation)) shells_.emplace_back(shell);
    for (const BoxedShell& shell : shells_) all_.push_back(&shell);
    std::uint64_t total = 0;
    for (const Word word : complexes.words) total += std::popcount(word);
    count_[0] = total;

    for_each_block([&](const Int3& index, Shells shells) {
      if (!block_.load(complexes, corner_of(index))) return;
      block_.test(shells);
      if (block_.restraints_met().empty()) return;
      add_up_levels();
      raise_highest_levels(highest_[(index.z * blocks_.y + index.y) * blocks_.x + index.x]);
      for (int level = 1; level <= std::ssize(block_.restraints_met()); ++level) {
        if (!pick_level(level)) continue;
        count_level();
        found(std::as_const(block_), std::as_const(picked_));
      }
    });
  }

  // Of the rotation last added.
  std::span<const BoxedShell> shells() const { return shells_; }
  std::span<const std::uint64_t> count() const { return count_; }

  /// Moves the counts of the rotation last added to the total.
  void add_weighted(WeightSum weight, InteractionPartial& total) {
    for (std::size_t level = 0; level < count_.size(); ++level) {
      if (count_[level] == 0) continue;
      total.count[level] += weight * std::exchange(count_[level], 0);
      for (std::size_t i = level * restraints_; i < (level + 1) * restraints_; ++i) {
        total.met[i] += weight * std::exchange(met_[i], 0);
      }
    }
  }

  void fill_space(Grid<std::int16_t>& space) const {
    auto digits = highest_.begin();
    detail::for_each_point(blocks_, [&](const Int3& index) {
      for (std::size_t i = 0; i < digits->size() * block_rows; ++i) {
        const int digit = static_cast<int>(i / block_rows);
        const int row = static_cast<int>(i % block_rows);
        for_each_bit((*digits)[digit][row], [&](int x) {
          std::int16_t& level =
              space[corner_of(index) + Int3{x, row % block_side, row / block_side}];
          level = static_cast<std::int16_t>(level | 1 << digit);
        });
      }
      ++digits;
    });
  }

 private:
  static Int3 corner_of(const Int3& block) {
    return {block.x * 64, block.y * block_side, block.z * block_side};
  }

  /// The shells that reach into the blocks with that index along the axis.
  template <int axis>
  Shells near(Shells shells, int index) {
    const int side = axis == 0 ? 64 : block_side;
    std::vector<const BoxedShell*>& kept = near_[axis];
    kept.resize(all_.size());
    std::size_t count = 0;
    for (const BoxedShell* shell : shells) {
      kept[count] = shell;
      count += static_cast<int>(shell->box.low[axis] < (index + 1) * side) &
               static_cast<int>(shell->box.high[axis] >= index * side);
    }
    return {kept.data(), count};
  }

  template <class Visit>
  void for_each_block(Visit&& visit) {
    for (int z = 0; z < blocks_.z; ++z) {
      const Shells layer = near<2>(all_, z);
      for (int y = 0; y < blocks_.y && !layer.empty(); ++y) {
        const Shells strip = near<1>(layer, y);
        for (int x = 0; x < blocks_.x && !strip.empty(); ++x) {
          if (const Shells shells = near<0>(strip, x); !shells.empty()) visit({x, y, z}, shells);
        }
      }
    }
  }

  void add_up_levels() {
    std::ranges::fill(digits_, Rows{});
    std::size_t added = 0;
    for (const RestraintRows& meeting : block_.restraints_met()) {
      Rows carry = meeting.rows;
      for (Rows& digit : std::span(digits_).first(std::bit_width(++added))) {
        for (int row = 0; row < block_rows; ++row) {
          digit[row] ^= carry[row];
          carry[row] &= ~digit[row];
        }
      }
    }
  }

  void raise_highest_levels(std::vector<Rows>& highest) const {
    highest.resize(width_);
    Rows higher{};  // Where the new level is higher: the highest digit that differs decides.
    for (std::size_t d = 0; d < width_; ++d) {
      for (int row = 0; row < block_rows; ++row) {
        higher[row] ^= (digits_[d][row] ^ highest[d][row]) & (higher[row] ^ digits_[d][row]);
      }
    }
    for (std::size_t d = 0; d < width_; ++d) {
      for (int row = 0; row < block_rows; ++row) {
        highest[d][row] ^= higher[row] & (digits_[d][row] ^ highest[d][row]);
      }
    }
  }

  /// Puts the block's complexes of that level in `picked_`. False if there are none.
  bool pick_level(int level) {
    Rows rows;
    rows.fill(~Word{0});
    Word any = 0;
    for (std::size_t d = 0; d < width_; ++d) {
      const Word flip = (level >> d & 1) != 0 ? 0 : ~Word{0};
      for (int row = 0; row < block_rows; ++row) rows[row] &= digits_[d][row] ^ flip;
    }
    for (const Word bits : rows) any |= bits;
    if (any == 0) return false;
    std::size_t count = 0;
    for (int row = 0; row < block_rows; ++row) {
      picked_.listed[count] = static_cast<std::uint8_t>(row);
      count += rows[row] != 0 ? 1 : 0;
    }
    picked_.level = level;
    picked_.rows = rows;
    picked_.count = count;
    return true;
  }

  void count_level() {
    const auto picked_among = [&](const Rows& rows) {
      int sum = 0;
      for (const int row : picked_.used()) sum += std::popcount(picked_.rows[row] & rows[row]);
      return sum;
    };
    const int complexes = picked_among(picked_.rows);
    const bool all_met = picked_.level == std::ssize(block_.restraints_met());
    count_[0] -= complexes;
    count_[picked_.level] += complexes;
    for (const RestraintRows& meeting : block_.restraints_met()) {
      met_[picked_.level * restraints_ + meeting.restraint] +=
          all_met ? complexes : picked_among(meeting.rows);
    }
  }

  const InteractionProblem& problem_;
  std::size_t restraints_;
  std::size_t width_;  ///< Binary digits in a level.
  Int3 blocks_;

  // The current rotation.
  std::vector<BoxedShell> shells_;
  std::vector<const BoxedShell*> all_;
  Triple<std::vector<const BoxedShell*>> near_;
  std::vector<std::uint64_t> count_;  ///< As in InteractionPartial, but not weighted.
  std::vector<std::uint64_t> met_;

  // The current block.
  TranslationBlock block_;
  std::vector<Rows> digits_;
  LevelRows picked_;

  std::vector<std::vector<Rows>> highest_;  ///< For each block, the digits of `space`.
};

}  // namespace sixdock::analysis
