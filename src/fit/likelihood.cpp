#include "fit/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <utility>
#include <vector>

#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {
namespace {

/// One for each scatterer.
std::vector<double> weights_of(const RigidBody& body, double resolution, bool core_weighted) {
  // What a B-factor leaves of an atom, at the frequency that most of the gain comes from.
  const auto damping = static_cast<float>(std::pow(0.6 / resolution, 2) / 4);
  std::vector<double> weights;
  weights.reserve(body.scatterers.size());
  for (const Scatterer& one : body.scatterers) {
    weights.push_back(one.strength * std::exp(-std::min(one.extra_b * damping, 20.0F)) *
                      (core_weighted ? one.burial : 1));
  }
  return weights;
}

// Atoms that count for little add few terms, and the model's density reaches beyond its atoms.
double terms_with(const std::vector<double>& weights, const Shape& shape, const WhitenedMap& map) {
  double total = 0;
  double squares = 0;
  for (const double weight : weights) {
    total += weight;
    squares += weight * weight;
  }
  const double share = total * total / squares / static_cast<double>(weights.size());
  return std::pow(std::cbrt(share * shape.volume()) + map.resolution * 0.4, 3) / map.term_volume;
}

}  // namespace

Likelihood::Likelihood(const WhitenedMap& map, const RigidBody& body, bool core_weighted,
                       bool is_rough)
    : map_(&map) {
  const double cell = map.resolution / 3.2;
  const Vec3 corner = Vec3{1, 1, 1} * (std::ceil(body.shape.reach() / cell) + 1);
  // Each atom's cell, and its own number.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> by_cell;
  by_cell.reserve(body.scatterers.size());
  for (const Scatterer& one : body.scatterers) {
    const Int3 t = to_int3(one.offset / cell + corner);
    by_cell.emplace_back((std::uint64_t(t.z) << 42) + (std::uint64_t(t.y) << 21) + t.x,
                         by_cell.size());
  }
  std::ranges::sort(by_cell);
  const std::vector<double> weights = weights_of(body, map.resolution, core_weighted);
  for (auto next = by_cell.begin(); next != by_cell.end();) {
    Vec3 moment;
    double sum = 0;
    for (const auto first = next; next != by_cell.end() && next->first == first->first; ++next) {
      moment = moment + body.scatterers[next->second].offset * weights[next->second];
      sum += weights[next->second];
    }
    beads_.add(moment / sum, static_cast<float>(sum));
  }
  beads_ = beads_.sample(beads_.size());
  terms_ = terms_with(weights, body.shape, map);
  measure_chance(is_rough);
}

// Debye's formula gives the model's power in each shell from the distances between its beads. In a
// large model, those from a sample of the beads will do.
void Likelihood::measure_chance(bool is_rough) {
  const double bin = map_->resolution / 24;
  double reach = 0;
  for (std::size_t i = 0; i < beads_.size(); ++i) reach = std::max(reach, length(beads_.offset(i)));
  std::vector<double> pairs(static_cast<std::size_t>(2 * reach / bin) + 3);
  std::vector<std::uint32_t> bins(beads_.padded_size());
  double sampled = 0;
  const std::size_t wanted = is_rough ? 150 : std::max<std::size_t>(3'000'000 / beads_.size(), 500);
  for_each_sampled(beads_.size(), wanted, [&](std::size_t i) {
    const float weight = beads_.weight(i);
    sampled += weight;
    map_kernels().find_distances(beads_.posed({}, {beads_.offset(i), bin}, {}), bins.data());
    // A pair counts for both its beads, so each takes only the half of the others that follow it.
    const std::size_t count = beads_.size();
    const std::size_t end = i + 1 + (count - (2 * i < count ? 0 : 1)) / 2;
    const auto add = [&](std::size_t j) { pairs[bins[j]] += 2 * weight * beads_.weight(j); };
    pairs[0] += weight * weight;
    for (std::size_t j = i + 1; j < std::min(end, count); ++j) add(j);
    for (std::size_t j = 0; j + count < end; ++j) add(j);
  });
  for (std::size_t at = 1; at < pairs.size(); ++at) pairs[at] /= static_cast<double>(at);
  double variance = 0;
  for (std::size_t shell = 1; shell < map_->power.size(); ++shell) {
    const double step = 2 * std::numbers::pi * static_cast<double>(shell) * map_->thickness * bin;
    // The sum of pairs[at] sin(at step), by Clenshaw's recurrence.
    const double twice_cosine = 2 * std::cos(step);
    double sum = 0;
    double later = 0;
    for (std::size_t at = pairs.size() - 1; at > 0; --at) {
      later = std::exchange(sum, pairs[at] - later + twice_cosine * sum);
    }
    variance += map_->power[shell] * (pairs[0] + sum * std::sin(step) / step);
  }
  deviation_ = std::sqrt(std::max(variance, pairs[0] / 100) / sampled);
}

Likelihood Likelihood::subsampled(std::size_t points) const {
  Likelihood fewer = *this;
  fewer.beads_ = beads_.sample(points);
  return fewer;
}

Likelihood Likelihood::stretched(double factor) const {
  Likelihood made = *this;
  made.beads_ = {};
  for (std::size_t i = 0; i < beads_.size(); ++i) {
    made.beads_.add(beads_.offset(i) * factor, beads_.weight(i));
  }
  made.measure_chance(false);
  return made;
}

// A correlation r over n terms gains -n/2 ln(1 - r²), where n r² is the square of the z-score. No
// model explains all of a real map, so r² is discounted, which also keeps the gain finite.
ValueAndGradient Likelihood::at(const Pose& pose) const {
  const Lattice& lattice = map_->whitened.lattice;
  std::array<cpu::Moments, 2> sums{};
  map_kernels().sum_two(beads_.posed(pose, lattice, map_->voxels.shape),
                        &map_->voxels.values.front().matched, sums.data());
  const ValueAndGradient matched = with_gradient(sums[0], pose, lattice.spacing);
  const ValueAndGradient nearby = with_gradient(sums[1], pose, lattice.spacing);

  // A few terms can't show that the map is weak here, and in weak density chance matches are as
  // good as any. So the molecule's variance, which is 1, counts as so many terms more.
  constexpr double usual_terms = 30;
  constexpr double least_variance = 0.03;
  const double terms = terms_ + usual_terms;
  const double variance = (terms_ * nearby.value + usual_terms) / terms + least_variance;
  const double scale = 1 / (deviation_ * std::sqrt(variance));
  const double z_score = matched.value * scale;
  constexpr double explicable = 0.8;
  const double squared_r = z_score * z_score / terms;
  const double left = 1 - explicable * std::min(squared_r, 1.0);
  const double gain =
      terms / 2 * (std::max(squared_r - 1, 0.0) / left - std::log(left) / explicable);
  // Neighbouring terms are not quite independent, so that wrong poses gain about twice too much.
  constexpr double trust = 0.5;
  const double slope = trust * std::abs(z_score) / left;
  ValueAndGradient made;
  made.add(matched, slope * scale);
  made.add(nearby, -slope * z_score / (2 * variance) * terms_ / terms);
  made.value = trust * std::copysign(gain, z_score);
  return made;
}

}  // namespace sixdock::fitting
