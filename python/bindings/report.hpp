// What the parts of a report's record share. sixdock/_report/record.py has its layout.
#pragma once

#include <array>
#include <cmath>
#include <string>

#include "bindings.hpp"
#include "sixdock/interaction/result.hpp"

namespace sixdock::python {

using Point = std::array<double, 3>;

/// To a hundredth of an Å, which keeps the record short.
inline Point point(const Vec3& v) {
  return {std::round(v.x * 100) / 100, std::round(v.y * 100) / 100, std::round(v.z * 100) / 100};
}

/// The rotation by rows, then the shift.
inline std::array<double, 12> recorded_pose(const Motion& motion) {
  std::array<double, 12> pose{};
  for (int i = 0; i < 12; ++i)
    pose[i] = i < 9 ? motion.rotation[i / 3][i % 3] : motion.shift[i - 9];
  return pose;
}

/// Such as "A LYS 27".
inline std::string residue_label(const Atom& atom) {
  const std::string& chain = atom.chain.empty() ? atom.segment : atom.chain;
  std::string label = chain + (chain.empty() ? "" : " ") + atom.residue_name + " " +
                      std::to_string(atom.residue_number);
  if (atom.insertion_code != ' ') label += atom.insertion_code;
  return label;
}

/// The interaction space on a grid that is small enough to draw.
py::dict coarse_space(const InteractionResult& result);

}  // namespace sixdock::python
