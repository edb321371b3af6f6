#include "fit/masks.hpp"

#include <algorithm>

#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {

// The squared distance to the set is a sum over the axes, so it is found one axis at a time.
Mask dilated(Mask set, double radius) {
  const int reach = static_cast<int>(radius);
  if (reach == 0) return set;
  Grid<float> squares(set.shape);
  std::ranges::transform(set.values, squares.values.begin(),
                         [](std::uint8_t in) { return in != 0 ? 0 : INFINITY; });
  Grid<float> before(set.shape);
  for (int axis = 0; axis < 3; ++axis) {
    before.values = squares.values;
    const std::ptrdiff_t stride = stride_of(set, axis);
    const std::ptrdiff_t line = stride * set.shape[axis];  // All that shares the later axes.
    for (std::ptrdiff_t start = 0; start < std::ssize(set.values); start += line) {
      const float* const from = before.values.data() + start;
      float* const to = squares.values.data() + start;
      for (int step = 1; step <= std::min(reach, set.shape[axis] - 1); ++step) {
        if (axis > 0) allow_interruption();
        const std::ptrdiff_t apart = step * stride;
        const auto square = static_cast<float>(step * step);
        for (std::ptrdiff_t i = apart; i < line; ++i)
          to[i] = std::min(to[i], from[i - apart] + square);
        for (std::ptrdiff_t i = apart; i < line; ++i)
          to[i - apart] = std::min(to[i - apart], from[i] + square);
      }
    }
  }
  std::ranges::transform(squares.values, set.values.begin(),
                         [&](float square) { return square <= radius * radius; });
  return set;
}

}  // namespace sixdock::fitting
