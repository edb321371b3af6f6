// The symmetry of a map.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sixdock/geometry.hpp"

namespace sixdock {

struct SymmetryOptions {
  /// "auto", "Cn", "Dn", "T", "O", "I" or "helical", in either case. "C1" and "none" ask for none.
  std::string group = "auto";
  /// Of a helix, in Å and degrees: both or neither. They are refined against the map.
  std::optional<double> rise;
  std::optional<double> twist;
  bool in_either_hand = false;  ///< The twist may be that of the map's mirror image.
};

struct Symmetry {
  std::string group = "C1";  ///< Such as "D7", or "helical".
  /// Takes the group from its standard setting to the map. In that setting the main axis is z, and
  /// any other twofold axis is in the xz plane.
  Motion frame;
  int order = 1;           ///< Of the main axis.
  double rise = 0;         ///< Of a helix, in Å.
  double twist = 0;        ///< In degrees. It is positive for a right-handed helix.
  double correlation = 1;  ///< Of the map with its mates, the least.
  /// Each takes the map onto itself. The first moves nothing. A helix has those that stay in the
  /// map.
  std::vector<Motion> motions{Motion()};

  bool is_helical() const { return rise != 0; }
  Vec3 axis() const { return frame.rotation * Vec3{0, 0, 1}; }
  /// A point on every axis.
  const Vec3& centre() const { return frame.shift; }
};

}  // namespace sixdock
