#include "fit/prepared_map.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "fit/low_pass.hpp"
#include "fit/map_statistics.hpp"
#include "fit/symmetry/find.hpp"
#include "fit/symmetry/mates.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/density/template.hpp"

namespace sixdock {

struct PreparedMap::Data::Levels {
  std::recursive_mutex mutex;
  std::map<int, Map> blurred;
  std::map<std::pair<int, bool>, fitting::InterpolatedMap> interpolated;
  std::map<int, fitting::WhitenedMap> whitened;
};

namespace fitting {
namespace {

/// What any search takes beside the prepared map.
constexpr std::size_t least_bytes_per_voxel = 3 * sizeof(float);

/// The voxels of the map from the last before `low` to the first after `high`.
Bounds voxels_between(const Map& map, const Vec3& low, const Vec3& high) {
  const auto& [origin, spacing] = map.lattice;
  Bounds found;
  for (int a = 0; a < 3; ++a) {
    const double last = map.grid.shape[a] - 1;
    found.low[a] =
        static_cast<int>(std::clamp(std::floor((low[a] - origin[a]) / spacing), 0.0, last));
    found.high[a] =
        static_cast<int>(std::clamp(std::ceil((high[a] - origin[a]) / spacing), 0.0, last));
  }
  return found;
}

double least_squares_scale(const Patch<double>& density, const Grid<float>& map) {
  double product = 0;
  double squares = 0;
  for_each_point(density.grid.shape, [&](const Int3& t) {
    product += density.grid[t] * map[t + density.low];
    squares += density.grid[t] * density.grid[t];
  });
  return product > 0 ? product / squares : 0;
}

Envelope above_a_twentieth(const WorkingMap& map) {
  Envelope made{Mask(map.map.grid.shape), map.map.lattice, candidate_level};
  for_each_point(map.box.low, map.box.high,
                 [&](const Int3& t) { made.voxels[t] = map.map.grid[t] > candidate_level; });
  return made;
}

WorkingMap finished(WorkingMap made, const Map& given) {
  made.calibration.voxel_size = given.lattice.spacing;
  made.first = given.lattice.origin;
  made.last = given.lattice.position(given.grid.shape - Int3{1, 1, 1});
  made.levels = std::make_shared<WorkingMap::Levels>();
  return made;
}

WorkingMap prepared_for_full_scan(const Map& map, double resolution, MapOptions options,
                                  const Log& log) {
  const std::optional<Map> mended = mended_for_plain_scan(map, options, log);
  // A model's mask reaches beyond the density, and should meet the map there, not a cut edge.
  WorkingMap made{resampled_and_trimmed(mended ? *mended : map, resolution, options, log,
                                        mask_radius, least_bytes_per_voxel),
                  {},
                  resolution};
  Grid<float>& grid = made.map.grid;
  made.box = options.trim ? trimming_bounds(grid, options.trimming_cutoff) : all_of(grid.shape);
  const float highest = maximum(grid);
  for (float& value : grid.values) value /= highest;
  made.envelope = above_a_twentieth(made);
  made.is_for_full_scan = true;
  return finished(std::move(made), map);
}

/// The box that is searched: the envelope's, unless the options choose another.
Bounds search_box(const Map& map, const Envelope& envelope, const MapOptions& options) {
  if (!options.trim) return all_of(map.grid.shape);
  if (options.trimming_cutoff) return trimming_bounds(map.grid, options.trimming_cutoff);
  const Bounds inside = bounds_where(envelope.voxels, [](std::uint8_t in) { return in != 0; });
  const Int3 one{1, 1, 1};
  return voxels_between(map, envelope.lattice.position(inside.low - one),
                        envelope.lattice.position(inside.high + one));
}

WorkingMap prepared(const Map& given, double resolution, const MapOptions& options,
                    const Log& log) {
  require_sound(given, resolution, options, log);
  const MapStatistics statistics = statistics_of(given.grid);
  if (statistics.looks_inverted) {
    WorkingMap made =
        prepared(calibrated(given, {.inverted = true, .voxel_size = given.lattice.spacing}),
                 resolution, options, log);
    made.calibration.inverted = true;
    return made;
  }
  std::optional<Map> changed = without_faults(given, statistics, log);
  if (auto coarser = resampled_if_finer(changed ? *changed : given, resolution, options, log)) {
    changed = std::move(coarser);
  }
  const Map& whole = changed ? *changed : given;

  Envelope envelope = envelope_of(whole, statistics.background, resolution);
  if (envelope.voxels.values.empty()) {
    throw Error("the map has nothing above its background: nothing to fit to");
  }
  const Bounds box = search_box(whole, envelope, options);
  // A model's mask reaches beyond the density, and should meet the map there, not a cut edge.
  const int rim = static_cast<int>(std::ceil(mask_radius / whole.lattice.spacing));
  const Bounds kept = widened(box, rim, all_of(whole.grid.shape));
  require_memory(volume(kept.shape()) * least_bytes_per_voxel,
                 "use a lower " + option("resampling_rate", "-rr") + ", or crop the map");
  WorkingMap made{part_of(whole, kept), {box.low - kept.low, box.high - kept.low}, resolution};
  for (float& value : made.map.grid.values) {
    value = static_cast<float>((value - statistics.background) / statistics.peak);
  }
  envelope.contour /= statistics.peak;
  made.envelope = std::move(envelope);
  inform(log, "The map's background is " + short_text(statistics.background) + "; its density, " +
                  short_text(std::round(made.envelope.volume())) + " Å³, is searched in a box of " +
                  shape_text(to_vec3(box.shape()) * whole.lattice.spacing) + " Å");
  return finished(std::move(made), given);
}

Symmetry symmetry_in_either_hand(const WorkingMap& map, SymmetryOptions options, const Log& log) {
  try {
    return symmetry_of(map, options, log);
  } catch (const Error&) {
    if (!options.in_either_hand || !options.twist) throw;
    options.twist = -*options.twist;
    return symmetry_of(map, options, log);
  }
}

}  // namespace

Patch<double> density_on(const Map& map, double resolution, const Structure& model) {
  const auto [low, high] = extent(model);
  const Vec3 rim = Vec3{4, 4, 4} * sigma_of(resolution);
  const Bounds near = voxels_between(map, low - rim, high + rim);
  return {near.low, model_density(model, map.lattice, resolution, near)};
}

// It stops at zero: where too much was taken, the pit's edge would look like the edge of a subunit.
double subtract(Grid<float>& map, const Patch<double>& density) {
  const double scale = least_squares_scale(density, map);
  for_each_point(density.grid.shape, [&](const Int3& t) {
    float& value = map[t + density.low];
    value = std::max(static_cast<float>(value - scale * density.grid[t]), std::min(value, 0.0F));
  });
  return scale;
}

}  // namespace fitting

PreparedMap::PreparedMap(const Map& map, double resolution, const MapOptions& options,
                         const Log& log)
    : data_(std::make_shared<Data>(fitting::prepared(map, resolution, options, log))) {}

PreparedMap PreparedMap::for_full_scan(const Map& map, double resolution, const MapOptions& options,
                                       const Log& log) {
  return PreparedMap(
      std::make_shared<Data>(fitting::prepared_for_full_scan(map, resolution, options, log)));
}

PreparedMap PreparedMap::with_symmetry(const SymmetryOptions& options, const Log& log) const {
  Symmetry found = fitting::symmetry_in_either_hand(*data_, options, log);
  if (found.motions.size() == 1 && symmetry().motions.size() == 1) return *this;
  const auto made = std::make_shared<Data>(*data_);
  made->symmetry = std::move(found);
  made->asymmetric_volume = fitting::volume_without_mates(*made);
  return PreparedMap(made);
}

PreparedMap PreparedMap::with_half_maps(const Map& first, const Map& second) const {
  const auto made = std::make_shared<Data>(*data_);
  made->reliability = fitting::reliability_of(first, second, made->envelope);
  made->levels = std::make_shared<Data::Levels>();
  return PreparedMap(made);
}

double estimated_resolution(const Map& map) {
  const PreparedMap finest(map, 2.5 * map.lattice.spacing, {.resample = false, .trim = false});
  const double found = fitting::apparent_resolution(finest.data().map, finest.data().envelope);
  return std::ceil(10 * found) / 10;
}

const Symmetry& PreparedMap::symmetry() const {
  return data_->symmetry;
}

PreparedMap PreparedMap::flipped() const {
  using namespace fitting;
  const auto made = std::make_shared<Data>(*data_);
  mirror_grid(made->map.grid, made->map.lattice, *data_);
  mirror_grid(made->envelope.voxels, made->envelope.lattice, *data_);
  made->box.low.z = made->map.grid.shape.z - 1 - data_->box.high.z;
  made->box.high.z = made->map.grid.shape.z - 1 - data_->box.low.z;
  made->levels = std::make_shared<Data::Levels>();
  made->calibration.flipped = !calibration().flipped;

  const Motion mirror = data_->mirror();
  Symmetry& group = made->symmetry;
  for (Motion& one : group.motions) one = product(mirror, product(one, mirror));
  // Mirroring y leaves every point group in its standard setting, and keeps the frame a rotation.
  constexpr Motion in_y{{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, {}};
  if (group.motions.size() > 1) group.frame = product(mirror, product(group.frame, in_y));
  if (group.is_helical()) group.twist = -group.twist;
  return PreparedMap(made);
}

PreparedMap PreparedMap::with_voxel_size(double voxel_size) const {
  detail::require_positive(voxel_size, "the new voxel size");
  const auto made = std::make_shared<Data>(*data_);
  const double factor = voxel_size / calibration().voxel_size;
  const Vec3 still = made->map.is_placed_by_index ? Vec3{} : made->first;
  const auto stretch = [&](Vec3& point) { point = still + (point - still) * factor; };
  for (Lattice* lattice : {&made->map.lattice, &made->envelope.lattice}) {
    stretch(lattice->origin);
    lattice->spacing *= factor;
  }
  stretch(made->first);
  stretch(made->last);
  made->levels = std::make_shared<Data::Levels>();
  made->calibration.given_voxel_size =
      calibration().given_voxel_size.value_or(calibration().voxel_size);
  made->calibration.voxel_size = voxel_size;
  made->reliability.thickness /= factor;

  Symmetry& group = made->symmetry;
  for (Motion& one : group.motions) {
    one.shift = one.shift * factor + (still - one.rotation * still) * (1 - factor);
  }
  if (group.motions.size() > 1) stretch(group.frame.shift);
  group.rise *= factor;
  made->asymmetric_volume *= std::pow(factor, 3);
  return PreparedMap(made);
}

const Calibration& PreparedMap::calibration() const {
  return data_->calibration;
}

int PreparedMap::Data::level_at(double worse) const {
  const double octaves = std::log2(worse / resolution);
  return 1 + std::max(static_cast<int>(std::lround(levels_per_octave * octaves)), 0);
}

double PreparedMap::Data::resolution_at(int level) const {
  return resolution * std::exp2(std::max(level - 1.0, 0.0) / levels_per_octave);
}

const Map& PreparedMap::Data::at(int level) const {
  if (level == 0) return map;
  const std::lock_guard lock(levels->mutex);
  if (!levels->blurred.contains(level)) {
    levels->blurred[level] = fitting::low_passed(map, 0, resolution, resolution_at(level));
  }
  return levels->blurred.at(level);
}

detail::Bounds PreparedMap::Data::box_in(const Map& level) const {
  if (&level == &map) return box;
  return fitting::voxels_between(level, map.lattice.position(box.low),
                                 map.lattice.position(box.high));
}

const fitting::InterpolatedMap& PreparedMap::Data::interpolated(int level, bool laplace) const {
  const std::lock_guard lock(levels->mutex);
  return levels->interpolated.try_emplace({level, laplace}, at(level), laplace).first->second;
}

const fitting::WhitenedMap& PreparedMap::Data::whitened(int level) const {
  level = std::max(level, 1);
  const std::lock_guard lock(levels->mutex);
  if (!levels->whitened.contains(level)) {
    const double worse = resolution_at(level);
    // A map that is no finer than this level is spared the blur.
    const bool is_same =
        fitting::low_pass_spacing(map.lattice.spacing, worse) == map.lattice.spacing;
    const double blur =
        is_same ? 0 : fitting::low_pass_blur(map.lattice.spacing, resolution, worse);
    levels->whitened[level] =
        fitting::whitened(is_same ? map : at(level), blur, worse, envelope, reliability);
  }
  return levels->whitened.at(level);
}

double PreparedMap::Data::share_in_density(const fitting::Shape& model,
                                           const fitting::Pose& pose) const {
  int inside = 0;
  model.atoms().for_each_nearest(envelope.voxels, envelope.lattice, pose,
                                 [&](std::size_t, std::uint8_t in) { inside += in != 0 ? 1 : 0; });
  return inside / static_cast<double>(model.atoms().size());
}

PreparedMap::Data PreparedMap::Data::without(const Structure& placed) const {
  Data rest = *this;
  // The envelope is drawn while the noise still has both signs, or the solvent would pass for
  // density.
  fitting::subtract(rest.map.grid, fitting::density_on(map, resolution, placed));
  rest.envelope = is_for_full_scan ? fitting::above_a_twentieth(rest)
                                   : fitting::remainder_of(envelope, rest.map, resolution);
  rest.become_remainder();
  rest.asymmetric_volume = fitting::volume_without_mates(rest);
  return rest;
}

std::shared_ptr<const PreparedMap::Data> PreparedMap::Data::taken_at(double other) const {
  const auto made = std::make_shared<Data>(*this);
  made->resolution = other;
  made->levels = std::make_shared<Levels>();
  return made;
}

PreparedMap::Data PreparedMap::Data::between(const Vec3& low, const Vec3& high) const {
  const detail::Bounds kept = fitting::voxels_between(map, low, high);
  Data part{detail::part_of(map, kept), detail::all_of(kept.shape()), resolution};
  part.reliability = reliability;
  part.levels = std::make_shared<Levels>();
  return part;
}

void PreparedMap::Data::take_away(const Structure& placed) {
  fitting::subtract(map.grid, fitting::density_on(map, resolution, placed));
  become_remainder();
}

void PreparedMap::Data::become_remainder() {
  is_remainder = true;
  // Sharpening and defocus leave a moat round every subunit, which would outlast the subunit.
  for (float& value : map.grid.values) value = std::max(value, 0.0F);
  levels = std::make_shared<Levels>();
  asymmetric_volume = INFINITY;
}

}  // namespace sixdock
