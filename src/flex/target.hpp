// All that is minimised: the map's pull, the restraints and the repulsion.
#pragma once

#include "flex/density.hpp"
#include "flex/repulsion.hpp"
#include "flex/restraints.hpp"

namespace sixdock::flex {

/// In nats per Å².
struct Stiffness {
  float network = 1;
  float tether = 0;  ///< Of each atom to where the rigid domains had it.
  // These are soft while the atoms look for their places, which they then find in fewer steps.
  float bonds = 30;
  float repulsion = 3;
};

/// What it is given must outlive it.
class Target {
 public:
  Target(const Atoms& atoms, const Surroundings& surroundings)
      : atoms_(atoms), restraints_(atoms), repulsion_(atoms, surroundings) {}

  /// Takes the atoms downhill, by so many steps at most.
  void relax(Points& at, const Pull& pull, const Stiffness& stiffness, int steps);
  const Restraints& restraints() const { return restraints_; }

 private:
  double tether_cost(float stiffness, const Points& at, Points& gradient) const;

  const Atoms& atoms_;
  Restraints restraints_;
  Repulsion repulsion_;
};

}  // namespace sixdock::flex
