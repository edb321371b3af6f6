// What holds a model together. All of it is read from the model itself, so no dictionary is needed.
#pragma once

#include <array>

#include "flex/atoms.hpp"

namespace sixdock::flex {

struct Spring {
  Index a = 0;
  Index b = 0;
  float length = 1;     ///< Å
  float stiffness = 1;  ///< In nats per Å².
};

/// The signed volume that four atoms span. It keeps a centre's hand, and a plane flat.
struct Volume {
  std::array<Index, 4> atoms;
  float volume = 0;  ///< In Å³: six times that of the tetrahedron.
};

/// For each atom, those that the model's file has within a bond's length.
using Bonds = std::vector<std::vector<Index>>;
Bonds bonds_of(const Atoms& atoms);

struct Restraints {
  Bonds bonds;
  std::vector<Spring> covalent;  ///< Bonds, angles, and the diagonals of rings and planes.
  std::vector<Volume> volumes;
  /// Between atoms that are near in the file. These let go when they are stretched far.
  std::vector<Spring> network;
  /// Likewise, but always soft: of side chains, of trimmed residues, and across hinges.
  std::vector<Spring> loose;

  explicit Restraints(const Atoms& atoms);
};

// These give the cost in nats, and add its gradient.
double harmonic_cost(const std::vector<Spring>& springs, float weight, const Points& at,
                     Points& gradient);
/// A spring pulls hardest when it is about `slack` Å off, and less and less beyond.
double yielding_cost(const std::vector<Spring>& springs, float weight, float slack,
                     const Points& at, Points& gradient);
double volume_cost(const std::vector<Volume>& volumes, float weight, const Points& at,
                   Points& gradient);

}  // namespace sixdock::flex
