#include "fit/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "rigid/posed_reader.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {
namespace {

/// The matched map and the variance at a model's beads, summed with their slopes.
struct BeadSums {
  Float4 values{};  ///< The first two parts.
  GradientSums of_matched{};
  GradientSums of_variance{};

  // Two voxels along x are one vector, so four loads bring all eight corners of both maps.
  void add(const Grid<WhitenedMap::Voxel>& voxels, const Float4& place, const Float4& offset,
           float weight) {
    using Int4 = int __attribute__((vector_size(16)));
    const Int4 t = __builtin_convertvector(place, Int4);
    const Float4 part = place - __builtin_convertvector(t, Float4);
    const WhitenedMap::Voxel* const corner = &voxels[{t[0], t[1], t[2]}];
    const auto pair_at = [&](std::ptrdiff_t y, std::ptrdiff_t z) {
      Float4 both;
      std::memcpy(&both, corner + (z * voxels.shape.y + y) * voxels.shape.x, sizeof both);
      return both;
    };
    const Float4 near_dy = pair_at(1, 0) - pair_at(0, 0);
    const Float4 far_dy = pair_at(1, 1) - pair_at(0, 1);
    const Float4 near = pair_at(0, 0) + part[1] * near_dy;
    const Float4 dz = pair_at(0, 1) + part[1] * far_dy - near;
    const Float4 dy = near_dy + part[2] * (far_dy - near_dy);
    const Float4 row = near + part[2] * dz;
    const auto across = [](const Float4& v) { return Float4{v[2], v[3], v[2], v[3]} - v; };
    const auto between = [&](const Float4& v) { return v + part[0] * across(v); };
    values += weight * between(row);
    const std::array<Float4, 3> slopes{across(row), between(dy), between(dz)};
    const Float4 lever = weight * offset;
#pragma GCC unroll 3
    for (int a = 0; a < 3; ++a) {
      of_matched[a] += slopes[a][0] * lever;
      of_variance[a] += slopes[a][1] * lever;
    }
  }
};

}  // namespace

Likelihood::Likelihood(const WhitenedMap& map, const RigidBody& body, bool core_weighted)
    : map_(&map) {
  const double cell = map.resolution / 3.2;
  // What a B-factor leaves of an atom, at the frequency that most of the gain comes from.
  const double damping = std::pow(0.6 / map.resolution, 2) / 4;
  std::vector<std::pair<std::array<int, 3>, const Scatterer*>> by_cell;
  by_cell.reserve(body.scatterers.size());
  for (const Scatterer& one : body.scatterers) {
    const Int3 t = to_int3(one.offset / cell + Vec3{1e6, 1e6, 1e6});
    by_cell.push_back({{t.z, t.y, t.x}, &one});
  }
  std::ranges::sort(by_cell);
  double total = 0;
  double squares = 0;
  for (auto next = by_cell.begin(); next != by_cell.end();) {
    Vec3 moment;
    double sum = 0;
    for (const auto first = next; next != by_cell.end() && next->first == first->first; ++next) {
      const Scatterer& one = *next->second;
      const double weight = one.strength * std::exp(-std::min(one.extra_b * damping, 20.0)) *
                            (core_weighted ? one.burial : 1);
      moment = moment + one.offset * weight;
      sum += weight;
      squares += weight * weight;
    }
    beads_.push_back({homogeneous(moment / sum), static_cast<float>(sum)});
    total += sum;
  }
  for (Bead& one : beads_) one.weight /= static_cast<float>(total);
  // Atoms that count for little add few terms, and the model's density reaches beyond its atoms.
  const double share = total * total / squares / static_cast<double>(by_cell.size());
  terms_ =
      std::pow(std::cbrt(share * body.shape.volume()) + map.resolution * 0.4, 3) / map.term_volume;
  measure_chance();
}

// Debye's formula gives the model's power in each shell from the distances between its beads. In a
// large model, those from a sample of the beads will do.
void Likelihood::measure_chance() {
  const double bin = map_->resolution / 24;
  std::vector<double> pairs;
  const std::vector<Bead> sample =
      subsample(beads_, std::max<std::size_t>(300'000 / beads_.size(), 150));
  double sampled = 0;
  for (const Bead& one : sample) {
    sampled += one.weight;
    for (const Bead& other : beads_) {
      const Float4 span = (one.offset - other.offset) * static_cast<float>(1 / bin);
      const Float4 squares = span * span;
      const auto at =
          static_cast<std::size_t>(2 * std::sqrt(squares[0] + squares[1] + squares[2]) + 1) / 2;
      if (at >= pairs.size()) pairs.resize(at + 1);
      pairs[at] += one.weight * other.weight;
    }
  }
  double variance = 0;
  for (std::size_t shell = 1; shell < map_->power.size(); ++shell) {
    const double step = 2 * std::numbers::pi * static_cast<double>(shell) * map_->thickness * bin;
    const std::complex<double> turn = std::polar(1.0, step);
    std::complex<double> wave = turn;
    double power = pairs[0];
    for (std::size_t at = 1; at < pairs.size(); ++at, wave *= turn) {
      power += pairs[at] * wave.imag() / (step * static_cast<double>(at));
    }
    variance += map_->power[shell] * power;
  }
  deviation_ = std::sqrt(std::max(variance, pairs[0] / 100) / sampled);
}

Likelihood Likelihood::subsampled(std::size_t points) const {
  Likelihood fewer = *this;
  fewer.beads_ = subsample(beads_, points);
  float total = 0;
  for (const Bead& one : fewer.beads_) total += one.weight;
  for (Bead& one : fewer.beads_) one.weight /= total;
  return fewer;
}

Likelihood Likelihood::stretched(double factor) const {
  Likelihood made = *this;
  const auto by = static_cast<float>(factor);
  for (Bead& one : made.beads_) one.offset *= Float4{by, by, by, 1};
  made.measure_chance();
  return made;
}

// A correlation r over n terms gains -n/2 ln(1 - r²), where n r² is the square of the z-score. No
// model explains all of a real map, so r² is discounted, which also keeps the gain finite.
ValueAndGradient Likelihood::at(const Pose& pose) const {
  const auto& [origin, spacing] = map_->whitened.lattice;
  const Mat3 columns = transpose(pose.rotation);
  const Float4 centre = homogeneous((pose.shift - origin) / spacing);
  const Float4 x = homogeneous(columns.x / spacing);
  const Float4 y = homogeneous(columns.y / spacing);
  const Float4 z = homogeneous(columns.z / spacing);
  const Float4 last = homogeneous(to_vec3(map_->voxels.shape - Int3{2, 2, 2}));
  BeadSums sums;
  for (const auto& [offset, weight] : beads_) {
    Float4 place = centre + x * offset[0] + y * offset[1] + z * offset[2];
    place = place > 0 ? place : 0;
    sums.add(map_->voxels, place < last ? place : last, offset, weight);
  }

  // A few terms can't show that the map is weak here, and in weak density chance matches are as
  // good as any. So the molecule's variance, which is 1, counts as so many terms more.
  constexpr double usual_terms = 30;
  constexpr double least_variance = 0.03;
  const double terms = terms_ + usual_terms;
  const double variance = (terms_ * sums.values[1] + usual_terms) / terms + least_variance;
  const double scale = 1 / (deviation_ * std::sqrt(variance));
  const double z_score = sums.values[0] * scale;
  constexpr double explicable = 0.8;
  const double squared_r = z_score * z_score / terms;
  const double left = 1 - explicable * std::min(squared_r, 1.0);
  const double gain =
      terms / 2 * (std::max(squared_r - 1, 0.0) / left - std::log(left) / explicable);
  // Neighbouring terms are not quite independent, so that wrong poses gain about twice too much.
  constexpr double trust = 0.5;
  const double slope = trust * std::abs(z_score) / left / spacing;
  ValueAndGradient made = with_gradient(trust * std::copysign(gain, z_score), sums.of_matched,
                                        pose.rotation, slope * scale);
  made.add(with_gradient(0, sums.of_variance, pose.rotation, 1),
           -slope * z_score / (2 * variance) * terms_ / terms);
  return made;
}

}  // namespace sixdock::fitting
