#include "superposition/pseudo_atoms.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>
#include <string>
#include <utility>

#include "fit/confidence.hpp"
#include "fit/low_pass.hpp"
#include "fit/map_statistics.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/density/template.hpp"

namespace sixdock::fitting {
namespace {

/// What is left of a map as Gaussians are taken from it. Places are in voxels.
class Residual {
 public:
  Residual(const WorkingMap& map, double sigma) : grid_(map.map.grid), sigma_(sigma) {
    // Noise would else draw atoms all over the envelope.
    const double floor = std::min(noise_of(grid_), 0.1) / 2;
    for_each_point(grid_.shape, [&](const Int3& t) {
      if (grid_[t] <= floor || !map.envelope.holds(map.map.lattice.position(t))) return;
      mass_ += grid_[t] - floor;
      voxels_.emplace(grid_[t], grid_.index(t));
    });
  }

  /// Of the molecule, before anything was taken.
  double mass() const { return mass_; }

  // Values only fall, so a voxel that comes up with its present value is the highest.
  Vec3 summit() {
    while (voxels_.top().first != grid_.values[voxels_.top().second]) {
      const std::size_t index = voxels_.top().second;
      voxels_.pop();
      voxels_.emplace(grid_.values[index], index);
    }
    const Int3 t = grid_.point(voxels_.top().second);
    Vec3 place = to_vec3(t);
    for (int a = 0; a < 3; ++a) {
      Int3 step;
      step[a] = 1;
      if (!grid_.contains(t - step) || !grid_.contains(t + step)) continue;
      const double before = grid_[t] - grid_[t - step];
      const double after = grid_[t] - grid_[t + step];
      if (before > 0 && after > 0) place[a] += (before - after) / (before + after) / 2;
    }
    return place;
  }

  void take(const Vec3& place, double mass) {
    const Bounds near = bounds_of(Sphere{place, 3 * sigma_}, all_of(grid_.shape));
    for (int a = 0; a < 3; ++a) {
      bell_[a].clear();
      for (int i = near.low[a]; i <= near.high[a]; ++i) {
        bell_[a].push_back(std::exp(-std::pow((i - place[a]) / sigma_, 2) / 2));
      }
    }
    const double height = mass / std::pow(2 * std::numbers::pi * sigma_ * sigma_, 1.5);
    for_each_point(near.low, near.high, [&](const Int3& t) {
      const Int3 u = t - near.low;
      grid_[t] -= static_cast<float>(height * bell_.x[u.x] * bell_.y[u.y] * bell_.z[u.z]);
    });
  }

 private:
  Grid<float> grid_;
  double sigma_;
  double mass_ = 0;
  std::priority_queue<std::pair<float, std::size_t>> voxels_;
  Triple<std::vector<double>> bell_;  ///< A Gaussian is the product of one along each axis.
};

}  // namespace

// Blurred until helices merge, a molecule is a plateau, and its surface lies at half of that
// height.
std::vector<Vec3> molecule_of(const WorkingMap& map) {
  constexpr double merging_resolution = 12;
  Grid<float> smooth = map.map.grid;
  // Sharpening sinks a molecule's mean to the solvent's, but leaves its peaks.
  for (float& value : smooth.values) value = std::max(value, 0.0F);
  const Lattice& lattice = map.map.lattice;
  if (map.resolution < merging_resolution) {
    smooth = blurred(smooth, low_pass_blur(lattice.spacing, map.resolution, merging_resolution) /
                                 lattice.spacing);
  }
  double sum = 0;
  double squares = 0;
  for_each_point(smooth.shape, [&](const Int3& t) {
    if (!map.envelope.holds(lattice.position(t))) smooth[t] = 0;
    sum += smooth[t];
    squares += smooth[t] * smooth[t];
  });
  std::vector<Vec3> inside;
  for_each_point(smooth.shape, [&](const Int3& t) {
    if (smooth[t] > 0.5 * squares / sum) inside.push_back(lattice.position(t));
  });
  return inside;
}

// Each atom goes to the highest density that the earlier ones leave (Högbom's CLEAN). That undoes
// some of the blur, as it should: the likelihood takes atoms for points.
Structure pseudo_atoms(const WorkingMap& map, double volume) {
  constexpr double atom_volume = 17.5;  // Å³
  constexpr int atoms_in_a_residue = 8;
  const auto& [origin, spacing] = map.map.lattice;
  const std::vector<Motion> mates =
      map.symmetry.is_helical() ? std::vector<Motion>(1) : map.symmetry.motions;
  const std::size_t in_a_chain = static_cast<std::size_t>(volume / atom_volume) / mates.size() + 1;
  require_memory(4 * in_a_chain * mates.size() * sizeof(Atom), "cut a part out of the smaller map");

  Residual rest(map, std::max(sigma_of(map.resolution) / spacing, 0.6));
  if (!(rest.mass() > 0)) throw Error("a map has nothing above its noise: nothing to fit");
  Structure made;
  made.atoms.resize(in_a_chain * mates.size());
  for (std::size_t i = 0; i < in_a_chain; ++i) {
    if (i % 4096 == 0) allow_interruption();
    const Vec3 summit = origin + rest.summit() * spacing;
    for (std::size_t chain = 0; chain < mates.size(); ++chain) {
      Atom& atom = made.atoms[chain * in_a_chain + i];
      atom = {.position = mates[chain](summit),
              .name = "X" + std::to_string(i % atoms_in_a_residue),
              .residue_name = pseudo_residue,
              .residue_number = static_cast<int>(i / atoms_in_a_residue),
              .chain = std::to_string(chain)};
      rest.take((atom.position - origin) / spacing,
                rest.mass() / static_cast<double>(made.atoms.size()));
    }
  }
  return made;
}

}  // namespace sixdock::fitting
