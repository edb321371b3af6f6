// What a plain scan does for a hollow model, such as a ring.
#pragma once

#include "sixdock/density/setup.hpp"

namespace sixdock::fitting {

/// Whether the centre of this problem's model lies in empty space.
bool is_hollow(const DensityProblem& problem, const Structure& model);

}  // namespace sixdock::fitting
