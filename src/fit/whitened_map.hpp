// A map as the likelihood sees it.
//
// Where the model is not, the map is taken for noise with the map's own spectrum: other subunits
// and real noise alike. Dividing by that spectrum makes all terms count alike, however the map was
// sharpened. The best test for a model is then one sum, over its atoms, of the `matched` map.
#pragma once

#include "fit/envelope.hpp"
#include "fit/spectrum.hpp"

namespace sixdock::fitting {

/// The part of a map's power that is signal, by frequency: 2 FSC / (1 + FSC) of its half maps.
struct Reliability {
  Shells shares;  ///< Empty if it is not known.
  double thickness = 1;

  double at(double frequency) const;
};

struct WhitenedMap {
  struct Voxel {
    float matched = 0;   ///< Its variance in the molecule is 1.
    float variance = 0;  ///< Of the whitened map nearby, as a part of that in the whole molecule.
  };

  Grid<Voxel> voxels;  ///< The outermost are zeros.
  Map whitened;        ///< On the same lattice. This is what a scan searches.
  /// The part of the matched map's variance that lies in each shell.
  Shells power;
  double thickness = 1;    ///< Of a shell, in 1/Å.
  double resolution = 1;   ///< Å
  double term_volume = 1;  ///< In Å³: so much of the map holds one independent term.
};

/// Of a map whose background is zero, and which a Gaussian of `blur` Å has smoothed. The signal is
/// expected to fade at about `resolution`. An empty envelope stands for all the map.
WhitenedMap whitened(const Map& whole, double blur, double resolution, const Envelope& envelope,
                     const Reliability& reliability);

/// In Å: where the map's spectrum ends, or its molecule's sinks into its solvent's.
double apparent_resolution(const Map& whole, const Envelope& envelope);

/// From two independent reconstructions on one grid, within the envelope.
Reliability reliability_of(const Map& a, const Map& b, const Envelope& envelope);

}  // namespace sixdock::fitting
