// Subunits whose atoms are too close.
#pragma once

#include <cstddef>

namespace sixdock {

/// The pairs of heavy atoms of two subunits that are too close for any bond but a covalent one.
struct Clash {
  static constexpr double distance = 2.2;  ///< Å

  std::size_t first = 0;
  std::size_t second = 0;
  int pairs = 0;
  int backbone_pairs = 0;  ///< Of those. Side chains can give way, but these can't.

  /// Whether the backbones pass through one another.
  bool interpenetrates() const;
};

}  // namespace sixdock
