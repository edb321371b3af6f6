// A model as a rigid body: its size, and how far apart two of its poses are.
#pragma once

#include <vector>

#include "rigid/points.hpp"
#include "rigid/rmsd_space.hpp"

namespace sixdock::rigid {

/// In Å³, going by the number of atoms.
double volume_of(const Structure& model);

/// What comparing poses needs of a model.
class Shape {
 public:
  explicit Shape(const Structure& model);

  const Vec3& centre() const { return space_.centre(); }
  /// A sample of the heavy atoms, with equal weights that add up to 1.
  const WeightedPoints& atoms() const { return atoms_; }
  /// Of gyration; at least that of one atom.
  double radius() const;
  /// How far the farthest atom is from the centre.
  double reach() const { return reach_; }
  double volume() const { return volume_; }
  /// How far the centre is from the nearest atoms, in Å: a few for a globule, tens for a ring.
  double hollow_radius() const;

  /// The same placement, as a motion of the model from where its file has it.
  Motion motion(const Pose& pose) const {
    return {pose.rotation, pose.shift - pose.rotation * centre()};
  }
  Pose pose(const Motion& motion) const { return {motion.rotation, motion(centre())}; }
  double rmsd(const Pose& a, const Pose& b) const { return space_.rmsd(a, b); }
  /// Whether the RMSD is within the tolerance, if like chains may swap places as a ring's do.
  bool coincide(const Pose& a, const Pose& b, double tolerance) const;

 private:
  RmsdSpace space_;
  double volume_ = 0;
  double reach_ = 0;
  std::vector<Vec3> offsets_;
  WeightedPoints atoms_;
  /// For each offset, those of the same atom in every chain.
  std::vector<std::vector<Vec3>> namesakes_;
};

}  // namespace sixdock::rigid
