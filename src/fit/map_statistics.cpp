#include "fit/map_statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>

#include "fit/pose.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/detail/text.hpp"

namespace sixdock::fitting {
namespace {

/// Enough voxels to know a quantile to a hundredth of the noise, taken from all over the map.
std::vector<float> sample_of(const Grid<float>& grid) {
  constexpr std::size_t wanted = 50'000;
  if (grid.values.size() <= wanted) return grid.values;
  std::vector<float> sample(wanted);
  for (std::size_t i = 0; i < wanted; ++i) {
    const double place = golden_fraction(i) * static_cast<double>(grid.values.size());
    sample[i] = grid.values[static_cast<std::size_t>(place)];
  }
  return sample;
}

/// The middle of the narrowest range that holds half of the values, and of the narrowest half of
/// that. Unlike the median, it is the solvent's value even where the molecule fills most of the
/// box.
double commonest(std::vector<float> values) {
  std::ranges::sort(values);
  std::span<const float> range = values;
  for (int halving = 0; halving < 2; ++halving) {
    const std::size_t half = (range.size() + 1) / 2;
    std::size_t best = 0;
    for (std::size_t i = 1; i + half <= range.size(); ++i) {
      if (range[i + half - 1] - range[i] < range[best + half - 1] - range[best]) best = i;
    }
    range = range.subspan(best, half);
  }
  return range[range.size() / 2];
}

/// The value that half of the voxel's six neighbours, and one more, lie at least as far from the
/// background as.
float neighbours_median(const Grid<float>& grid, std::size_t index, float background) {
  const Int3 t = grid.point(index);
  std::array<float, 6> values{};
  for (int i = 0; i < 6; ++i) {
    Int3 next = t;
    next[i / 2] += i % 2 == 0 ? 1 : -1;
    values[i] = grid.contains(next) ? grid[next] : background;
  }
  std::ranges::sort(values, {}, [&](float value) { return std::abs(value - background); });
  return values[2];
}

/// How far real density goes below the background, and how far above.
///
/// A map has at least two voxels to its resolution, so even its sharpest peak lifts its neighbours
/// by a good part of its own height. A voxel that lifts them by under an eighth is not counted.
std::array<float, 2> range_of_density(const Grid<float>& grid, float background) {
  std::array<float, 2> reach{};
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    const float value = grid.values[i] - background;
    if (value >= -reach[0] && value <= reach[1]) continue;
    const float support = std::abs(neighbours_median(grid, i, background) - background);
    if (8 * support >= std::abs(value)) reach[value > 0 ? 1 : 0] = std::abs(value);
  }
  return reach;
}

}  // namespace

MapStatistics statistics_of(const Grid<float>& grid) {
  const std::vector<float> sample = sample_of(grid);
  const auto background = static_cast<float>(commonest(sample));
  const auto [below, above] = range_of_density(grid, background);
  const float limit = std::max(below, above);
  MapStatistics found{background, above};
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    const float value = grid.values[i] - background;
    if (value <= above && value >= -2 * limit) continue;
    // A map that is nothing but lone voxels has no density to compare them with.
    if (limit > 0 && std::abs(value) > 2 * limit) {
      found.outliers.push_back({i, neighbours_median(grid, i, background)});
    } else {
      found.peak = std::max<double>(found.peak, value);
    }
  }
  // Noise is symmetric and molecules are not: their values trail off on one side of the solvent's.
  double squares = 0;
  double cubes = 0;
  for (const float one : sample) {
    const double value = std::clamp(one - background, -limit, limit);
    squares += value * value / static_cast<double>(sample.size());
    cubes += value * value * value / static_cast<double>(sample.size());
  }
  found.looks_inverted = below > 1.2 * above && cubes < -0.1 * std::pow(squares, 1.5);
  return found;
}

double noise_of(const Grid<float>& grid) {
  constexpr double median_of_a_normal_deviation = 0.6745;
  std::vector<float> sample = sample_of(grid);
  for (float& value : sample) value = std::abs(value);
  const auto middle = sample.begin() + std::ssize(sample) / 2;
  std::ranges::nth_element(sample, middle);
  return *middle / median_of_a_normal_deviation;
}

std::optional<Map> without_faults(const Map& map, const MapStatistics& statistics, const Log& log) {
  const auto& [background, peak, looks_inverted, outliers] = statistics;
  const Int3& shape = map.grid.shape;
  if (std::min({shape.x, shape.y, shape.z}) == 1) {
    throw Error("the map is one voxel thick: a model can't be fitted into a single image");
  }
  if (looks_inverted) {
    warn(log,
         "the map's contrast looks inverted: its strongest features lie below the solvent, not "
         "above it; if so, multiply it by -1");
  }
  if (outliers.empty()) return {};
  const std::size_t first = outliers.front().index;
  const std::size_t count = outliers.size();
  warn(log, std::to_string(count) + (count == 1 ? " voxel is an outlier" : " voxels are outliers") +
                ", far beyond the rest of the map: " + short_text(map.grid.values[first]) + " at " +
                point_text(map.lattice.position(map.grid.point(first))) +
                "; the search takes the neighbours' value there");
  Map mended = map;
  for (const auto& [index, value] : outliers) mended.grid.values[index] = value;
  return mended;
}

std::optional<Map> mended_for_plain_scan(const Map& map, MapOptions& options, const Log& log) {
  require_finite(map);
  const MapStatistics statistics = statistics_of(map.grid);
  std::optional<Map> mended = without_faults(map, statistics, log);
  const double background = statistics.background;
  if (statistics.looks_inverted || statistics.peak == 0 ||
      background >= -candidate_level * statistics.peak) {
    return mended;
  }
  inform(log, "The map's background, " + short_text(background) + ", is taken for zero");
  if (!mended) mended = map;
  for (float& value : mended->grid.values) value -= static_cast<float>(background);
  if (options.trimming_cutoff) *options.trimming_cutoff -= background;
  return mended;
}

}  // namespace sixdock::fitting
