// Motions that may also mirror and scale.
#pragma once

#include "rigid/pose.hpp"

namespace sixdock::fitting {

inline double scale_of(const Motion& transform) {
  return length(transform.rotation.x);
}

inline Motion undone(const Motion& transform) {
  const Mat3 columns = transpose(transform.rotation);
  const double squared = dot(columns.x, columns.x);
  const Mat3 back{columns.x / squared, columns.y / squared, columns.z / squared};
  return {back, -(back * transform.shift)};
}

}  // namespace sixdock::fitting
