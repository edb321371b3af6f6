// Problems with just enough in them to give a partial result its shape.
#pragma once

#include "sixdock/partial_bytes.hpp"

namespace sixdock::testing {

inline RotationSet three_orbits() {
  return {.orbit_size = 24, .bases = std::vector<Mat3>(3)};
}

inline InteractionProblem tiny_interaction() {
  InteractionProblem problem{.rotations = three_orbits(), .shape = {3, 2, 1}};
  problem.restraints.resize(2);
  const Analyses all{true, ResidueSelection{{0}, {0}}, 1, ComplexListing{}};
  problem.analyses = detail::AnalysisProblem{all};
  return problem;
}

inline DensityProblem tiny_density() {
  return {.rotations = three_orbits(), .target = Grid<float>({3, 2, 1}), .candidates = {1, 2, 5}};
}

inline ScoredProblem tiny_scored() {
  return {.rotations = three_orbits(), .channels = {{Grid<float>({3, 2, 1})}}, .places = {1, 2, 5}};
}

}  // namespace sixdock::testing
