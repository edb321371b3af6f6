// A scan for the best poses by a score that is a sum over a moving body's points.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sixdock/error.hpp"
#include "sixdock/grid.hpp"
#include "sixdock/rotation_set.hpp"

namespace sixdock {

struct ScoredPartial;

/// Rotation R and place t put the moving body's point at `offset` at R offset + position(t). That
/// pose scores
///
///     scales[t] * correlation + offsets[t] + the links' gain
///
/// The correlation sums, over all channels and their points, the point's weight times the channel's
/// field at the point. A field is read by trilinear interpolation, in its periodic box.
struct ScoredProblem {
  using Partial = ScoredPartial;
  static std::string ways_to_save_memory() { return "search on a coarser grid, or a smaller one"; }

  struct Point {
    Vec3 offset;  ///< In Å from the centre about which the body turns.
    float weight = 0;
  };
  struct Channel {
    Grid<float> field;
    std::vector<Point> points;
  };

  struct Ends {
    Vec3 fixed;   ///< A position.
    Vec3 moving;  ///< An offset.
  };
  /// It gains all of `gain` if a pair is in range, and nothing from `edge` Å outside that. Between,
  /// the gain is linear in the squared distance. The best pair counts.
  struct Link {
    std::vector<Ends> pairs;
    double min_distance = 0;
    double max_distance = 0;
    double edge = 1;  ///< Above 0.
    double gain = 0;  ///< Not below 0.
  };

  RotationSet rotations;
  /// At least one. All fields have one shape, with no prime factor above 7: see scored_box().
  std::vector<Channel> channels;
  Lattice lattice;
  std::vector<std::uint32_t> places;  ///< Rising indices into a field.
  std::vector<float> scales;          ///< One for each place, or none for 1.
  std::vector<float> offsets;         ///< One for each place, or none for 0.
  std::vector<Link> links;
  double least_link_gain = 0;  ///< A pose whose links gain less is not scored, which saves time.
  /// Whether many scans will share this box, so that even a small one is worth a GPU's planning.
  bool is_one_of_many = false;

  const Int3& shape() const { return channels.front().field.shape; }
  Int3 point(std::size_t place) const { return channels.front().field.point(places[place]); }
  float scale(std::size_t place) const { return scales.empty() ? 1 : scales[place]; }
  float offset(std::size_t place) const { return offsets.empty() ? 0 : offsets[place]; }
};

/// A shape, no smaller than that, in which a scan is quick.
Int3 scored_box(const Int3& least);

}  // namespace sixdock
