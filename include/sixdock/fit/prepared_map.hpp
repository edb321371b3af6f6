// A map made ready for any number of refined fits, screens and assemblies.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "sixdock/density/options.hpp"
#include "sixdock/fit/symmetry.hpp"
#include "sixdock/map.hpp"

namespace sixdock {

/// How a map is taken, against how it was given.
struct Calibration {
  bool flipped = false;                    ///< It is mirrored in z, within its own box.
  bool inverted = false;                   ///< Its values are multiplied by -1.
  double voxel_size = 0;                   ///< In Å, before any resampling.
  std::optional<double> given_voxel_size;  ///< Only if `voxel_size` has replaced it.

  bool operator==(const Calibration&) const = default;
};

/// The map that was given, with the hand, contrast and voxel size of this calibration. One that is
/// placed by index keeps those indices, and any other keeps the place of its first voxel.
Map calibrated(Map given, const Calibration& calibration);

/// In Å, from where the map's spectrum ends or sinks into its noise. It is good enough for a
/// search, which takes the resolution only as a hint.
double estimated_resolution(const Map& map);

/// It never changes, so copies share one map, and threads may share one copy.
class PreparedMap {
 public:
  /// Finds the map's contrast and background, its outlying voxels and where the molecule is.
  /// Searches of it go from coarse to fine. The resolution is in Å.
  PreparedMap(const Map& map, double resolution, const MapOptions& options = {},
              const Log& log = {});

  /// Prepares the map as a plain scan does. Searches of it scan the full
  /// resolution at once, which in a large map takes hundreds of times longer.
  static PreparedMap for_full_scan(const Map& map, double resolution,
                                   const MapOptions& options = {}, const Log& log = {});

  /// The same map, with its symmetry found. Searches of it cover one asymmetric unit, and give
  /// copies that are exact mates. A symmetry that is asked for and is not there is an error.
  PreparedMap with_symmetry(const SymmetryOptions& options = {}, const Log& log = {}) const;
  /// C1, unless the map came from with_symmetry().
  const Symmetry& symmetry() const;

  /// With the signal in each shell taken from two independent reconstructions of this map.
  PreparedMap with_half_maps(const Map& first, const Map& second) const;

  /// These two change it as calibrated() changes the map that was given, and keep its symmetry.
  PreparedMap flipped() const;
  PreparedMap with_voxel_size(double voxel_size) const;
  const Calibration& calibration() const;

  struct Data;  ///< The library's own.
  explicit PreparedMap(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

}  // namespace sixdock
