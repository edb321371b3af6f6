// From a map to the target that models are scored against. Preparing a map does not depend on the
// model; only the size of the target's box does.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/density/options.hpp"
#include "sixdock/density/problem.hpp"
#include "sixdock/detail/boxes.hpp"
#include "sixdock/detail/laplace.hpp"
#include "sixdock/detail/spheres.hpp"
#include "sixdock/detail/validate.hpp"
#include "sixdock/map.hpp"
#include "sixdock/resources.hpp"

namespace sixdock::detail {

/// Only where the map is above this part of its maximum is a model's centre tried.
inline constexpr double candidate_level = 0.05;

/// A block of values is compared at a time, which the compiler does with vectors.
inline float maximum(const Grid<float>& grid) {
  constexpr std::size_t width = 16;
  const std::vector<float>& values = grid.values;
  std::array<float, width> highest{};
  highest.fill(values.front());
  std::size_t i = 0;
  for (; i + width <= values.size(); i += width) {
    for (std::size_t k = 0; k < width; ++k) highest[k] = std::max(highest[k], values[i + k]);
  }
  for (; i < values.size(); ++i) highest[0] = std::max(highest[0], values[i]);
  return *std::max_element(highest.begin(), highest.end());
}

inline void require_finite(const Map& map) {
  const auto& values = map.grid.values;
  require_positive(map.lattice.spacing, "the map's voxel size (" + option("voxel_size") + ")");
  if (!is_finite(map.lattice.origin)) throw Error("the map's origin is not a number");
  if (values.empty() || values.size() != volume(map.grid.shape)) {
    throw Error("the map must have at least one voxel, and a value for each");
  }
  if (!std::all_of(values.begin(), values.end(), [](float v) { return std::isfinite(v); })) {
    throw Error("the map has values that are NaN or infinite; replace them with 0");
  }
}

inline void require_valid(const Map& map) {
  require_finite(map);
  if (maximum(map.grid) <= 0) {
    throw Error("the map has nothing above zero; if its contrast is inverted, multiply it by -1");
  }
}

/// Where a new voxel lies on an old axis.
struct AxisSample {
  int before = 0;
  int after = 0;
  double share = 0;  ///< Of `after`.
};

inline std::vector<AxisSample> axis_samples(int length, double factor, double start) {
  std::vector<AxisSample> samples(std::max(std::lrint(length * factor), 1L));  // Halves to even.
  for (int i = 0; i < std::ssize(samples); ++i) {
    const double place = std::clamp<double>(start + i / factor, 0, length - 1);
    const int before = static_cast<int>(place);
    samples[i] = {before, std::min(before + 1, length - 1), place - before};
  }
  return samples;
}

/// Trilinear, with `factor` times the voxels on each axis. Every feature stays where it was.
/// `start` is the place of the first new voxel, in old ones.
inline Map resampled(const Map& map, double factor, const Vec3& start = {}) {
  const Grid<float>& old = map.grid;
  const auto xs = axis_samples(old.shape.x, factor, start.x);
  const auto ys = axis_samples(old.shape.y, factor, start.y);
  const auto zs = axis_samples(old.shape.z, factor, start.z);
  const auto mix = [](const AxisSample& sample, auto value_at) {
    return value_at(sample.before) * (1 - sample.share) + value_at(sample.after) * sample.share;
  };
  require_memory(xs.size() * ys.size() * zs.size() * sizeof(float),
                 "use a lower " + option("resampling_rate", "-rr") + ", or crop the map");
  Grid<float> grid(
      {static_cast<int>(xs.size()), static_cast<int>(ys.size()), static_cast<int>(zs.size())});
  for_each_point(grid.shape, [&](const Int3& t) {
    grid[t] = static_cast<float>(mix(zs[t.z], [&](int z) {
      return mix(ys[t.y], [&](int y) {
        return mix(xs[t.x], [&](int x) { return old[{x, y, z}]; });
      });
    }));
  });
  return {std::move(grid),
          {map.lattice.origin + start * map.lattice.spacing, map.lattice.spacing / factor},
          map.is_placed_by_index};
}

/// The box of the voxels above the cutoff, with a margin where the map has one.
inline Bounds trimming_bounds(const Grid<float>& grid, std::optional<double> chosen_cutoff) {
  constexpr Int3 margin{2, 2, 2};
  const double highest = maximum(grid);
  const double cutoff = chosen_cutoff.value_or(highest / 10);
  if (!(cutoff < highest)) {
    throw Error("the trimming cutoff (" + option("trimming_cutoff", "-tc") +
                ") must be a number below the map's maximum of " + short_text(highest) + ", not " +
                short_text(cutoff));
  }
  const Bounds above = bounds_where(grid, [cutoff](float value) { return value > cutoff; });
  return {max_each(above.low - margin, Int3{}),
          min_each(above.high + margin, grid.shape - Int3{1, 1, 1})};
}

/// `rim` is a further margin, in Å.
inline Bounds bounds_to_keep(const Map& map, std::optional<double> cutoff, double rim) {
  return widened(trimming_bounds(map.grid, cutoff),
                 static_cast<int>(std::ceil(rim / map.lattice.spacing)), all_of(map.grid.shape));
}

inline Map trimmed(const Map& map, std::optional<double> cutoff) {
  const Bounds kept = bounds_to_keep(map, cutoff, 0);
  require_memory(volume(kept.shape()) * sizeof(float),
                 "use a higher " + option("trimming_cutoff", "-tc") + ", or crop the map");
  return part_of(map, kept);
}

inline void require_sound(const Map& map, double resolution, const MapOptions& options,
                          const Log& log) {
  require_positive(resolution, "the resolution");
  require_positive(options.resampling_rate,
                   "the resampling rate (" + option("resampling_rate", "-rr") + ")");
  require_finite(map);
  if (resolution < 2 * map.lattice.spacing * (1 - 1e-6)) {  // Headers hold single precision.
    warn(log, "the resolution of " + short_text(resolution) + " Å is finer than two voxels of " +
                  short_text(map.lattice.spacing) +
                  " Å, which no map can show; check the resolution and " + option("voxel_size"));
  }
}

/// Nothing if the options leave the map's voxels as they are.
inline std::optional<Map> resampled_if_finer(const Map& map, double resolution,
                                             const MapOptions& options, const Log& log) {
  const double factor = 2 * options.resampling_rate * map.lattice.spacing / resolution;
  if (!options.resample || factor >= 0.9) return {};
  Map coarse = resampled(map, factor);
  const std::string voxels = "voxels of " + short_text(coarse.lattice.spacing) + " Å";
  if (coarse.grid.values.size() == 1 || (maximum(coarse.grid) <= 0 && maximum(map.grid) > 0)) {
    throw Error("nothing is left of the map once it is resampled to " + voxels +
                "; check the resolution and " + option("resampling_rate", "-rr") + ", or use " +
                option("resample=False", "-nr"));
  }
  inform(log, "Map resampled to " + voxels);
  return coarse;
}

/// The least that a scan takes on any back end, in bytes for each voxel of its box.
inline constexpr std::size_t scan_bytes_per_voxel = 24;

/// Refuses a search that cannot fit, as soon as the size of its map is known. The `replaced` voxels
/// are held now, but may be let go of before the search.
inline void require_room_for_search(const Int3& shape, std::size_t bytes_per_voxel,
                                    std::size_t replaced, const MapOptions& options) {
  const std::size_t copy = volume(shape) * sizeof(float);
  const std::size_t search = volume(shape) * bytes_per_voxel;
  const std::string smaller_box = options.trim ? "use a higher " + option("trimming_cutoff", "-tc")
                                               : "leave out " + option("trim=False", "-nt");
  const std::string larger_voxels = options.resample
                                        ? "use a lower " + option("resampling_rate", "-rr")
                                        : "leave out " + option("resample=False", "-nr");
  require_memory(copy + search - std::min(search, replaced * sizeof(float)),
                 larger_voxels + ", " + smaller_box + ", or crop the map");
}

/// The map resampled and trimmed, as far as the options ask for that. `rim` is a further margin, in
/// Å, and the search takes at least `bytes_per_voxel` beside the map.
inline Map resampled_and_trimmed(const Map& map, double resolution, const MapOptions& options,
                                 const Log& log = {}, double rim = 0,
                                 std::size_t bytes_per_voxel = scan_bytes_per_voxel) {
  require_sound(map, resolution, options, log);
  require_valid(map);
  const std::optional<Map> coarse = resampled_if_finer(map, resolution, options, log);
  const Map& sampled = coarse ? *coarse : map;
  const Bounds kept = options.trim ? bounds_to_keep(sampled, options.trimming_cutoff, rim)
                                   : all_of(sampled.grid.shape);
  const std::size_t held = map.grid.values.size() + (coarse ? coarse->grid.values.size() : 0);
  require_room_for_search(kept.shape(), bytes_per_voxel, held, options);
  return part_of(sampled, kept);
}

struct Target {
  Grid<float> grid;                       ///< Periodic, with the prepared map's lattice.
  std::vector<std::uint32_t> candidates;  ///< Rising indices into `grid`.
  /// The root mean square of the squared values. The rounding in a variance grows with it, and in a
  /// map that is mostly zeros it is many times their mean.
  double usual_square = 0;
};

/// Refuses a box that no back end could hold, before anything of its size is made.
inline void require_room_for_box(const Vec3& shape) {
  const std::string remedy = DensityProblem::ways_to_save_memory() + ", and check the voxel size";
  const double voxels = shape.x * shape.y * shape.z;
  if (!(voxels <= std::numeric_limits<std::uint32_t>::max())) {
    throw Error("the map and the model need a box of " + shape_text(shape) +
                " voxels, which is too large; " + remedy + " and the model's coordinates");
  }
  require_memory(static_cast<std::size_t>(voxels) * scan_bytes_per_voxel, remedy);
}

/// One that transforms fast, and has no axis under `least_length`.
inline Int3 box_for(Int3 shape, int least_length) {
  for (int a = 0; a < 3; ++a) shape[a] = next_smooth(std::max(shape[a], least_length), 7);
  return shape;
}

/// Scaled to a maximum of 1, in its box.
inline Target make_target(const Grid<float>& prepared, int least_length, bool laplace) {
  const Int3 shape = box_for(prepared.shape, least_length);
  require_room_for_box(to_vec3(shape));
  Target target{Grid<float>(shape)};
  const double highest = maximum(prepared);
  for_each_point(prepared.shape, [&](const Int3& t) {
    const double value = prepared[t] / highest;
    target.grid[t] = static_cast<float>(value);
    if (value > candidate_level) target.candidates.push_back(target.grid.index(t));
  });
  if (laplace) target.grid = laplacian(target.grid);
  double fourth_powers = 0;
  for (const double value : target.grid.values) fourth_powers += value * value * value * value;
  target.usual_square = std::sqrt(fourth_powers / static_cast<double>(volume(shape)));
  if (target.usual_square == 0) throw Error("the map has one value everywhere: nothing to fit to");
  if (!(target.usual_square < 1e12)) {  // Its sums of squares would overflow single precision.
    throw Error("the map's negative values dwarf its positive ones; is its contrast inverted?");
  }
  return target;
}

}  // namespace sixdock::detail
