// A map's Fourier transform, seen shell by shell.
#pragma once

#include <vector>

#include "cpu/fft/real.hpp"

namespace sixdock::fitting {

/// A value for each shell of a spectrum. Shell i lies at the frequency i * thickness().
using Shells = std::vector<double>;

class Spectrum {
 public:
  /// The grid is padded with zeros to a size that transforms fast. `spacing` is in Å.
  Spectrum(const Grid<float>& grid, double spacing);

  /// In 1/Å: the coarsest step between frequencies, so that no shell is empty.
  double thickness() const { return thickness_; }
  /// The part of all terms that lies in each shell. The shells end at the Nyquist frequency.
  Shells sizes() const;
  /// Each shell's mean of this times the conjugate of another of the same shape.
  Shells cross_power(const Spectrum& other) const;
  Shells power() const { return cross_power(*this); }
  /// The grid, with its terms multiplied by a factor that is interpolated between shells.
  Grid<float> filtered(const Shells& factors) const;

 private:
  /// Calls visit(kx, -kx, each lane's place among the shells) along half a line, until the shells
  /// end.
  template <class Visit>
  void for_each_element(int kz, int block, const Visit& visit) const;

  Int3 shape_;  ///< Of the grid as it was given.
  cpu::RealTransform terms_;
  double thickness_;
  int shells_;
  Triple<std::vector<float>> squares_;  ///< Of each term's frequency along an axis, in shells.
};

}  // namespace sixdock::fitting
