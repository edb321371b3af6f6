#include "flex/target.hpp"

#include <algorithm>

#include "flex/minimiser.hpp"

namespace sixdock::flex {

void Target::relax(Points& at, const Pull& pull, const Stiffness& stiffness, int steps) {
  constexpr float slack = 0.7F;        // Å
  constexpr float of_volumes = 0.08F;  // Against the bonds' stiffness, in 1/Å⁴.
  const float loose = std::min(2 * stiffness.network, 0.5F);
  const auto cost = [&](const Points& x, Points& gradient) {
    return pull.cost(x, gradient) +
           harmonic_cost(restraints_.covalent, stiffness.bonds, x, gradient) +
           volume_cost(restraints_.volumes, of_volumes * stiffness.bonds, x, gradient) +
           yielding_cost(restraints_.network, stiffness.network, slack, x, gradient) +
           yielding_cost(restraints_.loose, loose, slack, x, gradient) +
           repulsion_.cost(stiffness.repulsion, x, gradient) +
           tether_cost(stiffness.tether, x, gradient);
  };
  Compliance compliance(atoms_, at, pull.stiffness + stiffness.tether + 1e-4F);
  compliance.add(restraints_.covalent, stiffness.bonds);
  compliance.add(restraints_.network, stiffness.network);
  compliance.add(restraints_.loose, loose);
  minimise(cost, compliance, at, steps, 1e-5 * atoms_.size());
}

// It lets go as the network's springs do.
double Target::tether_cost(float stiffness, const Points& at, Points& gradient) const {
  double sum = 0;
  for (Index a = 0; a < at.size(); ++a) {
    if (atoms_.group(a).is_optional) continue;
    const Float4 shift = at[a] - atoms_.start[a];
    const float hold = 1 / (1 + dot(shift, shift));
    sum += dot(shift, shift) * hold / 2;
    gradient[a] += stiffness * hold * hold * shift;
  }
  return stiffness * sum;
}

}  // namespace sixdock::flex
