// The map's part of the target: the likelihood of the map, given atoms that are free to move.
//
// In each shell the map is the model's density times a factor, plus noise. Both are measured round
// the model as it stands. The gain is then a sum over the atoms of one filtered map, less a term
// for the model's own overlap, without which atoms would crowd into the strongest density.
#pragma once

#include "fit/spectrum.hpp"
#include "flex/atoms.hpp"

namespace sixdock::flex {

using fitting::Shells;
using fitting::Spectrum;

/// The shells between two resolutions, in Å.
struct Band {
  double finest = 1;
  double coarsest = INFINITY;

  /// All that are coarser than these.
  Band within() const { return {coarsest}; }
};

/// What atoms climb. It holds near the positions for which it was made.
struct Pull {
  InterpolatedMap matched;
  std::vector<float> strengths;  ///< Of each atom, against carbon's.
  Points origins;
  Points crowding;      ///< The gradient of the model's own overlap, there.
  float stiffness = 0;  ///< In nats per Å²: with what it holds an atom, on average.
  /// For each group, the density that it has as a part of what it should have.
  std::vector<float> support;
  std::vector<float> b_factors;  ///< In Å²: those that would account for that.

  /// In nats. It adds the gradient.
  double cost(const Points& at, Points& gradient) const;
};

/// The part of a map that lies round some atoms.
class LocalMap {
 public:
  /// `map` has its background at 0. The neighbours' density is taken from it.
  LocalMap(Map map, double resolution, const Atoms& atoms, const Points& at,
           const Surroundings& surroundings);

  /// From the shells out to the band's finest, towards which they fade.
  Pull pull(const Atoms& atoms, const Points& at, const Band& band) const;

  /// The finest shells that hold signal, and so many of them as hold that part of the gain.
  Band outer_shells(const Atoms& atoms, const Points& at, double part) const;

  struct Agreement {
    double correlation = 0;
    double gain = 0;  ///< In nats.
  };
  Agreement agreement(const Atoms& atoms, const Points& at, const Band& band) const;

 private:
  /// Of the map on a model, shell by shell.
  struct Regression {
    Shells correlations;
    Shells factors;
    Shells noise;  ///< For each voxel.
  };

  Spectrum spectrum_of(const Points& at, const std::vector<float>& strengths) const;
  Regression regression_on(const Spectrum& model) const;
  double frequency(std::size_t shell) const {
    return static_cast<double>(shell) * whole_.thickness();
  }

  Map map_;
  Grid<float> mask_;
  double masked_voxels_ = 0;
  Spectrum whole_;
  Spectrum masked_;
  Shells sizes_;
  Shells power_;  ///< Of the masked map.
};

}  // namespace sixdock::flex
