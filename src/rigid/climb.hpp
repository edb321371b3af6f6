// From a pose to the nearest peak of a score.
#pragma once

#include "rigid/bfgs.hpp"
#include "rigid/pose.hpp"

namespace sixdock::rigid {

/// score(pose) gives a ValueAndGradient. The variables are a shift, and a turn times the body's
/// radius: all six are Å that its points move.
template <class Score>
ScoredPose climb(const Pose& start, const Score& score, double radius,
                 const bfgs::StepLimits& limits) {
  const auto evaluate = [&](const Pose& pose) -> bfgs::Evaluation {
    const ValueAndGradient here = score(pose);
    const Vec3 turn = here.torque / radius;
    return {here.value, {here.force.x, here.force.y, here.force.z, turn.x, turn.y, turn.z}};
  };
  const auto move = [&](const Pose& pose, const bfgs::Vector& step) {
    return stepped(pose, {step[0], step[1], step[2]}, Vec3{step[3], step[4], step[5]} / radius);
  };
  const auto [pose, value] = bfgs::maximise(start, evaluate, move, limits);
  return {pose, value};
}

}  // namespace sixdock::rigid
