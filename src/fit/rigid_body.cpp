#include "fit/rigid_body.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fit/low_pass.hpp"
#include "sixdock/detail/boxes.hpp"
#include "sixdock/detail/validate.hpp"
#include "sixdock/plddt.hpp"

namespace sixdock::fitting {
namespace {

Structure with_atoms(Structure model) {
  require_atoms(model, "model");
  return model;
}

float quantile(std::vector<float> values, double part) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(part * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

/// For each atom, the density of atoms within about 8 Å.
std::vector<float> crowding_of(const Structure& model) {
  constexpr double spacing = 2.5;
  constexpr double sigma = 3.6;
  const auto [low, high] = extent(model);
  const Vec3 rim{spacing, spacing, spacing};
  Map counts{Grid<float>(to_int3((high - low) / spacing) + Int3{4, 4, 4}), {low - rim, spacing}};
  const auto voxel_of = [&](const Atom& atom) {
    return to_int3((atom.position - counts.lattice.origin) / spacing + Vec3{0.5, 0.5, 0.5});
  };
  for (const Atom& atom : model.atoms) counts.grid[voxel_of(atom)] += 1;
  counts.grid = blurred(counts.grid, sigma / spacing);
  std::vector<float> crowding;
  crowding.reserve(model.atoms.size());
  for (const Atom& atom : model.atoms) crowding.push_back(counts.grid[voxel_of(atom)]);
  return crowding;
}

// Electrons scatter about as the atomic number to the power of 3/4, and the light atoms of a
// protein almost alike.
std::vector<Scatterer> scatterers_of(const Structure& model, const Vec3& centre) {
  const std::vector<float> crowding = crowding_of(model);
  const float core = quantile(crowding, 0.9);
  std::vector<float> b_factors;
  b_factors.reserve(model.atoms.size());
  for (const Atom& atom : with_plddt_as_b_factors(model).atoms) b_factors.push_back(atom.b_factor);
  const float usual = quantile(b_factors, 0.5);
  std::vector<Scatterer> made;
  made.reserve(model.atoms.size());
  for (std::size_t i = 0; i < model.atoms.size(); ++i) {
    const Atom& atom = model.atoms[i];
    const auto number = static_cast<float>(atom.atomic_number);
    const float strength = number <= 1 ? 0.2F : std::max(std::pow(number / 8, 0.75F), 1.0F);
    made.push_back({atom.position - centre, strength, std::max(b_factors[i] - usual, 0.0F),
                    std::min(crowding[i] / core, 1.0F)});
  }
  return made;
}

}  // namespace

RigidBody::RigidBody(const Structure& given, Pieces pieces)
    : pieces(std::move(pieces)),
      model(with_atoms(reshaped(given, this->pieces))),
      shape(model),
      volume(model),
      scatterers(scatterers_of(model, shape.centre())) {}

bool clash(const RigidBody& a, const Pose& pose_a, const RigidBody& b, const Pose& pose_b) {
  if (length(pose_a.shift - pose_b.shift) > a.shape.reach() + b.shape.reach() + 4) return false;
  const auto buries = [](const RigidBody& host, const Pose& host_pose, const RigidBody& guest,
                         const Pose& guest_pose) {
    const Pose in_hosts_file{product(transpose(host_pose.rotation), guest_pose.rotation),
                             offset_at(host_pose, guest_pose.shift) + host.shape.centre()};
    return host.volume.clashes(guest.shape, in_hosts_file);
  };
  return buries(a, pose_a, b, pose_b) || buries(b, pose_b, a, pose_a);
}

}  // namespace sixdock::fitting
