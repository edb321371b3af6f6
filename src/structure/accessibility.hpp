// Solvent accessibility, by Shrake and Rupley's method: the share of each atom's dots that no
// other atom covers. Radii and reference areas are those that FreeSASA uses by default.
#pragma once

#include <cstddef>
#include <vector>

#include "structure/atoms.hpp"
#include "structure/neighbours.hpp"

namespace sixdock::detail {

/// The amino acids and nucleotides of a structure, which must outlive it. Hydrogens, waters, ions
/// and bound molecules are left out, so they bury nothing.
class SolventAccessibility {
 public:
  explicit SolventAccessibility(const Structure& structure);

  /// One for each residue.
  const AtomList& backbone_atoms() const { return backbone_atoms_; }
  std::size_t atom_count() const { return spheres_.size(); }

  /// A residue with no reference area is compared with itself between its two neighbours alone.
  double relative_accessibility(std::size_t residue) const;

 private:
  struct Sphere {
    Vec3 centre;
    double radius;
    std::size_t residue;
  };

  /// With only the residues that are up to `reach` away in the sequence.
  double area(std::size_t residue, std::size_t reach) const;
  double bare_area(const Sphere& sphere, std::vector<Sphere> near) const;

  AtomList backbone_atoms_;
  std::vector<std::size_t> first_sphere_;  ///< Each residue's first; last, the number of all.
  std::vector<Sphere> spheres_;
  NeighbourSearch search_{{}, 0};
  std::vector<Vec3> dots_;
};

}  // namespace sixdock::detail
