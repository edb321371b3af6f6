// What keeps a moving body out of the atoms that are placed. A volume says quickly whether a pose
// is allowed, and pairs of atoms guide the last refinement.
#pragma once

#include <vector>

#include "rigid/interpolated_map.hpp"
#include "rigid/shape.hpp"
#include "structure/neighbours.hpp"

namespace sixdock::rigid {

/// Two subunits clash if more than this part of one's atoms is inside the other. Right poses have
/// next to none there; this leaves room for side chains, loops and an error of a few Å.
inline constexpr double most_clash = 0.1;

/// The points within 3 Å of a heavy atom, which is nearer than the atoms of two subunits come. The
/// edge is soft, from 2 Å to 4 Å, so that it has a gradient.
class ExcludedVolume {
 public:
  explicit ExcludedVolume(const Structure& structure);

  /// 1 inside, and 0 outside.
  const InterpolatedMap& inside() const { return inside_; }
  /// The part of a posed model's atoms that is inside.
  ValueAndGradient share_of(const Shape& model, const Pose& pose) const;
  /// Whether that is more than `leeway` times what is allowed.
  bool clashes(const Shape& model, const Pose& pose, double leeway = 1) const {
    return share_of(model, pose).value > leeway * most_clash;
  }

 private:
  InterpolatedMap inside_;
};

/// The heavy atoms of a model's placed neighbours, as a soft wall.
class Repulsion {
 public:
  /// `centre` is what the model's poses turn about. Residues that follow one another in a chain
  /// are bonded, and don't repel.
  Repulsion(const Structure& model, const Vec3& centre, const Structure& neighbours);

  /// It is 1 for an overlap that is worth about one sigma of the score.
  ValueAndGradient at(const Pose& pose) const;

 private:
  std::vector<Atom> own_;  ///< With offsets for positions.
  std::vector<Atom> others_;
  NeighbourSearch search_;
};

}  // namespace sixdock::rigid
