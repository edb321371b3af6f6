// What an atom of the ligand scores at each place. Reading it is most of a docking's time.
#pragma once

#include <span>

#include "rigid/interpolated_map.hpp"

namespace sixdock::docking {

class Field {
 public:
  Field() = default;
  /// Where the processor has AVX2 it reads two places at once, with the same result to the bit.
  explicit Field(const Map& map, bool may_use_avx2 = true);

  /// As fitting::mean_over(). The offsets have a fourth part of 1, and there is at least one.
  fitting::ValueAndGradient mean_over(std::span<const fitting::Float4> offsets,
                                      const fitting::Pose& pose) const;

 private:
  // Only one of these is filled.
  fitting::InterpolatedMap plain_;
  Map padded_;
};

}  // namespace sixdock::docking
