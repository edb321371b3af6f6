#include "fit/together.hpp"

#include "fit/score.hpp"
#include "fit/search.hpp"
#include "sixdock/density/template.hpp"
#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {

Solution refined_among(const Structure& neighbours, const WorkingMap& map, const RigidBody& body,
                       const Pose& start, const SearchOptions& options, bool laplace,
                       PoseConstraints constraints, bool may_move) {
  // The body's mask must stay inside, though it moves by half a resolution.
  const double margin = mask_radius + map.resolution / 2 + 2 * map.map.lattice.spacing;
  const Vec3 rim{margin, margin, margin};
  const Vec3 blur = Vec3{4, 4, 4} * sigma_of(map.resolution);
  const auto [low, high] = extent(body.at(start));
  Structure near;
  for (const Atom& atom : neighbours.atoms) {
    const Vec3& place = atom.position;
    if (max_each(min_each(place, high + rim + blur), low - rim - blur) == place) {
      near.atoms.push_back(atom);
    }
  }
  WorkingMap local = map.between(low - rim, high + rim);
  constraints.placed = nullptr;
  if (!near.atoms.empty()) local.take_away(near);
  if (!near.atoms.empty() && may_move) {
    constraints.repulsion = std::make_shared<Repulsion>(body.model, body.shape.centre(), near);
  }
  constraints.needed = std::min(constraints.needed, constraints.links_met(start));
  const Refiner refiner(local, 1, body, options, constraints);
  const Correlation measure(local, body, scoring_for(options, laplace));
  ScoredPose best = may_move ? refiner.polished(start) : ScoredPose{start, ruled_out};
  if (best.score == ruled_out) return measure.solution(refiner.scored(start));
  best.pose = measure.polished(best.pose, constraints);
  return measure.solution(best);
}

}  // namespace sixdock::fitting
