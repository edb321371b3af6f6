#include "fit/constraints.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "judge/fit_limits.hpp"
#include "rigid/springs.hpp"
#include "sixdock/density/target.hpp"

namespace sixdock::fitting {

void PoseConstraints::add_links(const std::vector<Restraint>& all, std::optional<double> fraction,
                                std::size_t model, const RigidBody& body,
                                const std::vector<PlacedCopy>& copies) {
  for (const Restraint& link : all) {
    Restraint seen = seen_by(link, model, body, copies);
    if (seen.pairs.empty() || holds_within_a_model(link)) continue;
    if (is_met(link, copies)) {
      ++already_met;
    } else {
      links.push_back(std::move(seen));
    }
  }
  needed = static_cast<int>(std::ceil(fraction.value_or(0) * link_count() - 1e-9)) - already_met;
}

int PoseConstraints::links_met(const Pose& pose) const {
  return static_cast<int>(std::ranges::count_if(
      links, [&](const Restraint& link) { return strain(link, pose, 0).value == 0; }));
}

ValueAndGradient link_gain(const ValueAndGradient& squared_miss, double resolution) {
  using namespace judging;
  const double variance = 1 + std::pow(resolution / 4, 2);
  const double if_true =
      (1 - false_link_rate) / chance_link_rate * std::exp(-squared_miss.value / (2 * variance));
  ValueAndGradient made;
  made.add(squared_miss, -if_true / (if_true + false_link_rate) / (2 * variance));
  made.value = std::log(if_true + false_link_rate);
  return made;
}

ValueAndGradient PoseConstraints::gain_of_links(const Pose& pose, double resolution) const {
  ValueAndGradient total;
  if (link_weight == 0) return total;
  for (const Restraint& link : links) {
    total.add(link_gain(strain(link, pose, 0), resolution), link_weight);
  }
  return total;
}

bool PoseConstraints::allow(const Shape& model, const Pose& pose) const {
  if (placed && placed->clashes(model, pose)) return false;
  return links_met(pose) >= needed;
}

ValueAndGradient PoseConstraints::overlap(const Shape& model, const Pose& pose) const {
  return placed ? placed->share_of(model, pose) : ValueAndGradient{};
}

ValueAndGradient PoseConstraints::penalty(const ValueAndGradient& overlap, const Pose& pose) const {
  constexpr double link_margin = 1;  // Å
  constexpr double clash_margin = most_clash / 2;
  ValueAndGradient total;
  const double excess = std::max(overlap.value - (most_clash - clash_margin), 0.0) / clash_margin;
  total.add(overlap, 2 * excess / clash_margin);
  total.value = excess * excess;
  if (repulsion) total.add(repulsion->at(pose), 1);
  if (needed <= 0) return total;
  std::vector<ValueAndGradient> strains;
  strains.reserve(links.size());
  for (const Restraint& link : links) strains.push_back(strain(link, pose, link_margin));
  std::ranges::sort(strains, {}, &ValueAndGradient::value);
  for (int i = 0; i < needed; ++i) total.add(strains[i], 1 / (link_margin * link_margin));
  return total;
}

bool PoseConstraints::within_reach(const Vec3& centre) const {
  const auto reachable = [&](const Restraint& link) {
    return std::ranges::any_of(link.pairs, [&](const AtomPair& pair) {
      return std::abs(length(pair.receptor - centre) - length(pair.ligand)) <= link.max_distance;
    });
  };
  return std::ranges::count_if(links, reachable) >= needed;
}

Restraint seen_by(const Restraint& link, std::size_t model, const RigidBody& body,
                  const std::vector<PlacedCopy>& placed) {
  Restraint seen{{}, link.min_distance, link.max_distance};
  const PlacedCopy centred{model, {identity_matrix, -body.shape.centre()}, body.pieces};
  const auto add = [&](const RestraintEnd& own, const RestraintEnd& other) {
    const std::optional<RestraintEnd> offset = centred.place_of(own);
    if (!offset) return;
    for (const PlacedCopy& copy : placed) {
      if (const auto place = copy.place_of(other)) seen.pairs.push_back({*place, *offset});
    }
  };
  for (const auto& [first, second] : link.pairs) {
    add(first, second);
    add(second, first);
  }
  return seen;
}

void require_valid(const Constraints& constraints, std::size_t models) {
  if (const double fraction = constraints.link_fraction.value_or(0);
      !(fraction >= 0 && fraction <= 1)) {
    throw Error(option("restraint_fraction") + " must be from 0 to 1, not " + short_text(fraction));
  }
  if (constraints.region)
    require_positive(constraints.region->radius, "the radius of " + option("region"));
  if (const auto& mask = constraints.mask;
      mask && (mask->grid.values.empty() || !(maximum(mask->grid) > 0))) {
    throw Error(option("the mask", "the mask (--mask)") + " has nothing above zero");
  }
  for (const Restraint& link : constraints.links) {
    for (const auto& [first, second] : link.pairs) {
      if (std::max(first.model, second.model) < models + constraints.fixed.size()) continue;
      throw Error("a link ends in a model that was not given");
    }
  }
}

const PredictedErrors& errors_of(const Constraints& constraints, std::size_t model) {
  static const PredictedErrors none;
  return model < constraints.predicted_errors.size() ? constraints.predicted_errors[model] : none;
}

Structure fixed_atoms(const Constraints& constraints, const WorkingMap& map, const Log& log) {
  Structure all;
  for (const Structure& one : constraints.fixed) {
    require_atoms(one, "fixed subunit");
    const Shape shape(one);
    const double share = map.share_in_density(shape, {identity_matrix, shape.centre()});
    const std::string advice =
        "; " + option("fixed") + " takes a subunit that is already placed in this map";
    if (share == 0) throw Error(one.source + " lies outside the map's density" + advice);
    if (share < 0.5) {
      warn(log, "only " + fixed_text(100 * share, 0) + "% of " + one.source +
                    " lies in the map's density" + advice);
    }
    all.atoms.insert(all.atoms.end(), one.atoms.begin(), one.atoms.end());
  }
  return all;
}

std::vector<PlacedCopy> fixed_copies(const Constraints& constraints, std::size_t models) {
  std::vector<PlacedCopy> copies;
  while (copies.size() < constraints.fixed.size()) copies.push_back({models + copies.size()});
  return copies;
}

// A model's density begins half the resolution before its innermost atoms.
Envelope centres_near(Envelope envelope, const Shape& model, double resolution) {
  const double gap = std::max(model.hollow_radius() - resolution / 2, 0.0);
  envelope.voxels = dilated(std::move(envelope.voxels), gap / envelope.lattice.spacing);
  return envelope;
}

Envelope allowed_centres(const Constraints& constraints, const Shape& model, const WorkingMap& map,
                         int level) {
  if (!constraints.mask && !constraints.region) return {};
  const Lattice& lattice = map.at(level).lattice;
  Mask allowed(map.at(level).grid.shape);
  std::ranges::fill(allowed.values, 1);
  if (const auto& mask = constraints.mask) {
    const float contour = maximum(mask->grid) / 2;
    for_each_point(allowed.shape, [&](const Int3& t) {
      allowed[t] = nearest_value(mask->grid, mask->lattice, lattice.position(t)) > contour;
    });
    allowed = centres_near({std::move(allowed), lattice}, model, map.resolution).voxels;
  }
  if (const auto& region = constraints.region) {
    // At least half a voxel's diagonal, so that even the least region holds a voxel.
    const double radius = std::max(region->radius, lattice.spacing * std::numbers::sqrt3 / 2);
    for_each_point(allowed.shape, [&](const Int3& t) {
      if (!(length(lattice.position(t) - region->centre) <= radius)) allowed[t] = 0;
    });
  }
  return {std::move(allowed), lattice};
}

}  // namespace sixdock::fitting
