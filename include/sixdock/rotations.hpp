// The rotation sets that a search can sample.
#pragma once

#include <vector>

#include "sixdock/error.hpp"
#include "sixdock/rotation_set.hpp"

namespace sixdock {

/// Of Karney's orientation sets, the one whose covering radius is nearest to `angle` degrees. Each
/// rotation is weighted by the part of rotation space that is nearest to it.
RotationSet rotation_set(double angle);

/// Rotations of your own, in the order given, each of weight 1.
RotationSet rotation_set(std::vector<Mat3> rotations);

namespace detail {

void describe(const RotationSet& set, const Log& log);

}  // namespace detail
}  // namespace sixdock
