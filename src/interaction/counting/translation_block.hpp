// Which complexes in a small block of translations meet which restraints.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "interaction/counting/complex_rows.hpp"
#include "sixdock/detail/bit_grid.hpp"

namespace sixdock::analysis {

/// A block has 64 translations along x, one for each bit of a word, and this many along y and z.
inline constexpr int block_side = 8;
inline constexpr int block_rows = block_side * block_side;
using Rows = std::array<Word, block_rows>;

/// A shell (the translations at which one pair of atoms is in range) and its bounding box.
struct BoxedShell : Shell {
  Bounds box;

  explicit BoxedShell(const Shell& shell) : Shell(shell) {
    for (int a = 0; a < 3; ++a) {
      const Interval span = within(centre[a], outer_squared);
      box.low[a] = span.first;
      box.high[a] = span.last;
    }
  }
};

using Shells = std::span<const BoxedShell* const>;

/// A block's complexes that meet one restraint.
struct RestraintRows {
  Rows rows;
  int restraint;
};

class TranslationBlock {
 public:
  /// False if the block at `corner` has no complex.
  bool load(const detail::BitGrid& complexes, const Int3& corner) {
    corner_ = corner;
    complexes_ = {};
    const Int3 last = min_each(corner + Int3{63, block_side - 1, block_side - 1},
                               complexes.shape - Int3{1, 1, 1});
    for_each_row({corner, last}, [&](int row, int y, int z) {
      complexes_[row] = complexes.row(y, z)[corner.x / 64];
    });
    bounds_ = bounds_of(complexes_, {corner, last});
    return bounds_.low.x <= bounds_.high.x;
  }

  /// Finds the complexes that meet each restraint. The shells come in their restraints' order.
  void test(Shells shells) {
    meeting_count_ = 0;
    while (!shells.empty()) {
      const int restraint = shells.front()->restraint;
      const auto end = std::ranges::find_if(
          shells, [&](const BoxedShell* shell) { return shell->restraint != restraint; });
      const std::size_t count = end - shells.begin();
      test_restraint(shells.first(count));
      shells = shells.subspan(count);
    }
  }

  /// One entry for each restraint that some complex here meets, in rising order.
  std::span<const RestraintRows> restraints_met() const {
    return {meeting_.data(), meeting_count_};
  }

  Int3 row_start(int row) const { return corner_ + Int3{0, row % block_side, row / block_side}; }

 private:
  template <class Visit>
  void for_each_row(const Bounds& box, Visit&& visit) const {
    for (int z = box.low.z; z <= box.high.z; ++z) {
      const int first = (z - corner_.z) * block_side - corner_.y;
      for (int y = box.low.y; y <= box.high.y; ++y) visit(first + y, y, z);
    }
  }

  Word columns(const Bounds& box) const { return bits_in({box.low.x, box.high.x}, corner_.x); }

  /// The least box that holds the set bits in `box`.
  Bounds bounds_of(const Rows& rows, const Bounds& box) const {
    const Word inside = columns(box);
    Triple<Word> used;
    for_each_row(box, [&](int row, int y, int z) {
      const Word any = (rows[row] & inside) != 0 ? 1 : 0;
      used.x |= rows[row] & inside;
      used.y |= any << (y - corner_.y);
      used.z |= any << (z - corner_.z);
    });
    const auto lowest = [](Word bits) { return std::countr_zero(bits); };
    const auto highest = [](Word bits) { return 63 - std::countl_zero(bits); };
    return {corner_ + Int3{lowest(used.x), lowest(used.y), lowest(used.z)},
            corner_ + Int3{highest(used.x), highest(used.y), highest(used.z)}};
  }

  void test_restraint(Shells shells) {
    // Shells this small cover few rows, so testing them one by one is faster than bisection.
    constexpr std::int64_t small_radius = std::int64_t{5} << Shell::fraction_bits;
    unmet_ = complexes_;
    if (shells.front()->outer_squared <= small_radius * small_radius) {
      for (const BoxedShell* shell : shells) mark_met(*shell, bounds_);
    } else {
      test_by_bisection(shells);
    }
    if (unmet_ == complexes_) return;
    if (meeting_count_ == meeting_.size()) meeting_.emplace_back();
    RestraintRows& meeting = meeting_[meeting_count_++];
    meeting.restraint = shells.front()->restraint;
    for (int row = 0; row < block_rows; ++row) meeting.rows[row] = complexes_[row] ^ unmet_[row];
  }

  /// Clears from `unmet_` the box's complexes that lie in the shell: at most two intervals a row.
  void mark_met(const BoxedShell& boxed, const Bounds& box) {
    const Shell shell = boxed;  // A copy, so that the compiler need not reload it after a store.
    const int start = corner_.x;
    const std::int64_t thickness = shell.outer_squared - shell.inner_squared + 1;
    const Bounds part = intersection(box, boxed.box);
    const Word inside = columns(part);
    for_each_row(part, [&](int row, int y, int z) {
      if ((unmet_[row] & inside) == 0) return;
      const std::int64_t dy = shell.offset(1, y);
      const std::int64_t dz = shell.offset(2, z);
      const std::int64_t room = shell.outer_squared - dy * dy - dz * dz;
      if (room < 0) return;
      Word bits = bits_in(within(shell.centre.x, room), start);
      if (room >= thickness) bits &= ~bits_in(within(shell.centre.x, room - thickness), start);
      unmet_[row] &= ~bits;
    });
  }

  /// A box still to be tested, and the range of `candidates_` whose shells may reach into it.
  struct PendingBox {
    Bounds box;
    std::size_t first;
    std::size_t end;
  };

  /// For an ambiguous restraint, which has many shells. A box is halved until it lies within one
  /// shell, or only a few reach into it. So rows are tested only near the surface of their union.
  void test_by_bisection(Shells shells) {
    constexpr std::size_t few = 4;
    candidates_.assign(shells.begin(), shells.end());
    pending_.assign(1, {bounds_, 0, shells.size()});
    while (!pending_.empty()) {
      PendingBox pending = pending_.back();
      pending_.pop_back();
      if (!keep_near_shells(pending)) continue;
      if (pending.end - pending.first > few) {
        halve(pending);
        continue;
      }
      for (std::size_t i = pending.first; i < pending.end; ++i)
        mark_met(*candidates_[i], pending.box);
    }
  }

  /// Keeps only the shells that reach into the box. If the box lies within one, all its complexes
  /// are marked as met, and the answer is false.
  bool keep_near_shells(PendingBox& pending) {
    const Bounds box = pending.box;
    candidates_.resize(std::max(candidates_.size(), 2 * pending.end - pending.first));
    std::size_t end = pending.end;
    for (std::size_t i = pending.first; i < pending.end; ++i) {
      const BoxedShell& shell = *candidates_[i];
      const DistanceRange range(shell, box);
      if (range.greatest <= shell.outer_squared && range.least >= shell.inner_squared) {
        const Word outside = ~columns(box);
        for_each_row(box, [&](int row, int, int) { unmet_[row] &= outside; });
        return false;
      }
      candidates_[end] = &shell;
      end += range.least <= shell.outer_squared && range.greatest >= shell.inner_squared ? 1 : 0;
    }
    pending = {box, pending.end, end};
    return true;
  }

  void halve(const PendingBox& pending) {
    const Int3 shape = pending.box.shape();
    const int axis = shape.x >= std::max(shape.y, shape.z) ? 0 : shape.y >= shape.z ? 1 : 2;
    std::array<Bounds, 2> halves{pending.box, pending.box};
    halves[1].low[axis] += shape[axis] / 2;
    halves[0].high[axis] = halves[1].low[axis] - 1;
    for (const Bounds& half : halves) {
      const Bounds box = bounds_of(unmet_, half);
      if (box.low.x <= box.high.x) pending_.push_back({box, pending.first, pending.end});
    }
  }

  Int3 corner_;
  Rows complexes_{};
  Bounds bounds_;  ///< Of the complexes.
  Rows unmet_{};   ///< The complexes not yet known to meet the current restraint.
  std::vector<RestraintRows> meeting_;
  std::size_t meeting_count_ = 0;
  std::vector<const BoxedShell*> candidates_;
  std::vector<PendingBox> pending_;
};

}  // namespace sixdock::analysis
