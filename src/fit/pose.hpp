// The poses of src/rigid/, as fitting uses them.
#pragma once

#include <string>

#include "rigid/pose.hpp"
#include "sixdock/density/result.hpp"
#include "sixdock/detail/text.hpp"

namespace sixdock::fitting {

using namespace rigid;

inline Pose pose_of(const Solution& solution) {
  return {solution.rotation, solution.position};
}

inline std::string point_text(const Vec3& p) {
  return short_text(p.x) + " " + short_text(p.y) + " " + short_text(p.z);
}

}  // namespace sixdock::fitting
