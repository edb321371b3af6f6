// One rotation's complexes as rows of bits along x, and which bits of a row lie in a shell.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "sixdock/detail/spheres.hpp"
#include "sixdock/interaction/problem.hpp"

namespace sixdock::analysis {

using detail::Bounds;
using detail::Shell;
using Word = std::uint64_t;

/// Up to 64 complexes that meet `level` restraints. Bit b is the translation start + (b, 0, 0).
struct ComplexRow {
  Int3 start;
  int level = 0;
  Word bits = 0;

  Bounds bounds() const {
    return {start + Int3{std::countr_zero(bits), 0, 0},
            start + Int3{63 - std::countl_zero(bits), 0, 0}};
  }
};

/// Complexes of one level that follow one another along x.
struct ComplexRun {
  Int3 first;
  int length = 0;
};

template <class Visit>
void for_each_bit(Word bits, Visit&& visit) {
  for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

template <class Visit>
void for_each_run(const ComplexRow& complex_row, Visit&& visit) {
  for (Word bits = complex_row.bits; bits != 0; bits &= bits + (bits & -bits)) {
    const int first = std::countr_zero(bits);
    visit(ComplexRun{complex_row.start + Int3{first, 0, 0}, std::countr_one(bits >> first)});
  }
}

/// An empty box, from which joined() can grow a bounding box.
inline constexpr Bounds empty_bounds{detail::whole_lattice.high, detail::whole_lattice.low};

inline Bounds intersection(const Bounds& a, const Bounds& b) {
  return {max_each(a.low, b.low), min_each(a.high, b.high)};
}

/// Both ends included.
struct Interval {
  int first = 0;
  int last = 0;
};

/// Along one axis, the lattice points whose squared offset from `centre` is at most `room`, which
/// is not negative. Both are in a Shell's fixed point.
inline Interval within(std::int64_t centre, std::int64_t room) {
  auto root = static_cast<std::int64_t>(std::sqrt(static_cast<double>(room)));
  root -= root * root > room ? 1 : 0;  // Rounding can only have raised it.
  return {static_cast<int>(-((root - centre) >> Shell::fraction_bits)),
          static_cast<int>((centre + root) >> Shell::fraction_bits)};
}

/// The interval's bits in the word that starts at x = `start`.
inline Word bits_in(const Interval& interval, int start) {
  const auto from = [](int bit) { return (bit < 64 ? ~Word{0} : 0) << (std::max(bit, 0) & 63); };
  return from(interval.first - start) & ~from(interval.last + 1 - start);
}

/// The least and the greatest squared distance from a shell's centre to a box.
struct DistanceRange {
  std::int64_t least = 0;
  std::int64_t greatest = 0;

  DistanceRange(const Shell& shell, const Bounds& box) {
    add(shell.offset(0, box.low.x), shell.offset(0, box.high.x));
    add(shell.offset(1, box.low.y), shell.offset(1, box.high.y));
    add(shell.offset(2, box.low.z), shell.offset(2, box.high.z));
  }

 private:
  void add(std::int64_t low, std::int64_t high) {
    const std::int64_t near = std::max(std::max(low, -high), std::int64_t{0});
    const std::int64_t far = std::max(-low, high);
    least += near * near;
    greatest += far * far;
  }
};

}  // namespace sixdock::analysis
