#include "fit/fsc.hpp"

#include <algorithm>
#include <cmath>

#include "fit/spectrum.hpp"

namespace sixdock::fitting {

std::vector<FscShell> shell_correlations(const Grid<float>& a, const Grid<float>& b, double spacing,
                                         double finest) {
  constexpr double most_shells = 40;
  const Spectrum of_a(a, spacing);
  const Spectrum of_b(b, spacing);
  const Shells sizes = of_a.sizes();
  const Shells shared = of_a.cross_power(of_b);
  const Shells power_a = of_a.power();
  const Shells power_b = of_b.power();
  const auto last =
      std::min(static_cast<std::size_t>(1 / (finest * of_a.thickness())), sizes.size() - 1);
  const auto step = static_cast<std::size_t>(std::ceil(static_cast<double>(last) / most_shells));
  std::vector<FscShell> shells;
  for (std::size_t end = step; step > 0 && end <= last; end += step) {
    Vec3 sums;
    for (std::size_t i = end + 1 - step; i <= end; ++i) {
      sums = sums + Vec3{shared[i], power_a[i], power_b[i]} * sizes[i];
    }
    const double middle = static_cast<double>(2 * end + 1 - step) / 2 * of_a.thickness();
    const double scale = std::sqrt(sums.y * sums.z);
    shells.push_back({1 / middle, scale > 0 ? sums.x / scale : 0});
  }
  return shells;
}

void fade_the_unexplained(Grid<float>& map, const Grid<float>& model, const Grid<float>& mask,
                          double spacing) {
  const Spectrum of_model(model, spacing);
  const Shells power = of_model.power();
  Shells factors = Spectrum(map, spacing).cross_power(of_model);
  for (std::size_t i = 0; i < factors.size(); ++i) {
    factors[i] = power[i] > 0 ? factors[i] / power[i] : 0;
  }
  const Grid<float> explained = of_model.filtered(factors);
  for (std::size_t i = 0; i < map.values.size(); ++i) {
    map.values[i] = std::lerp(explained.values[i], map.values[i], mask.values[i]);
  }
}

}  // namespace sixdock::fitting
