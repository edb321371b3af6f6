#include "fit/whitened_map.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "fit/low_pass.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {
namespace {

/// The power of a protein's point atoms, up to a factor. Beyond 15 Å it is about flat. Below, the
/// molecule's surface dominates, by Porod's law, until the frequency reaches its whole size.
double protein_power(double frequency) {
  return 1 + std::pow(0.065 / std::max(frequency, 0.012), 4);
}

/// The envelope's part of the map, and a rim in which filters fade. Beyond the map lie zeros.
Map around(const Map& map, const Envelope& envelope, double resolution) {
  const Bounds inside = bounds_where(envelope.voxels, [](std::uint8_t in) { return in != 0; });
  const auto voxel = [&](const Int3& corner, double rim) {
    const Vec3 t = (envelope.lattice.position(corner) - map.lattice.origin + Vec3{rim, rim, rim}) /
                   map.lattice.spacing;
    return to_int3({std::floor(t.x), std::floor(t.y), std::floor(t.z)});
  };
  Bounds box{{-2, -2, -2}, map.grid.shape + Int3{1, 1, 1}};
  if (inside.high.x >= 0) {
    const double rim = 4 + resolution;
    box = {voxel(inside.low, -rim), voxel(inside.high, rim) + Int3{1, 1, 1}};
  }
  Map part{Grid<float>(box.shape()), {map.lattice.position(box.low), map.lattice.spacing}};
  const Int3 low = max_each(box.low, Int3{});
  const Int3 high = min_each(box.high, map.grid.shape - Int3{1, 1, 1});
  for_each_point(low, {std::min(low.x, high.x), high.y, high.z}, [&](const Int3& row) {
    std::copy_n(&map.grid[row], high.x - low.x + 1, &part.grid[row - box.low]);
  });
  return part;
}

/// 1 in the envelope, with an edge so soft that it adds no detail of its own.
Grid<float> soft_mask(const Map& map, const Envelope& envelope, double resolution) {
  Grid<float> mask =
      nearest_values<float>(envelope.voxels, envelope.lattice, map.grid.shape, map.lattice);
  if (std::ranges::find(mask.values, 1) == mask.values.end()) std::ranges::fill(mask.values, 1);
  mask = blurred(mask, 0.4 * resolution / map.lattice.spacing);
  for (float& value : mask.values) value = std::min(1.6F * value, 1.0F);
  return mask;
}

Grid<float> masked(Grid<float> grid, const Grid<float>& mask) {
  for (std::size_t i = 0; i < grid.values.size(); ++i) grid.values[i] *= mask.values[i];
  return grid;
}

/// In logarithms, since a spectrum falls by powers of ten.
Shells smoothed_over_shells(const Shells& values) {
  Shells made = values;
  for (std::size_t i = 2; i + 1 < values.size(); ++i) {
    made[i] = std::sqrt(values[i] * std::sqrt(values[i - 1] * values[i + 1]));
  }
  return made;
}

/// Each shell's power for each voxel of the molecule, and the part of it that is not noise.
struct MoleculeSpectrum {
  Shells power;
  Shells signal_share;

  // The solvent shows the noise. A masked map has none there, and is taken at its word.
  MoleculeSpectrum(const Map& map, const Spectrum& whole, const Grid<float>& mask) {
    const Spectrum inside(masked(map.grid, mask), map.lattice.spacing);
    double molecule = 0;
    double solvent = 0;
    for_each_point({1, mask.shape.y, mask.shape.z}, [&](const Int3& t) {
      const float* const row = &mask[t];
      const float squares = std::transform_reduce(row, row + mask.shape.x, row, 0.0F);
      molecule += squares;
      solvent += mask.shape.x - 2.0 * std::reduce(row, row + mask.shape.x) + squares;
    });
    power = inside.power();
    const Shells all = whole.power();
    const Shells shared = whole.cross_power(inside);
    const double least = 1e-12 * std::ranges::max(power) / molecule + 1e-30;
    for (std::size_t i = 0; i < power.size(); ++i) {
      const double noise = (all[i] - 2 * shared[i] + power[i]) / (solvent + molecule / 10);
      power[i] = std::max(power[i] / molecule, least);
      signal_share.push_back(std::clamp(1 - noise / power[i], 0.02, 1.0));
    }
    power = smoothed_over_shells(power);
    signal_share = smoothed_over_shells(signal_share);
  }
};

/// Each shell's power against a protein's, before the map was blurred by so many Å. The strongest
/// of the shells from a third of the way to `resolution` on is 1.
Shells strengths(const Shells& power, double thickness, double blur, double resolution) {
  Shells made(power.size());
  double strongest = 0;
  for (std::size_t i = 1; i < power.size(); ++i) {
    const double s = static_cast<double>(i) * thickness;
    made[i] = power[i] * std::exp(std::pow(2 * std::numbers::pi * blur * s, 2)) / protein_power(s);
    if (strongest == 0 || s * resolution < 0.3) strongest = made[i];
    if (s * resolution < 1) strongest = std::max(strongest, made[i]);
  }
  for (double& one : made) one = std::min(one / strongest, 1.0);
  return made;
}

/// Each shell's weight in the likelihood: about how well a right model is expected to correlate.
Shells weights_of(const MoleculeSpectrum& molecule, double thickness, double blur,
                  double resolution, const Reliability& reliability) {
  const Shells& power = molecule.power;
  const Shells strength = strengths(power, thickness, blur, resolution);
  const double finest =
      power[std::min(power.size() - 1, static_cast<std::size_t>(1 / (resolution * thickness)))];
  Shells weights(power.size());
  for (std::size_t i = 1; i < power.size(); ++i) {
    const double s = static_cast<double>(i) * thickness;
    // A model's errors tell more at finer detail. Maps often hold some beyond their resolution.
    const double of_model = std::exp2(-std::pow(s * resolution / 1.35, 3));
    // Without half maps: a shell that the map's maker has damped holds little signal, and one that
    // was cut off holds only what masks and rounding have left.
    const double of_map = reliability.shares.empty()
                              ? std::sqrt(molecule.signal_share[i] * std::sqrt(strength[i]) /
                                          (1 + 0.002 / strength[i]))
                              : std::sqrt(reliability.at(s));
    // Some of what a shell holds above the finest one is the model's own, and so no noise.
    constexpr double own = 0.3;
    const double noise = (1 - own) * power[i] + own * std::min(finest, power[i]);
    weights[i] = of_model * of_map * power[i] / noise;
  }
  return weights;
}

}  // namespace

double Reliability::at(double frequency) const {
  const auto shell = static_cast<std::size_t>(std::lround(frequency / thickness));
  return shell < shares.size() ? shares[shell] : 0;
}

WhitenedMap whitened(const Map& whole, double blur, double resolution, const Envelope& envelope,
                     const Reliability& reliability) {
  Map map = around(whole, envelope, resolution);
  const double spacing = map.lattice.spacing;
  const Spectrum spectrum(map.grid, spacing);
  const MoleculeSpectrum molecule(map, spectrum, soft_mask(map, envelope, resolution));
  const Shells weights = weights_of(molecule, spectrum.thickness(), blur, resolution, reliability);

  WhitenedMap made{.power = spectrum.sizes(), .thickness = spectrum.thickness()};
  Shells whitening(weights.size());
  Shells matching(weights.size());
  double sum = 0;
  double squares = 0;
  for (std::size_t i = 1; i < weights.size(); ++i) {
    const double s = static_cast<double>(i) * made.thickness;
    whitening[i] = weights[i] / std::sqrt(molecule.power[i]);
    // The model's whitening is put on the map too, so that plain atoms will do. Reading between
    // voxels blurs a little, which is made up for.
    const double phase = std::numbers::pi * s * spacing;
    matching[i] = whitening[i] / std::sqrt(protein_power(s)) * std::pow(phase / std::sin(phase), 2);
    sum += made.power[i] * weights[i];
    squares += made.power[i] * weights[i] * weights[i];
    made.power[i] *= weights[i] * weights[i] / protein_power(s);
  }
  made.power[0] = 0;
  const double variance = std::reduce(made.power.begin(), made.power.end());
  if (!(variance > 0)) throw Error("the map holds no signal: nothing to fit to");
  for (double& one : made.power) one /= variance;
  for (double& one : matching) one /= std::sqrt(variance);
  for (double& one : whitening) one /= std::sqrt(squares);
  made.resolution = resolution;
  made.term_volume = std::pow(spacing, 3) * squares / (sum * sum);

  map.grid = spectrum.filtered(whitening);
  const Grid<float> nearby = blurred(masked(map.grid, map.grid), 0.2 * resolution / spacing);
  const Grid<float> matched = spectrum.filtered(matching);
  made.voxels = Grid<WhitenedMap::Voxel>(matched.shape);
  for_each_point({1, 1, 1}, {1, matched.shape.y - 3, matched.shape.z - 3}, [&](const Int3& t) {
    const std::size_t first = matched.index(t);
    for (std::size_t i = first; i < first + matched.shape.x - 3; ++i) {
      made.voxels.values[i] = {matched.values[i], nearby.values[i]};
    }
  });
  made.whitened = std::move(map);
  return made;
}

double apparent_resolution(const Map& whole, const Envelope& envelope) {
  constexpr double usual = 8;  // Å
  const Map map = around(whole, envelope, usual);
  const Spectrum spectrum(map.grid, map.lattice.spacing);
  const MoleculeSpectrum molecule(map, spectrum, soft_mask(map, envelope, usual));
  const Shells& power = molecule.power;
  const auto strength = [&](std::size_t i) {
    return power[i] / protein_power(static_cast<double>(i) * spectrum.thickness());
  };
  // The last shell with a fiftieth of the strength of the one at half its frequency, and with the
  // signal that an FSC of 0.143 stands for.
  std::size_t last = 3;
  while (last + 1 < power.size() && strength(last + 1) > strength((last + 1) / 2) / 50 &&
         molecule.signal_share[last + 1] > 0.25) {
    ++last;
  }
  return std::max(1 / (static_cast<double>(last) * spectrum.thickness()),
                  2.5 * map.lattice.spacing);
}

Reliability reliability_of(const Map& a, const Map& b, const Envelope& envelope) {
  if (a.grid.shape != b.grid.shape || std::abs(a.lattice.spacing / b.lattice.spacing - 1) > 1e-4) {
    throw Error("the two half maps must have the same box and voxel size");
  }
  if (a.grid == b.grid) throw Error("the two half maps are the same; give both halves");
  constexpr double softness = 12;  // Å. A sharp mask would make the halves agree by itself.
  const Map first = around(a, envelope, softness);
  const Grid<float> mask = soft_mask(first, envelope, softness);
  const Spectrum of_a(masked(first.grid, mask), a.lattice.spacing);
  const Spectrum of_b(masked(around(b, envelope, softness).grid, mask), a.lattice.spacing);
  const Shells power_a = of_a.power();
  const Shells power_b = of_b.power();
  Reliability made{of_a.cross_power(of_b), of_a.thickness()};
  for (std::size_t i = 0; i < made.shares.size(); ++i) {
    const double scale = std::sqrt(power_a[i] * power_b[i]);
    const double fsc = scale > 0 ? std::max(made.shares[i] / scale, 0.0) : 0;
    made.shares[i] = 2 * fsc / (1 + fsc);
  }
  if (std::ranges::max(std::span(made.shares).subspan(1)) < 0.6) {
    throw Error("the half maps do not agree where the map's density is; are they of this map?");
  }
  return made;
}

}  // namespace sixdock::fitting
