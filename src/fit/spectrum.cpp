#include "fit/spectrum.hpp"

#include <algorithm>
#include <cmath>

#include "sixdock/detail/boxes.hpp"

// gemmi's copy, which its own transforms use.
#define POCKETFFT_NO_MULTITHREADING
#include <gemmi/third_party/pocketfft_hdronly.h>

namespace sixdock::fitting {
namespace {

pocketfft::shape_t lengths_of(const Int3& shape) {
  return {static_cast<std::size_t>(shape.z), static_cast<std::size_t>(shape.y),
          static_cast<std::size_t>(shape.x)};
}

template <class T>
pocketfft::stride_t strides_of(const Grid<T>& grid) {
  constexpr std::ptrdiff_t size = sizeof(T);
  return {size * grid.shape.x * grid.shape.y, size * grid.shape.x, size};
}

/// Cut or padded with zeros at its far faces.
Grid<float> in_shape(const Grid<float>& grid, const Int3& shape) {
  Grid<float> made(shape);
  const Int3 shared = min_each(grid.shape, shape);
  detail::for_each_point({1, shared.y, shared.z},
                         [&](const Int3& row) { std::copy_n(&grid[row], shared.x, &made[row]); });
  return made;
}

}  // namespace

Spectrum::Spectrum(const Grid<float>& grid, double spacing)
    : shape_(grid.shape), spacing_(spacing) {
  constexpr int least_side = 16;
  for (int a = 0; a < 3; ++a) padded_[a] = detail::next_smooth(std::max(shape_[a], least_side), 5);
  const int side = std::min({padded_.x, padded_.y, padded_.z});
  thickness_ = 1 / (side * spacing);
  shells_ = side / 2 + 1;
  terms_ = Grid<std::complex<float>>({padded_.x / 2 + 1, padded_.y, padded_.z});
  const Grid<float> real = in_shape(grid, padded_);
  pocketfft::r2c(lengths_of(padded_), strides_of(real), strides_of(terms_), {0, 1, 2}, true,
                 real.values.data(), terms_.values.data(), 1.0F);
}

template <class Visit>
void Spectrum::for_each_term(const Visit& visit) const {
  Triple<std::vector<float>> squares;
  for (int a = 0; a < 3; ++a) {
    for (int k = 0; k < terms_.shape[a]; ++k) {
      const double place = std::min(k, padded_[a] - k) / (padded_[a] * spacing_ * thickness_);
      squares[a].push_back(static_cast<float>(place * place));
    }
  }
  std::size_t i = 0;
  detail::for_each_point(terms_.shape, [&](const Int3& k) {
    const float place = std::sqrt(squares.x[k.x] + squares.y[k.y] + squares.z[k.z]);
    visit(i++, place, k.x == 0 || 2 * k.x == padded_.x ? 1 : 2);
  });
}

Shells Spectrum::sizes() const {
  Shells made(shells_);
  const double share = 1 / static_cast<double>(volume(padded_));
  for_each_term([&](std::size_t, float place, int count) {
    const auto shell = static_cast<std::size_t>(2 * place + 1) / 2;
    if (shell < shells_) made[shell] += count * share;
  });
  return made;
}

Shells Spectrum::cross_power(const Spectrum& other) const {
  Shells sums(shells_);
  Shells counts(shells_);
  for_each_term([&](std::size_t i, float place, int count) {
    const auto shell = static_cast<std::size_t>(2 * place + 1) / 2;
    if (shell >= shells_) return;
    const std::complex<double> a = terms_.values[i];
    const std::complex<double> b = other.terms_.values[i];
    sums[shell] += count * (a.real() * b.real() + a.imag() * b.imag());
    counts[shell] += count;
  });
  for (std::size_t i = 0; i < shells_; ++i) sums[i] /= counts[i];
  return sums;
}

Grid<float> Spectrum::filtered(const Shells& factors) const {
  Shells steps = factors;
  steps.push_back(0);
  Grid<std::complex<float>> terms(terms_.shape);
  for_each_term([&](std::size_t i, float place, int) {
    const auto below = static_cast<std::size_t>(place);
    if (below >= shells_) return;
    const double rise = (steps[below + 1] - steps[below]) * (place - static_cast<float>(below));
    terms.values[i] = terms_.values[i] * static_cast<float>(steps[below] + rise);
  });
  Grid<float> real(padded_);
  pocketfft::c2c(lengths_of(terms.shape), strides_of(terms), strides_of(terms), {0, 1}, false,
                 terms.values.data(), terms.values.data(), 1.0F);
  pocketfft::c2r(lengths_of(padded_), strides_of(terms), strides_of(real), 2, false,
                 terms.values.data(), real.values.data(), 1 / static_cast<float>(volume(padded_)));
  terms = {};
  return in_shape(real, shape_);
}

}  // namespace sixdock::fitting
