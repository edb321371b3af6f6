// How well the ligand packs against the receptor, in any pose.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "interaction/docking/beads.hpp"
#include "rigid/shape.hpp"

namespace sixdock::docking {

/// A blurred score leads to a site from far away, and a sharp one tells the right site from others.
enum Detail : std::uint8_t { coarse, medium, fine };

/// The volumes that make a placement a complex, in Å³.
struct Overlap {
  double clash = 0;
  double contact = 0;
};

/// Hydrogens and waters are left out: a crystal's waters fill the very place that a partner takes.
class Packing {
 public:
  Packing(const Structure& receptor, const Structure& ligand, double interaction_radius);

  const Shape& ligand() const { return shape_; }
  /// Turns the ligand to axes that its atoms define, and so undoes how its file has turned it.
  const Mat3& own_axes() const { return own_axes_; }

  std::size_t beads(Detail detail) const { return levels_[detail].beads.size(); }

  /// Shape complementarity: pairs of atoms gain when they are near, and lose when they overlap.
  ValueAndGradient score(const Pose& pose, Detail detail) const;
  Overlap overlap(const Pose& pose) const;

 private:
  struct Level {
    InterpolatedMap field;  ///< What an atom of the ligand scores at each place.
    Beads beads;            ///< They stand for the ligand's atoms.
  };

  Structure ligand_;
  Shape shape_;
  Mat3 own_axes_;
  std::array<Level, 3> levels_;
  Map clearance_;  ///< Each place's distance from the receptor, to about 2 Å.
  double interaction_radius_;

  Grid<std::uint8_t> layers_;  ///< 2 in the receptor's core, 1 in the rest of its reach, else 0.
  Lattice layers_lattice_;
  Beads filling_;  ///< Points that fill the ligand evenly.
  double volume_per_point_ = 0;
};

}  // namespace sixdock::docking
