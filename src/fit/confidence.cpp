#include "fit/confidence.hpp"

#include <algorithm>

#include "fit/refine.hpp"
#include "judge/fit.hpp"
#include "judge/fit_limits.hpp"
#include "sixdock/detail/moments.hpp"

namespace sixdock::fitting {

double WrongPoses::lead(double rel_z, const std::vector<Solution>& solutions,
                        std::size_t count) const {
  return (rel_z - std::max(count < solutions.size() ? solutions[count].rel_z : 0, reach)) / sigma;
}

// Sigma is the unit of rel-z, or the measured deviation where that is smaller. It is smaller when
// the resolution that was given is finer than the map's, which shrinks every score alike. In a
// blurred map it is larger, but then comes from how much of the model lies in the molecule, and the
// refined rivals differ by far less.
WrongPoses wrong_poses(const std::vector<double>& random_rel_z, bool has_rivals) {
  const Moments random = moments(random_rel_z);
  return {has_rivals
              ? 0
              : std::max(random.mean, 0.0) + judging::best_wrong_pose_deviations * random.deviation,
          random.deviation > 0 ? std::min(random.deviation, 1.0) : 1};
}

// Copies can all be in the map at once, score nearly as well as the best, and as a group lead what
// follows by more than they differ. Poses that merely score alike because none is right do not.
// A copy's mates in the map's symmetry are copies, however little they lead.
Confidence confidence_in(const std::vector<Solution>& solutions, const WrongPoses& wrong,
                         const RigidBody& body, const WorkingMap& map) {
  if (solutions.empty()) return {};
  const double best = solutions.front().rel_z;
  std::size_t copies = 1;
  for (std::size_t i = 1;
       i < solutions.size() && solutions[i].rel_z > judging::least_copy_score * best; ++i) {
    const auto in_the_way = [&](const Solution& other) {
      return clash(body, pose_of(other), body, pose_of(solutions[i]));
    };
    if (std::any_of(solutions.begin(), solutions.begin() + i, in_the_way)) break;
    const auto is_mate = [&](const Solution& other) {
      return are_mates(pose_of(other), pose_of(solutions[i]), body.shape, map.resolution,
                       map.symmetry);
    };
    if (i == copies && std::any_of(solutions.begin(), solutions.begin() + i, is_mate)) ++copies;
    const double spread = (best - solutions[i].rel_z) / wrong.sigma;
    const double lead = wrong.lead(solutions[i].rel_z, solutions, i + 1);
    const double clear = judging::copies_lead_per_spread * spread + judging::least_copies_lead;
    if (lead > std::max(spread, std::min(clear, judging::sure_gap))) copies = i + 1;
  }
  Confidence made{static_cast<int>(copies), std::max(wrong.lead(best, solutions, copies), 0.0)};
  made.share_in_density = map.share_in_density(body.shape, pose_of(solutions.front()));
  made.is_sure = judging::stands_out(made);
  return made;
}

}  // namespace sixdock::fitting
