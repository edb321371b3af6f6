// The verdict on one map's fit into another, and its words.
#pragma once

#include "sixdock/fit/superposition.hpp"

namespace sixdock::judging {

/// `fit` is that of the pseudo-atoms. They stand for the model, or if `is_swapped` for the map.
Assessment assessment_of(const Superposition& found, const FitResult& fit, bool is_swapped);

}  // namespace sixdock::judging
