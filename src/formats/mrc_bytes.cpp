#include "formats/mrc_bytes.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

namespace sixdock::detail {
namespace {

float as_unsigned(float value) {
  return value < 0 ? value + 256 : value;
}

/// How many voxels have each value, from the lowest of a byte's range to the highest.
using ByteCounts = std::array<std::size_t, 256>;

/// A mask has the lowest value outside, and inside one value that is far commoner than those which
/// noise would also give. Here that value must lie in the upper half of the range.
bool looks_like_mask(const ByteCounts& counts) {
  std::size_t top = 255;
  while (top > 0 && counts[top] == 0) --top;
  return top >= 128 && counts[0] > 0 && counts[top] > 4 * (counts[top - 1] + counts[1]);
}

/// Density is smooth, and read the wrong way it jumps from one end of the range to the other.
bool is_smoother_unsigned(const std::vector<float>& values) {
  double gain = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const float step = values[i] - values[i - 1];
    const float unsigned_step = as_unsigned(values[i]) - as_unsigned(values[i - 1]);
    gain += step * step - unsigned_step * unsigned_step;
  }
  return gain > 0;
}

bool looks_unsigned(const std::vector<float>& values) {
  ByteCounts counts{};
  for (const float value : values) ++counts[static_cast<std::size_t>(as_unsigned(value))];
  // Masks come first, since they do jump.
  if (looks_like_mask(counts)) return true;
  std::rotate(counts.begin(), counts.begin() + 128, counts.end());
  return !looks_like_mask(counts) && is_smoother_unsigned(values);
}

}  // namespace

bool restore_bytes(Grid<float>& grid, ByteStorage storage) {
  std::vector<float>& values = grid.values;
  if (storage == ByteStorage::imod_signed) {
    // A background of exactly 0 is another program's, which has copied IMOD's header.
    if (std::ranges::min(values) == 0) return false;
    for (float& value : values) value += 128;
    return false;
  }
  if (storage == ByteStorage::unknown && !looks_unsigned(values)) return false;
  std::ranges::transform(values, values.begin(), as_unsigned);
  return storage == ByteStorage::unknown;
}

}  // namespace sixdock::detail
