// The verdict on a fit and on an assembly, and its words.
#pragma once

#include <string>

#include "sixdock/fit/assemble.hpp"

namespace sixdock::judging {

/// Such as "0.93". One that is not sure never reads as if it were.
std::string probability_text(double probability);

/// Says how the map was corrected, in the headline too.
void add_corrections(Assessment& made, const Calibration& map);

/// Each is sure if there is an answer and no doubt.
Assessment assessment_of(const FitResult& fit);
Assessment assessment_of(const Assembly& assembly);

}  // namespace sixdock::judging
