#include "rigid/rmsd_space.hpp"

#include <algorithm>

#include "structure/atoms.hpp"

namespace sixdock::rigid {

RmsdSpace::RmsdSpace(const Structure& model) : mean_(sixdock::centre(model)) {
  Mat3 covariance;
  for (const Atom& atom : model.atoms) {
    const Vec3 offset = atom.position - mean_;
    const Vec3 part = offset / static_cast<double>(model.atoms.size());
    for (int a = 0; a < 3; ++a) covariance[a] = covariance[a] + part * offset[a];
  }
  variance_ = covariance.x.x + covariance.y.y + covariance.z.z;
  for (int a = 0; a < 3; ++a) {  // Cholesky's factors. A flat model has fewer than three.
    if (covariance[a][a] < 1e-9) continue;
    columns_[a] = covariance[a] / std::sqrt(covariance[a][a]);
    for (int b = 0; b < 3; ++b) covariance[b] = covariance[b] - columns_[a] * columns_[a][b];
  }
}

RmsdSpace RmsdSpace::of_backbone(Structure model) {
  const auto is_traced = [](const Atom& atom) { return is_alpha_carbon(atom) || atom.name == "P"; };
  if (std::ranges::count_if(model.atoms, is_traced) >= 3) {
    std::erase_if(model.atoms, [&](const Atom& atom) { return !is_traced(atom); });
  }
  return RmsdSpace(model);
}

}  // namespace sixdock::rigid
