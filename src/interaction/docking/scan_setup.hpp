// Docking as a scored problem.
#pragma once

#include <vector>

#include "interaction/docking/packing.hpp"
#include "sixdock/scored/problem.hpp"

namespace sixdock::docking {

/// It has only the places from which the ligand can touch the receptor and its links can gain
/// `least_gain`, and so perhaps none. Its rotations are left to the caller.
ScoredProblem scored_problem(const Molecule& receptor, const Molecule& ligand,
                             std::vector<ScoredProblem::Link> links, double least_gain);

}  // namespace sixdock::docking
