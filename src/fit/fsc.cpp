#include "fit/fsc.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

// gemmi's copy, which its own transforms use.
#define POCKETFFT_NO_MULTITHREADING
#include <gemmi/third_party/pocketfft_hdronly.h>

namespace sixdock::fitting {

// The two grids go through one transform, as its real and imaginary parts.
std::vector<FscShell> shell_correlations(const Grid<float>& a, const Grid<float>& b, double spacing,
                                         double finest) {
  using namespace detail;
  using Complex = std::complex<float>;
  const Int3 shape{next_smooth(a.shape.x, 5), next_smooth(a.shape.y, 5), next_smooth(a.shape.z, 5)};
  Grid<Complex> both(shape);
  for_each_point(a.shape, [&](const Int3& t) { both[t] = {a[t], b[t]}; });
  constexpr std::ptrdiff_t size = sizeof(Complex);
  const pocketfft::stride_t strides{size, size * shape.x, size * shape.x * shape.y};
  const pocketfft::shape_t lengths{static_cast<std::size_t>(shape.x),
                                   static_cast<std::size_t>(shape.y),
                                   static_cast<std::size_t>(shape.z)};
  pocketfft::c2c(lengths, strides, strides, {0, 1, 2}, true, both.values.data(), both.values.data(),
                 1.0F);

  // A shell is as thick as the coarsest step between frequencies, so that none is empty.
  const double limit = 1 / std::max(finest, 2 * spacing);
  const double thickness =
      std::max(1 / (std::min({shape.x, shape.y, shape.z}) * spacing), limit / 40);
  std::vector<Vec3> sums(static_cast<std::size_t>(limit / thickness) + 1);  // Of ab, aa and bb.
  for_each_point(shape, [&](const Int3& k) {
    Vec3 frequency;
    for (int i = 0; i < 3; ++i)
      frequency[i] = std::min(k[i], shape[i] - k[i]) / (shape[i] * spacing);
    const auto shell = static_cast<std::size_t>(std::lround(length(frequency) / thickness));
    if (shell >= sums.size()) return;
    const Complex opposite = std::conj(both[wrap(-k, shape)]);
    const Complex of_a = both[k] + opposite;
    const Complex of_b{(both[k] - opposite).imag(), -(both[k] - opposite).real()};
    const double shared = of_a.real() * of_b.real() + of_a.imag() * of_b.imag();
    sums[shell] = sums[shell] + Vec3{shared, std::norm(of_a), std::norm(of_b)};
  });
  std::vector<FscShell> shells;
  for (std::size_t i = 1; i < sums.size(); ++i) {
    const double scale = std::sqrt(sums[i].y * sums[i].z);
    shells.push_back({1 / (static_cast<double>(i) * thickness), scale > 0 ? sums[i].x / scale : 0});
  }
  return shells;
}

}  // namespace sixdock::fitting
