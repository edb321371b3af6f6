// Choosing a few tight boxes for an interaction-space problem.
//
// The transforms are complex, and the data real, so a box is *folded*: point x of it holds the
// translations x and x + shape.x.
#pragma once

#include <vector>

#include "cpu/orbit.hpp"
#include "sixdock/interaction/problem.hpp"

namespace sixdock::cpu {

/// The translations at which a ligand within `ligand` can touch the receptor, and one more along x
/// and z for the differences.
Bounds window(const InteractionProblem& problem, const Bounds& ligand);

constexpr bool holds(const Int3& box, const Int3& window_shape) {
  return 2 * box.x >= window_shape.x && box.y >= window_shape.y && box.z >= window_shape.z;
}

/// From the cheapest to the dearest. One of them holds the window of any rotation.
std::vector<Int3> choose_boxes(const InteractionProblem& problem, int lanes);

}  // namespace sixdock::cpu
