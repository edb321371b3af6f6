// The listing of complexes: sampling them during a scan.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "interaction/listing/tally.hpp"
#include "plugin_errors.hpp"
#include "sixdock/detail/bit_grid.hpp"

namespace sixdock::analysis {

/// Fills in a partial result's `listing`.
class ComplexSampler {
 public:
  ComplexSampler(const Int3& shape, ListingTally& tally)
      : shape_(shape), tally_(tally), hash_limits_(tally.count.size(), highest_hash) {}

  /// `count` is the rotation's complexes by level. `complex_rows` must hold all those from level 1
  /// or the lowest listed level up.
  void add(std::size_t rotation, std::span<const std::uint64_t> count,
           std::span<const ComplexRow> complex_rows, const detail::BitGrid& complexes) {
    for (std::size_t k = 0; k < count.size(); ++k) tally_.count[k] += count[k];
    const int lowest = lowest_listed_level(tally_);
    for (const ComplexRow& complex_row : complex_rows) {
      if (complex_row.level >= lowest) take(complex_row, rotation);
    }
    if (lowest == 0) take_level_zero(rotation, complex_rows, complexes);
    if (tally_.complexes.size() > trim_at_) trim();
  }

  void trim() {
    constexpr std::size_t most_held = 50'000'000;
    hash_limits_ = trim_listing(tally_);
    trim_at_ = 2 * tally_.complexes.size() + 1024;
    if (tally_.complexes.size() <= most_held) return;
    plugin::fail("there are over 50 million complexes to list; raise " +
                     option("list_complexes", "-wc") + " or set " + option("max_complexes"),
                 Error::Kind::input);
  }

 private:
  void take(const ComplexRow& complex_row, std::size_t rotation) {
    add_to_sample(complex_row, rotation, shape_, hash_limits_[complex_row.level], tally_.complexes);
  }

  /// Level 0 comes in no rows: it is what remains of all complexes when the others are cleared.
  void take_level_zero(std::size_t rotation, std::span<const ComplexRow> others,
                       detail::BitGrid rest) {
    for (const ComplexRow& complex_row : others) {
      rest.row(complex_row.start.y, complex_row.start.z)[complex_row.start.x / 64] &=
          ~complex_row.bits;
    }
    detail::for_each_point({rest.row_words, shape_.y, shape_.z}, [&](const Int3& word) {
      take({{64 * word.x, word.y, word.z}, 0, rest.row(word.y, word.z)[word.x]}, rotation);
    });
  }

  Int3 shape_;
  ListingTally& tally_;
  std::vector<std::uint64_t> hash_limits_;
  std::size_t trim_at_ = 0;
};

}  // namespace sixdock::analysis
