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

/// They move the ligand from where its file has it.
inline std::vector<Motion> sampled_poses(const InteractionProblem& problem, const SetTally& tally) {
  const ComplexList frame{"", problem.ligand_centre};
  std::vector<Motion> poses;
  poses.reserve(tally.sample.size());
  for (const FoundComplex& found : tally.sample) {
    poses.push_back(frame.motion(placed_complex(problem, found)));
  }
  return poses;
}

}  // namespace sixdock::detail
