// A model as a rigid body: how far apart two of its poses are, and whether it clashes with another.
#pragma once

#include <vector>

#include "rigid/interpolated_map.hpp"
#include "sixdock/fit/domains.hpp"

namespace sixdock::fitting {

/// In Å³, going by the number of atoms.
double volume_of(const Structure& model);

/// What comparing poses needs of a model.
class Shape {
 public:
  explicit Shape(const Structure& model);

  const Vec3& centre() const { return centre_; }
  /// From the centre to a sample of the heavy atoms.
  const std::vector<Vec3>& offsets() const { return offsets_; }
  /// Of gyration; at least that of one atom.
  double radius() const;
  /// How far the farthest atom is from the centre.
  double reach() const { return reach_; }
  double volume() const { return volume_; }
  /// How far the centre is from the nearest atoms, in Å: a few for a globule, tens for a ring.
  double hollow_radius() const;

  /// The same placement, as a motion of the model from where its file has it.
  Motion motion(const Pose& pose) const { return motion_to(centre_, pose.shift, pose.rotation); }
  Pose pose(const Motion& motion) const { return {motion.rotation, motion(centre_)}; }
  double rmsd(const Pose& a, const Pose& b) const;
  /// Whether the RMSD is within the tolerance, if like chains may swap places as a ring's do.
  bool coincide(const Pose& a, const Pose& b, double tolerance) const;

 private:
  Vec3 centre_;
  Mat3 covariance_;
  double volume_ = 0;
  double reach_ = 0;
  std::vector<Vec3> offsets_;
  std::vector<std::vector<Vec3>>
      namesakes_;  ///< For each offset, those of its atom in every chain.
};

/// Two subunits clash if more than this part of one's atoms is inside the other. Right poses have
/// next to none there; this leaves room for side chains, loops and an error of a few Å.
inline constexpr double most_clash = 0.1;

/// The points within 3 Å of a heavy atom, which is nearer than the atoms of two subunits come. The
/// edge is soft, from 2 Å to 4 Å, so that it has a gradient.
class ExcludedVolume {
 public:
  explicit ExcludedVolume(const Structure& structure);

  /// The part of a posed model's atoms that is inside.
  ValueAndGradient share_of(const Shape& model, const Pose& pose) const;

 private:
  InterpolatedMap inside_;
};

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
