#include "fit/symmetry/find.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numeric>

namespace sixdock::fitting {
namespace {

/// Fewer points give no correlation to speak of.
constexpr std::size_t fewest_points = 100;
/// A symmetry that the user vouches for need only stand clear of chance.
constexpr double least_if_given = 0.5;

std::optional<Screw> given_step(const SymmetryOptions& options, bool may_be_helical) {
  if (!options.rise && !options.twist) return {};
  if (!may_be_helical)
    throw Error(option("rise") + " and " + option("twist") + " go with " +
                option("symmetry=\"helical\""));
  if (!options.rise || !options.twist)
    throw Error("give both " + option("rise") + " and " + option("twist") + ", or neither");
  if (!(*options.rise >= least_rise && std::isfinite(*options.rise))) {
    throw Error(option("the rise", "the rise (--rise)") + " must be " + short_text(least_rise) +
                " Å or more");
  }
  if (!std::isfinite(*options.twist))
    throw Error(option("the twist", "the twist (--twist)") + " must be a number");
  return Screw{.twist = *options.twist / 360 * whole_turn, .rise = *options.rise};
}

/// A part without the symmetry draws the centre of mass off the axes. A more blurred search finds
/// its way back from there, though it sees too little of a smooth shell.
Symmetry with_any_blur(const std::optional<PointGroup>& group, const WorkingMap& map,
                       const Cloud& cloud) {
  Symmetry best{.correlation = -1};
  for (const double blur : {0.25, 0.6}) {
    const SelfCorrelation self(map, cloud, SelfCorrelation::usual_resolution, blur);
    Symmetry found = group ? best_setting(*group, self, cloud) : point_group_of(self, cloud);
    if (found.correlation > best.correlation || !group) best = std::move(found);
    if (best.order > 1 && best.correlation >= least_self_correlation) break;
  }
  return best;
}

Symmetry vouched_for(const std::optional<Symmetry>& found, const std::string& what,
                     const Log& log) {
  const std::string measure =
      found ? ": it correlates with its mates by " + fixed_text(found->correlation, 2) : "";
  if (!found || found->correlation < least_if_given) {
    throw Error("the map does not have " + what + measure + "; leave " + option("symmetry") +
                " at auto");
  }
  if (found->correlation < least_self_correlation) {
    warn(log, "the map has " + what + " only roughly" + measure);
  }
  return *found;
}

}  // namespace

Symmetry symmetry_of(const WorkingMap& map, const SymmetryOptions& options, const Log& log) {
  std::string name = options.group;
  for (char& c : name) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  const std::optional<PointGroup> group = PointGroup::named(name == "NONE" ? "C1" : name);
  if (!group && name != "AUTO" && name != "HELICAL") {
    throw Error(option("symmetry") + " must be auto, none, Cn, Dn, T, O, I or helical, not '" +
                options.group + "'");
  }
  const std::optional<Screw> step = given_step(options, !group);
  const bool is_free = name == "AUTO" && !step;
  // A full scan is asked for when nothing is to be spared.
  if ((group && group->order == 1) || (is_free && map.is_for_full_scan)) return {};
  const Cloud cloud(map);
  if (cloud.points.size() < fewest_points || cloud.radius == 0) {
    if (is_free) return {};
    throw Error("the map has too little density to show a symmetry; leave " + option("symmetry") +
                " at auto");
  }
  if (group) {
    return vouched_for(with_any_blur(group, map, cloud), group->name + " symmetry", log);
  }
  // A helix may have turns too, so it is tried first.
  const std::optional<Symmetry> found =
      helix_of(map, cloud, SelfCorrelation::usual_resolution, step);
  if (is_free) return found ? *found : with_any_blur({}, map, cloud);
  return vouched_for(found, step ? "that rise and twist" : "helical symmetry", log);
}

std::vector<Motion> best_peaks(const std::vector<Motion>& starts, std::size_t count,
                               const SelfCorrelation& self, const Cloud& cloud) {
  std::vector<ScoredPose> scored;
  scored.reserve(starts.size());
  for (const Motion& start : starts) scored.push_back({start, self.roughly(start)});
  std::ranges::stable_sort(scored, std::greater{}, &ScoredPose::score);
  std::vector<Motion> taken;
  for (const auto& [start, score] : scored) {
    if (taken.size() == count) break;
    const auto is_near = [&, &start = start](const Motion& other) {
      const double turn = degrees_of(product(start.rotation, transpose(other.rotation)));
      return turn / 360 * whole_turn * cloud.radius +
                 length(start(cloud.centre) - other(cloud.centre)) <
             4 * self.rough_step();
    };
    if (std::ranges::none_of(taken, is_near)) taken.push_back(start);
  }
  for (Motion& one : taken) one = self.refined(one);
  return taken;
}

}  // namespace sixdock::fitting
