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
  for (int axis = 0; axis < 3; ++axis) {
    const Grid<float> before = squares;
    const std::ptrdiff_t stride = stride_of(set, axis);
    for_each_point(set.shape, [&](const Int3& t) {
      const float* const here = &before[t];
      float least = *here;
      const int last = std::min(reach, set.shape[axis] - 1 - t[axis]);
      for (int step = -std::min(reach, t[axis]); step <= last && least > 0; ++step) {
        least = std::min(least, here[step * stride] + static_cast<float>(step * step));
      }
      squares[t] = least;
    });
  }
  std::ranges::transform(squares.values, set.values.begin(),
                         [&](float square) { return square <= radius * radius; });
  return set;
}

}  // namespace sixdock::fitting
