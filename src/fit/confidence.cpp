#include "fit/confidence.hpp"

#include <algorithm>

namespace sixdock::fitting {

double lead(const std::vector<Solution>& solutions, std::size_t count) {
  return solutions[count - 1].rel_z - (count < solutions.size() ? solutions[count].rel_z : 0);
}

// Copies can all be in the map at once, score within a quarter of the best, and as a group stand
// clear of what follows. Poses that merely score alike because none is right do not.
Confidence confidence_in(const std::vector<Solution>& solutions, const RigidBody& body) {
  if (solutions.empty()) return {};
  const double best = solutions.front().rel_z;
  std::size_t copies = 1;
  for (std::size_t i = 1; i < solutions.size() && solutions[i].rel_z > 0.75 * best; ++i) {
    const auto in_the_way = [&](const Solution& other) {
      return clash(body, pose_of(other), body, pose_of(solutions[i]));
    };
    if (std::any_of(solutions.begin(), solutions.begin() + i, in_the_way)) break;
    if (lead(solutions, i + 1) > std::max(best - solutions[i].rel_z, Confidence::sure)) {
      copies = i + 1;
    }
  }
  return {static_cast<int>(copies), best - solutions[copies - 1].rel_z + lead(solutions, copies)};
}

}  // namespace sixdock::fitting
