// A model as a search moves it, and whether two placed ones clash.
#pragma once

#include "fit/pose.hpp"
#include "rigid/clashes.hpp"
#include "sixdock/fit/domains.hpp"

namespace sixdock::fitting {

/// An atom, as it adds to a map.
struct Scatterer {
  Vec3 offset;
  float strength = 1;  ///< Against that of carbon.
  float extra_b = 0;  ///< In Å²: its B-factor above the model's median, or what its pLDDT implies.
  float burial = 1;   ///< 1 in the core, and about a half at the surface.
};

struct RigidBody {
  Pieces pieces;  ///< What makes `model` of the one that was given.
  Structure model;
  Shape shape;
  ExcludedVolume volume;
  std::vector<Scatterer> scatterers;

  explicit RigidBody(const Structure& given, Pieces pieces = {});

  Structure at(const Pose& pose) const { return moved(model, shape.motion(pose)); }
};

bool clash(const RigidBody& a, const Pose& pose_a, const RigidBody& b, const Pose& pose_b);

}  // namespace sixdock::fitting
