// Checks on what a caller hands in. Each message names the option.
#pragma once

#include <cmath>
#include <string>

#include "sixdock/detail/text.hpp"
#include "sixdock/error.hpp"
#include "sixdock/structure.hpp"

namespace sixdock::detail {

inline void require_positive(double value, const std::string& name) {
  if (std::isfinite(value) && value > 0) return;
  throw Error(name + " must be a number above 0, not " + short_text(value));
}

inline void require_not_negative(double value, const std::string& name) {
  if (std::isfinite(value) && value >= 0) return;
  throw Error(name + " must be 0 or a number above it, not " + short_text(value));
}

inline bool is_finite(const Vec3& v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z);
}

inline void require_atoms(const Structure& structure, const std::string& role) {
  const std::string name = "the " + role + (structure.source.empty() ? "" : " " + structure.source);
  if (structure.atoms.empty()) throw Error(name + " has no atoms");
  if (!is_finite(centre(structure))) throw Error(name + " has a coordinate that is not a number");
}

}  // namespace sixdock::detail
