// What a PreparedMap holds.
#pragma once

#include <algorithm>
#include <memory>

#include "fit/envelope.hpp"
#include "fit/rigid_body.hpp"
#include "fit/whitened_map.hpp"
#include "rigid/interpolated_map.hpp"
#include "sixdock/detail/spheres.hpp"
#include "sixdock/fit/prepared_map.hpp"

namespace sixdock {

/// A *level* is the map blurred to a worse resolution. Level 0 is the map itself, level 1 is
/// as sharp but on the fewest voxels that will do, and each further one has half the voxels of the
/// one before. Levels are made when first asked for, and kept.
struct PreparedMap::Data {
  static constexpr int levels_per_octave = 3;  ///< So many levels double the resolution.

  /// Resampled, with its background at 0 and its peak at 1. It goes a little beyond `box`.
  Map map;
  detail::Bounds box;  ///< What trimming leaves, and so what a scan covers.
  double resolution = 1;
  fitting::Envelope envelope;
  fitting::Reliability reliability{};
  /// Prepared as for a plain scan, with its background, and searched at level 0 alone.
  bool is_for_full_scan = false;
  bool is_remainder = false;  ///< Subunits have been subtracted.
  Vec3 first, last;           ///< The corner voxels of the map before it was trimmed, in Å.
  Calibration calibration;
  Symmetry symmetry;  ///< Of the map before anything was subtracted.
  /// In Å³: the density that lacks the symmetry. Without one, that is all.
  double asymmetric_volume = INFINITY;

  /// What flipped() does to a point of the map.
  Motion mirror() const { return {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {0, 0, first.z + last.z}}; }

  double resolution_at(int level) const;
  /// The one nearest to a `worse` resolution, and 1 at the least.
  int level_at(double worse) const;
  const Map& at(int level) const;
  /// `box` in the voxels of one of the levels.
  detail::Bounds box_in(const Map& level) const;
  const fitting::InterpolatedMap& interpolated(int level, bool laplace) const;
  /// Levels 0 and 1 hold the same detail, and share one.
  const fitting::WhitenedMap& whitened(int level) const;

  /// The part of a posed model's atoms that lies in the envelope.
  double share_in_density(const fitting::Shape& model, const fitting::Pose& pose) const;
  /// The density that the placed atoms leave unexplained.
  Data without(const Structure& placed) const;
  /// The same voxels, as if that resolution had been given.
  std::shared_ptr<const Data> taken_at(double other) const;
  /// The part in a box, for refining in: it has no envelope. The corners are in Å.
  Data between(const Vec3& low, const Vec3& high) const;
  /// As without() does, but the envelope stays as it is.
  void take_away(const Structure& placed);
  /// What follows any subtraction.
  void become_remainder();

  struct Levels;
  std::shared_ptr<Levels> levels;
};

namespace fitting {

using WorkingMap = PreparedMap::Data;

/// Reverses the order of its sections.
template <class T>
void flip_in_z(Grid<T>& grid) {
  const std::size_t section = grid.index({0, 0, 1});
  for (int z = 0; z < grid.shape.z / 2; ++z) {
    T* const first = &grid[{0, 0, z}];
    std::swap_ranges(first, first + section, &grid[{0, 0, grid.shape.z - 1 - z}]);
  }
}

/// Takes a grid that lies in the map to where map.mirror() puts it.
template <class T>
void mirror_grid(Grid<T>& grid, Lattice& lattice, const WorkingMap& map) {
  lattice.origin = map.mirror()(lattice.position({0, 0, grid.shape.z - 1}));
  flip_in_z(grid);
}

/// The model's density on the part of the map's grid that it reaches.
Patch<double> density_on(const Map& map, double resolution, const Structure& model);

/// Takes that density from a map whose background is 0. Returns its scale.
double subtract(Grid<float>& map, const Patch<double>& density);

}  // namespace fitting

}  // namespace sixdock
