// Point groups and helices, as geometry alone.
#pragma once

#include <numbers>
#include <optional>
#include <string>
#include <vector>

#include "fit/pose.hpp"
#include "sixdock/fit/symmetry.hpp"
#include "sixdock/rotation_set.hpp"

namespace sixdock::fitting {

inline constexpr double whole_turn = 2 * std::numbers::pi;

/// A turn round a line, and a shift along it. Every rigid motion is one.
struct Screw {
  Vec3 axis{0, 0, 1};  ///< Of length 1.
  Vec3 point;          ///< On the line.
  double twist = 0;    ///< In radians.
  double rise = 0;

  Motion motion() const;
  /// Round the same line.
  Motion motion(double other_twist, double other_rise = 0) const {
    return Screw{axis, point, other_twist, other_rise}.motion();
  }
};

/// Its point is the one nearest to `near`, and its twist is from 0 to half a turn.
Screw screw_of(const Motion& motion, const Vec3& near);

/// Takes z to the line's axis, and the xz plane as near as it can to `towards`.
Motion frame_on(const Screw& line, std::optional<Vec3> towards = {});

/// Any point group but a cyclic one is made by its main axis and one twofold axis.
struct PointGroup {
  std::string name;
  int order = 1;               ///< Of the main axis.
  std::optional<double> tilt;  ///< Of the twofold axis against that, in radians.

  /// Empty if the name, in capitals, is of no point group.
  static std::optional<PointGroup> named(const std::string& name);
  /// Those whose highest axis has this order, the largest first.
  static std::vector<PointGroup> round_axis_of(int order);

  Symmetry in(const Motion& frame) const;
};

/// With all steps of up to `length` Å either way. The step's rise is above 0.
Symmetry helix(const Screw& step, int order, double length);

/// The rotations that find each pose or one of its mates in a point group. Which of the set they
/// stand for depends on the group's name alone, so that every machine picks the same.
RotationSet in_asymmetric_unit(const RotationSet& all, const Symmetry& symmetry);

}  // namespace sixdock::fitting
