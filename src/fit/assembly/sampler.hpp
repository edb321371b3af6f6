// How often each pose is taken, over all the assemblies that a set of poses allows.
#pragma once

#include <cstddef>
#include <vector>

namespace sixdock::fitting {

/// Each copy takes one of its poses, or none. An assembly's weight is e to the sum of its poses'
/// gains and of those of their pairs.
struct Choices {
  /// The gain of a pair that can't both be taken, such as a pose and itself.
  static constexpr float excluded = -1e7;

  /// Its poses are those from `first` up to `end`. Two copies have all the same, or none.
  struct Copy {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  std::vector<Copy> copies;
  std::vector<double> gains;              ///< For each pose, in nats.
  std::vector<std::vector<float>> pairs;  ///< For each two poses, both ways round.
};

/// For each pose: the part of all the weight that lies in assemblies which take it. It is sampled,
/// from a fixed seed.
std::vector<double> shares_of(const Choices& choices);

}  // namespace sixdock::fitting
