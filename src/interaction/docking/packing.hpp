// How well the ligand packs against the receptor: soft shape, charge and desolvation.
//
// The score is a sum over pairs of atoms, in nats against a complex that merely touches. Each term
// is a product of a weight of each atom, as in PIPER (Kozakov and others, 2006). So the receptor
// makes a field for each channel, which the ligand's atoms read.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "interaction/docking/atom_weights.hpp"
#include "rigid/float4.hpp"
#include "rigid/points.hpp"

namespace sixdock::docking {

using rigid::Float4;
using rigid::Pose;
using rigid::ValueAndGradient;

/// Shape, charge, hydrophobicity and bare main chain: one Float4 holds a value of each.
inline constexpr int channels = 4;
inline constexpr double contact_range = 6.5;  ///< Å. Beyond it, only charges count.
inline constexpr double charge_range = 12;    ///< Å

/// Without hydrogens and waters: a crystal's waters fill the very place that a partner takes.
struct Molecule {
  explicit Molecule(const Structure& structure);

  Structure heavy;
  std::vector<AtomWeights> weights;
};

/// How nearly the molecules have the shapes that they take in the complex.
struct Shapes {
  double contact_gain;  ///< In nats, for a pair of atoms that touch.
  double overlap_cost;  ///< For a pair at one place.
  double diameter;      ///< In Å. Nearer atoms overlap.
  bool side_chains_move;

  /// What an atom reads each channel with.
  Float4 weights(const AtomWeights& atom) const {
    return Float4{side_chains_move ? atom.firmness : 1, atom.charge, atom.hydrophobicity,
                  atom.bare_main_chain};
  }
};
/// Molecules that were solved or predicted apart.
inline constexpr Shapes free_shapes{0.007, 0.22, 3.75, true};
/// Molecules that were cut from their complex, or that hardly change.
inline constexpr Shapes bound_shapes{0.025, 1.5, 3.2, false};

/// The receptor's field at the points of a box.
Grid<Float4> field_of(const Molecule& receptor, const Shapes& shapes, const Lattice& lattice,
                      const Int3& box);

/// The score off the grid. The ligand's atoms are offsets from the centre that a pose places.
class Packing {
 public:
  Packing(const Molecule& receptor, const Molecule& ligand, const Shapes& shapes);

  /// Scores poses that lie close together, as those of one climb do. It reads only the atoms that
  /// are near the receptor, and picks those anew when the pose has moved far.
  class Reader {
   public:
    explicit Reader(const Packing& packing) : packing_(packing) {}
    ValueAndGradient operator()(const Pose& pose);

   private:
    const Packing& packing_;
    std::optional<Pose> picked_at_;
    rigid::WeightedPoints near_;
    std::vector<Float4> weights_;  ///< Of those.
  };

 private:
  struct Probe {
    Float4 weights;
    std::uint8_t feels;  ///< The least `nearness_` at which it scores.
  };

  Lattice lattice_;
  Grid<Float4> field_;
  Grid<std::uint8_t> nearness_;  ///< 2 within `contact_range`, else 1 near a charge, else 0.
  rigid::WeightedPoints atoms_;  ///< The ligand's.
  std::vector<Probe> probes_;    ///< One for each.
  double radius_ = 0;            ///< The ligand's, of gyration.
};

}  // namespace sixdock::docking
