#include "fit/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "fit/prepared_map.hpp"
#include "judge/fit.hpp"
#include "judge/fit_limits.hpp"

namespace sixdock::fitting {
namespace {

void sort_largest_first(std::vector<const Structure*>& models) {
  std::ranges::stable_sort(models, std::greater{},
                           [](const Structure* one) { return one->atoms.size(); });
}

/// Trial fits always go from coarse to fine, since there may be many.
PreparedMap for_trials(const PreparedMap& map) {
  if (!map.data().is_for_full_scan) return map;
  const auto same = std::make_shared<WorkingMap>(map.data());
  same->is_for_full_scan = false;
  return PreparedMap(same);
}

/// A size that is printed in full gives the same map when a user types it.
double to_four_digits(double size) {
  const double scale = std::pow(10, 3 - std::floor(std::log10(size)));
  return std::round(size * scale) / scale;
}

/// A wrong size blurs the fit that measures it, so this is repeated until it settles.
std::optional<double> best_voxel_size(const PreparedMap& map, const Structure& model,
                                      const SearchOptions& options,
                                      const std::shared_ptr<const Backend>& backend) {
  constexpr int most_rounds = 4;
  constexpr double settled = 0.003;
  double size = map.calibration().voxel_size;
  for (int round = 1;; ++round) {
    const FitResult fit = trial_fit(map.with_voxel_size(size), model, options, backend);
    if (fit.solutions.empty()) return {};
    const Structure placed = moved(reshaped(model, fit.pieces), fit.solutions.front().motion);
    const double factor = best_voxel_scale(*fit.map, placed, options).factor;
    size = to_four_digits(size * factor);
    if (std::abs(factor - 1) >= settled && round < most_rounds) continue;
    return fit.confidence.gap >= judging::sure_gap ? std::optional(size) : std::nullopt;
  }
}

}  // namespace

void require_movable_map(const Constraints& constraints, const std::string& moving_option) {
  if (constraints.fixed.empty() && !constraints.mask && !constraints.region) return;
  throw Error(moving_option +
              " moves the map, so it can't go with what already has a place in it; use it in a "
              "search of the whole map first");
}

PreparedMap with_best_voxel_size(const PreparedMap& map, std::vector<const Structure*> models,
                                 const SearchOptions& options,
                                 const std::shared_ptr<const Backend>& backend, const Log& log) {
  sort_largest_first(models);
  const PreparedMap trial = for_trials(map);
  for (const Structure* model : models) {
    if (const auto size = best_voxel_size(trial, *model, options, backend)) {
      return map.with_voxel_size(*size);
    }
  }
  warn(log, "no model fits surely enough to refine the voxel size; it stays as it is");
  return map;
}

std::pair<PreparedMap, double> in_better_hand(const PreparedMap& map,
                                              std::vector<const Structure*> models,
                                              const SearchOptions& options,
                                              const std::shared_ptr<const Backend>& backend) {
  sort_largest_first(models);
  const PreparedMap trial = for_trials(map);
  double widest = 0;
  for (const Structure* model : models) {
    const FitResult fit = trial_fit(trial, *model, options, backend);
    widest = std::max(widest, fit.hand_gap.value_or(0));
    if (widest < judging::sure_gap) continue;
    const bool is_mirror_better = fit.map->calibration().flipped != map.calibration().flipped;
    return {is_mirror_better ? map.flipped() : map, widest};
  }
  return {map, widest};
}

void check_voxel_size(const PreparedMap& map, const Structure& placed, const Log& log) {
  if (!log) return;
  const VoxelScale found = best_voxel_scale(map, placed);
  if (!judging::is_voxel_size_off(found, map.data().resolution)) return;
  const double size = map.calibration().voxel_size;
  warn(log, "the model fits better with voxels of " +
                short_text(to_four_digits(size * found.factor)) + " Å than of " +
                short_text(to_four_digits(size)) + " Å; " + option("refine_voxel_size=True") +
                " corrects that");
}

}  // namespace sixdock::fitting
