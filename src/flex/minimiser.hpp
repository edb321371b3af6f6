// Going downhill with thousands of atoms.
#pragma once

#include <functional>

#include "flex/restraints.hpp"

namespace sixdock::flex {

/// A guess at the step that a gradient calls for. A whole domain moves far more easily than one of
/// its atoms, which a plain descent takes thousands of steps to learn. So the guess adds up a rigid
/// motion for each residue, and for each run of 4, 16, 64 and so on.
class Compliance {
 public:
  /// `held` is each atom's stiffness apart from the springs'. The atoms must outlive it.
  Compliance(const Atoms& atoms, const Points& at, float held);

  /// Springs whose stiffness is `weight` times their own.
  void add(const std::vector<Spring>& springs, float weight);
  Points step_for(const Points& gradient) const;

 private:
  struct Run {
    Float4 centre{};
    float against_shift = 0;
    float against_turn = 0;
  };

  const Atoms& atoms_;
  Points at_;
  std::vector<float> of_atoms_;
  std::vector<std::vector<Run>> levels_;  ///< Run i of level l holds the groups from i * 4^l on.
};

/// Gives the cost, and adds its gradient to zeros.
using Cost = std::function<double(const Points& at, Points& gradient)>;

/// By L-BFGS, until `steps` are spent or ten of them gain under `enough`.
void minimise(const Cost& cost, const Compliance& compliance, Points& at, int steps, double enough);

}  // namespace sixdock::flex
