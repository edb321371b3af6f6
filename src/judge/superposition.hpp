// The verdict on one map's fit into another, and its words.
#pragma once

#include "sixdock/fit/superposition.hpp"

namespace sixdock::judging {

/// How the two maps were made alike for the search.
struct Pairing {
  bool is_swapped = false;   ///< The map is the smaller, and was searched for in the model.
  bool is_inverted = false;  ///< They have opposite contrasts.
};

/// `fit` is that of the pseudo-atoms.
Assessment assessment_of(const Superposition& found, const FitResult& fit, const Pairing& pairing);

}  // namespace sixdock::judging
