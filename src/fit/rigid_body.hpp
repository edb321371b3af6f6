// A model as a search moves it, and whether two placed ones clash.
#pragma once

#include "fit/pose.hpp"
#include "rigid/clashes.hpp"
#include "sixdock/fit/domains.hpp"

namespace sixdock::fitting {

struct RigidBody {
  Pieces pieces;  ///< What makes `model` of the one that was given.
  Structure model;
  Shape shape;
  ExcludedVolume volume;

  explicit RigidBody(const Structure& given, Pieces pieces = {});

  Structure at(const Pose& pose) const { return moved(model, shape.motion(pose)); }
};

bool clash(const RigidBody& a, const Pose& pose_a, const RigidBody& b, const Pose& pose_b);

}  // namespace sixdock::fitting
