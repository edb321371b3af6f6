// Finding the atoms that are near a point.
#pragma once

#include <cstdint>
#include <vector>

#include "rigid/pose.hpp"
#include "sixdock/fit/validation.hpp"

namespace sixdock::fitting {

/// Each cell lists the points that may be within reach of it, so a query reads one list.
class PointGrid {
 public:
  PointGrid(std::vector<Vec3> points, double reach);

  /// Calls visit(index, offset from that point to `place`) for each point within reach.
  template <class Visit>
  void for_each_near(const Vec3& place, Visit&& visit) const {
    const Vec3 t = (place - origin_) / edge_;
    const Int3& shape = starts_.shape;
    if (!(t.x >= 0 && t.y >= 0 && t.z >= 0 && t.x < shape.x && t.y < shape.y && t.z < shape.z)) {
      return;
    }
    const std::size_t cell = starts_.index(cell_of(place));
    for (std::uint32_t i = starts_.values[cell]; i < starts_.values[cell + 1]; ++i) {
      const Vec3 offset = place - points_[members_[i]];
      if (dot(offset, offset) < reach_ * reach_) visit(members_[i], offset);
    }
  }

 private:
  Int3 cell_of(const Vec3& place) const;

  std::vector<Vec3> points_;
  double reach_;
  double edge_;
  Vec3 origin_;
  Grid<std::uint32_t> starts_;  ///< Of each cell's list, and one more for the end of the last.
  std::vector<std::uint32_t> members_;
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
  PointGrid grid_;
};

/// Between each two of the subunits, of which one is among the first `fitted`.
std::vector<Clash> clashes_among(const std::vector<Structure>& subunits, std::size_t fitted);

}  // namespace sixdock::fitting
