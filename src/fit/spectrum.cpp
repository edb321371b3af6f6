#include "fit/spectrum.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace sixdock::fitting {
namespace {

Int3 padded_shape(const Int3& shape) {
  constexpr int least_side = 16;
  Int3 padded;
  for (int a = 0; a < 3; ++a) padded[a] = detail::next_smooth(std::max(shape[a], least_side), 5);
  return padded;
}

/// How many terms of an axis have the frequency of term k: itself, and perhaps -k.
int alike(int k, int length) {
  return k == 0 || 2 * k == length ? 1 : 2;
}

/// Far quicker than lround().
int nearest_shell(float place) {
  return static_cast<int>(2 * place + 1) / 2;
}

}  // namespace

Spectrum::Spectrum(const Grid<float>& grid, double spacing)
    : shape_(grid.shape), terms_(grid, padded_shape(grid.shape)) {
  const Int3& padded = terms_.shape();
  const int side = std::min({padded.x, padded.y, padded.z});
  thickness_ = 1 / (side * spacing);
  shells_ = side / 2 + 1;
  for (int a = 0; a < 3; ++a) {
    for (int k = 0; k < padded[a]; ++k) {
      const double place = std::min(k, padded[a] - k) * static_cast<double>(side) / padded[a];
      squares_[a].push_back(static_cast<float>(place * place));
    }
  }
  squares_.y.resize(static_cast<std::size_t>(terms_.row_blocks()) * terms_.lanes(),
                    static_cast<float>(side * side));
}

Shells Spectrum::sizes() const {
  const Int3& padded = terms_.shape();
  Shells made(shells_ + 1);
  for (int kz = 0; 2 * kz <= padded.z; ++kz) {
    for (int kx = 0; 2 * kx <= padded.x; ++kx) {
      const int count = alike(kx, padded.x) * alike(kz, padded.z);
      for (int ky = 0, shell = 0; 2 * ky <= padded.y && shell < shells_; ++ky) {
        shell = std::min(nearest_shell(std::sqrt(squares_.x[kx] + squares_.z[kz] + squares_.y[ky])),
                         shells_);
        made[shell] += count * alike(ky, padded.y);
      }
    }
  }
  made.pop_back();
  for (double& one : made) one /= static_cast<double>(volume(padded));
  return made;
}

template <class Visit>
void Spectrum::for_each_element(int kz, int block, const Visit& visit) const {
  const int length = terms_.shape().x;
  const int lanes = terms_.lanes();
  const float* const of_y = squares_.y.data() + static_cast<std::ptrdiff_t>(block) * lanes;
  const float least = *std::min_element(of_y, of_y + lanes);
  std::array<float, cpu::most_lanes> places{};
  for (int kx = 0; 2 * kx <= length; ++kx) {
    const float across = squares_.x[kx] + squares_.z[kz];
    if (across + least >= static_cast<float>(shells_ * shells_)) return;
    for (int lane = 0; lane < lanes; ++lane) {
      places[lane] = std::min(std::sqrt(across + of_y[lane]), static_cast<float>(shells_));
    }
    visit(kx, kx == 0 ? 0 : length - kx, places);
  }
}

Shells Spectrum::cross_power(const Spectrum& other) const {
  const Int3& padded = terms_.shape();
  const std::ptrdiff_t lanes = terms_.lanes();
  std::vector<double> by_lane((shells_ + 1) * lanes);  // So that no sum waits for the one before.
  for (int kz = 0; kz < terms_.slabs(); ++kz) {
    for (int block = 0; block < terms_.row_blocks(); ++block) {
      const float* const a = terms_.line(kz, block);
      const float* const b = other.terms_.line(kz, block);
      for_each_element(kz, block, [&](int kx, int opposite, const auto& places) {
        const double count = alike(kz, padded.z) * (kx == opposite ? 0.5 : 1);
        for (std::ptrdiff_t lane = 0; lane < lanes; ++lane) {
          const auto product = [&](int k) {
            const std::ptrdiff_t re = 2 * lanes * k + lane;
            return double{a[re]} * b[re] + double{a[re + lanes]} * b[re + lanes];
          };
          by_lane[nearest_shell(places[lane]) * lanes + lane] +=
              count * (product(kx) + product(opposite));
        }
      });
    }
  }
  Shells made = sizes();
  for (int i = 0; i < shells_; ++i) {
    const auto first = by_lane.begin() + i * lanes;
    made[i] =
        std::accumulate(first, first + lanes, 0.0) / made[i] / static_cast<double>(volume(padded));
  }
  return made;
}

Grid<float> Spectrum::filtered(const Shells& factors) const {
  std::vector<float> steps(factors.begin(), factors.end());
  steps.resize(shells_ + 2);
  const std::ptrdiff_t lanes = terms_.lanes();
  const auto factors_of = [&](int kz, int block, float* to) {
    std::fill_n(to, lanes * terms_.shape().x, 0.0F);
    for_each_element(kz, block, [&](int kx, int opposite, const auto& places) {
      for (std::ptrdiff_t lane = 0; lane < lanes; ++lane) {
        const int below = static_cast<int>(places[lane]);
        const float part = places[lane] - static_cast<float>(below);
        to[kx * lanes + lane] = to[opposite * lanes + lane] =
            steps[below] + (steps[below + 1] - steps[below]) * part;
      }
    });
  };
  return terms_.filtered(factors_of, shape_);
}

}  // namespace sixdock::fitting
