#include "flex/density.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "fit/low_pass.hpp"
#include "structure/atoms.hpp"

namespace sixdock::flex {
namespace {

/// No model explains more of a real map's power.
constexpr double explicable = 0.8;

/// Electrons scatter about as the atomic number to the power of 3/4, and a protein's light atoms
/// almost alike. Side chains show less than the backbone, and hydrogens only ride.
float strength_of(const Atom& atom) {
  if (is_hydrogen(atom)) return 0;
  const float strength =
      std::max(std::pow(static_cast<float>(atom.atomic_number) / 8, 0.75F), 1.0F);
  return is_in_main_chain(atom) ? strength : 0.75F * strength;
}

std::vector<float> strengths_of(const Atoms& atoms) {
  std::vector<float> made;
  made.reserve(atoms.size());
  for (const Atom* atom : atoms.given) made.push_back(strength_of(*atom));
  return made;
}

/// The weights of voxels -1 to 2 in a cubic B-spline.
Float4 spline_at(float f) {
  return (((Float4{-1, 3, -3, 1} * f + Float4{3, -6, 3, 0}) * f + Float4{-3, 0, 3, 0}) * f +
          Float4{1, 4, 1, 0}) /
         6;
}

/// What that spline leaves of a wave of so many cycles a voxel.
double spline_damping(double cycles) {
  return std::exp(-2.0 / 3 * std::pow(std::numbers::pi * cycles, 2));
}

/// Point atoms, spread over the map's voxels by that spline.
Grid<float> spread(const Points& at, const std::vector<float>& strengths, const Map& map) {
  Grid<float> made(map.grid.shape);
  for (std::size_t i = 0; i < at.size(); ++i) {
    const Triple<float> place = voxel_of(at[i], map.lattice);
    const auto fits = [&](int a) { return place[a] >= 1 && place[a] < made.shape[a] - 2; };
    if (!fits(0) || !fits(1) || !fits(2)) continue;
    const Int3 t{static_cast<int>(place.x), static_cast<int>(place.y), static_cast<int>(place.z)};
    const Float4 x = spline_at(place.x - t.x) * strengths[i];
    const Float4 y = spline_at(place.y - t.y);
    const Float4 z = spline_at(place.z - t.z);
    for (int k = 0; k < 4; ++k) {
      for (int j = 0; j < 4; ++j) {
        float* const row = &made[t + Int3{-1, j - 1, k - 1}];
        for (int a = 0; a < 4; ++a) row[a] += x[a] * (y[j] * z[k]);
      }
    }
  }
  return made;
}

Grid<float> times(Grid<float> grid, const Grid<float>& mask) {
  for (std::size_t i = 0; i < grid.values.size(); ++i) grid.values[i] *= mask.values[i];
  return grid;
}

/// 1 round the model, with an edge so soft that it adds no detail of its own.
Grid<float> mask_round(const Grid<float>& model, double spacing, double resolution) {
  constexpr double atom_volume = 17.5;  // Å³
  Grid<float> mask = fitting::blurred(model, (1.5 + 0.3 * resolution) / spacing);
  const auto scale = static_cast<float>(5 * atom_volume / std::pow(spacing, 3));
  for (float& value : mask.values) value = 1 - 1 / (1 + value * scale * (1 + value * scale));
  return mask;
}

/// Over neighbouring shells, since the inner ones have few terms.
Shells smoothed(const Shells& values) {
  Shells made = values;
  for (std::size_t i = 2; i + 1 < values.size(); ++i) {
    made[i] = (values[i - 1] + 2 * values[i] + values[i + 1]) / 4;
  }
  return made;
}

WeightedPoints for_reading(const Points& at) {
  WeightedPoints made;
  made.reserve(at.size());
  for (const Float4& one : at) made.add(unpacked(one));
  return made;
}

/// A straight line through weighted points.
class Line {
 public:
  void add(double x, double y, double weight) {
    sums_ = sums_ + Vec3{1, x, y} * weight;
    products_ = products_ + Vec3{1, x, y} * (x * weight);
  }
  double mean_x() const { return sums_.x > 0 ? sums_.y / sums_.x : 0; }
  double slope() const {
    const double spread = products_.y - mean_x() * sums_.y;
    return spread > 1e-9 * products_.y ? (products_.z - mean_x() * sums_.z) / spread : 0;
  }

 private:
  Vec3 sums_;
  Vec3 products_;
};

/// Gives the pull its crowding and its support. `own` is what the matched map would be if the model
/// were right. Where the map is weak, the model's overlap counts for as much less.
void compare(Pull& pull, const InterpolatedMap& own, const Atoms& atoms) {
  const WeightedPoints places = for_reading(pull.origins);
  const std::vector<InterpolatedMap::Sample> samples = own.with_slopes(places);
  const std::vector<float> matched = pull.matched.at(places);
  std::vector<Vec3> sums(atoms.groups.size());  // Of the matched map, the model's own, and 1.
  Vec3 all;
  for (Index a = 0; a < atoms.size(); ++a) {
    const auto& [value, slope] = samples[a];
    pull.crowding.push_back(Float4{slope.x, slope.y, slope.z, 0});
    const Vec3 here = Vec3{matched[a], value, 1} * pull.strengths[a];
    sums[atoms.group_of[a]] = sums[atoms.group_of[a]] + here;
    all = all + here;
  }
  sums = atoms.smoothed_along_chains(sums);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const double expected = std::max(sums[i].y, sums[i].z * all.y / all.z / 2);
    const double support = expected > 0 ? sums[i].x / expected : 0;
    pull.support.push_back(static_cast<float>(support));
    for (Index a = atoms.groups[i].first; a < atoms.groups[i].end; ++a) {
      pull.crowding[a] *= std::clamp(pull.support[i], 0.0F, 1.3F);
    }
  }
}

}  // namespace

double Pull::cost(const Points& at, Points& gradient) const {
  const std::vector<InterpolatedMap::Sample> samples = matched.with_slopes(for_reading(at));
  double sum = 0;
  for (std::size_t i = 0; i < at.size(); ++i) {
    const auto& [value, slope] = samples[i];
    sum += strengths[i] * (dot(crowding[i], at[i] - origins[i]) - value);
    gradient[i] += strengths[i] * (crowding[i] - Float4{slope.x, slope.y, slope.z, 0});
  }
  return sum;
}

LocalMap::LocalMap(Map map, double resolution, const Atoms& atoms, const Points& at,
                   const Surroundings& surroundings)
    : map_(std::move(map)),
      mask_(mask_round(spread(at, strengths_of(atoms), map_), map_.lattice.spacing, resolution)),
      whole_(map_.grid, map_.lattice.spacing),
      masked_(times(map_.grid, mask_), map_.lattice.spacing),
      sizes_(masked_.sizes()),
      power_(masked_.power()) {
  for (const float value : mask_.values) masked_voxels_ += value * value;
  Points places;
  std::vector<float> strengths;
  for (const Neighbour& one : neighbours_of(atoms, at, surroundings, 5 + resolution)) {
    places.push_back(packed(one.position));
    strengths.push_back(strength_of(*one.atom));
  }
  if (places.empty()) return;
  const Shells factors = regression_on(spectrum_of(at, strengths_of(atoms))).factors;
  const Grid<float> theirs = spectrum_of(places, strengths).filtered(factors);
  for (std::size_t i = 0; i < theirs.values.size(); ++i) map_.grid.values[i] -= theirs.values[i];
  whole_ = {map_.grid, map_.lattice.spacing};
  masked_ = {times(map_.grid, mask_), map_.lattice.spacing};
  power_ = masked_.power();
}

Spectrum LocalMap::spectrum_of(const Points& at, const std::vector<float>& strengths) const {
  return {spread(at, strengths, map_), map_.lattice.spacing};
}

LocalMap::Regression LocalMap::regression_on(const Spectrum& model) const {
  const Shells of_model = model.power();
  Regression made{masked_.cross_power(model), Shells(power_.size()), Shells(power_.size(), 1)};
  for (std::size_t i = 0; i < power_.size(); ++i) {
    const double scale = std::sqrt(power_[i] * of_model[i]);
    made.correlations[i] = scale > 0 ? made.correlations[i] / scale : 0;
  }
  const Shells smooth = smoothed(made.correlations);
  for (std::size_t i = 0; i < power_.size(); ++i) {
    const double r = smooth[i];
    if (r <= 0 || power_[i] * of_model[i] <= 0) continue;
    made.factors[i] = r * std::sqrt(power_[i] / of_model[i]);
    made.noise[i] = power_[i] * (1 - explicable * r * r) / masked_voxels_;
  }
  return made;
}

Pull LocalMap::pull(const Atoms& atoms, const Points& at, const Band& band) const {
  Pull made{.strengths = strengths_of(atoms), .origins = at};
  const Spectrum model = spectrum_of(at, made.strengths);
  const auto [correlations, factors, noise] = regression_on(model);
  Shells matching(factors.size());
  Shells overlapping(factors.size());
  Line guinier;
  for (std::size_t i = 1; i < factors.size(); ++i) {
    if (factors[i] == 0) continue;
    const double s = frequency(i);
    const double fading = std::clamp((1 - s * band.finest) / 0.15, 0.0, 1.0);
    const double damping = spline_damping(s * map_.lattice.spacing);
    matching[i] = fading * fading * (3 - 2 * fading) * factors[i] * damping / noise[i];
    overlapping[i] = matching[i] * factors[i];
    const double gain = sizes_[i] * overlapping[i] * damping;
    made.stiffness += static_cast<float>(gain * std::pow(2 * std::numbers::pi * s, 2) / 3);
    guinier.add(s * s / 4, -std::log(factors[i] * damping), gain);
  }
  made.matched = InterpolatedMap({whole_.filtered(matching), map_.lattice});
  compare(made, InterpolatedMap({model.filtered(overlapping), map_.lattice}), atoms);

  constexpr double own_width = 15;  // Å². A carbon atom is no point, but as wide as this B-factor.
  for (const float support : made.support) {
    const double extra = -std::log(std::max(support, 0.1F)) / std::max(guinier.mean_x(), 1e-6);
    made.b_factors.push_back(
        static_cast<float>(std::clamp(guinier.slope() - own_width + extra, 5.0, 999.0)));
  }
  return made;
}

Band LocalMap::outer_shells(const Atoms& atoms, const Points& at, double part) const {
  const Shells correlations = regression_on(spectrum_of(at, strengths_of(atoms))).correlations;
  Shells gains{0};  // Up to each shell.
  for (std::size_t i = 1; i < correlations.size(); ++i) {
    const double squared = std::pow(std::max(correlations[i], 0.0), 2);
    gains.push_back(gains.back() + sizes_[i] * squared / (1 - explicable * squared));
  }
  const auto leaving = [&](double rest) {
    return std::ranges::lower_bound(gains, (1 - rest) * gains.back()) - gains.begin();
  };
  const std::size_t last = std::max<std::size_t>(leaving(0.02), 2);
  const std::size_t before = std::min<std::size_t>(leaving(part), last - 1);
  const double half = whole_.thickness() / 2;
  return {1 / (frequency(last) + half), 1 / (frequency(before) + half)};
}

LocalMap::Agreement LocalMap::agreement(const Atoms& atoms, const Points& at,
                                        const Band& band) const {
  const Shells correlations = regression_on(spectrum_of(at, strengths_of(atoms))).correlations;
  Agreement made;
  double share = 0;
  for (std::size_t i = 1; i < correlations.size(); ++i) {
    if (frequency(i) * band.coarsest < 1 || frequency(i) * band.finest > 1) continue;
    const double r = correlations[i];
    made.correlation += sizes_[i] * r;
    made.gain -=
        std::copysign(sizes_[i] * masked_voxels_ / 2, r) * std::log(1 - explicable * r * r);
    share += sizes_[i];
  }
  made.correlation /= share;
  return made;
}

}  // namespace sixdock::flex
