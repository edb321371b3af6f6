// How clearly the best poses stand out.
#pragma once

#include <vector>

#include "fit/rigid_body.hpp"
#include "sixdock/fit/fit.hpp"

namespace sixdock::fitting {

/// In sigma: how far the first `count` solutions all lead the others by.
double lead(const std::vector<Solution>& solutions, std::size_t count);

/// The solutions are in order, the best first.
Confidence confidence_in(const std::vector<Solution>& solutions, const RigidBody& body);

}  // namespace sixdock::fitting
