// A molecule's backbone as lines, for drawing.
#pragma once

#include <vector>

#include "sixdock/structure.hpp"

namespace sixdock {

/// One trace for each unbroken stretch of polymer, through its CA, C4' or P atoms. A heavy atom of
/// any other residue but water is a trace by itself, and so is every atom if there is nothing else.
std::vector<std::vector<Vec3>> backbone_traces(const Structure& structure);

}  // namespace sixdock
