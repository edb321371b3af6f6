// From a complex as a scan knows it, by indices, to its position and matrix.
#pragma once

#include "sixdock/complexes.hpp"
#include "sixdock/interaction/problem.hpp"

namespace sixdock::detail {

inline ListedComplex placed_complex(const InteractionProblem& problem, const FoundComplex& found) {
  Grid<char> grid;
  grid.shape = problem.shape;
  return {0, found.rotation, static_cast<int>(found.level),
          problem.lattice.position(grid.point(found.point)),
          problem.rotations.matrix(found.rotation)};
}

}  // namespace sixdock::detail
