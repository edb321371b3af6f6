// What a user's Constraints, and the subunits already placed, ask of a pose.
#pragma once

#include <memory>
#include <vector>

#include "fit/prepared_map.hpp"
#include "sixdock/fit/links.hpp"
#include "sixdock/fit/options.hpp"

namespace sixdock::fitting {

/// For one more copy of a model: no clash, and what its links say.
struct PoseConstraints {
  std::shared_ptr<const ExcludedVolume> placed;  ///< Null if nothing is placed.
  /// Atom by atom, for the last refinement. It rules no pose out.
  std::shared_ptr<const Repulsion> repulsion;
  /// The links that are not met yet, in the form of seen_by().
  std::vector<Restraint> links;
  int needed = 0;       ///< How many of those must hold.
  int already_met = 0;  ///< How many more an earlier copy of the model meets.
  /// What a nat of the links is worth in nats of density. At 0 they only rule out by `needed`.
  double link_weight = 0;

  /// Takes on those of the links that join the model to the placed copies.
  void add_links(const std::vector<Restraint>& all, std::optional<double> fraction,
                 std::size_t model, const RigidBody& body, const std::vector<PlacedCopy>& copies);
  int link_count() const { return already_met + static_cast<int>(links.size()); }

  /// Of `links`.
  int links_met(const Pose& pose) const;
  /// The sum of their link_gain(), times the weight.
  ValueAndGradient gain_of_links(const Pose& pose, double resolution) const;
  bool allow(const Shape& model, const Pose& pose) const;
  /// The part of the model that lies inside what is placed.
  ValueAndGradient overlap(const Shape& model, const Pose& pose) const;
  /// Grows smoothly from 0, starting a little inside what is allowed. It is about 1 for a pose at
  /// the limit of the clash, or of one link.
  ValueAndGradient penalty(const ValueAndGradient& overlap, const Pose& pose) const;
  /// False if no rotation about this place meets enough links.
  bool within_reach(const Vec3& centre) const;
};

/// In nats, against a pose that meets it by chance: a link that is missed by the root of so many
/// Å². It may be false, so it costs only so much, and then lets go. Poses in a map of that
/// resolution are unsure, which softens the limit.
ValueAndGradient link_gain(const ValueAndGradient& squared_miss, double resolution);

/// The link as one more copy of a model sees it. A pair's receptor is then a place in the map, and
/// its ligand an offset from the model's centre.
Restraint seen_by(const Restraint& link, std::size_t model, const RigidBody& body,
                  const std::vector<PlacedCopy>& placed);

/// Refuses what makes no sense whatever the map. `models` is how many are to be fitted.
void require_valid(const Constraints& constraints, std::size_t models);

/// Those of that model, which may be empty.
const PredictedErrors& errors_of(const Constraints& constraints, std::size_t model);

/// All the fixed subunits' atoms. One that lies outside the density is an error.
Structure fixed_atoms(const Constraints& constraints, const WorkingMap& map, const Log& log);

/// The fixed subunits, which the links number after the `models` that are to be fitted.
std::vector<PlacedCopy> fixed_copies(const Constraints& constraints, std::size_t models);

/// Where the model's centre may be if, at that resolution, its density is to reach the envelope.
Envelope centres_near(Envelope envelope, const Shape& model, double resolution);

/// The voxels of that level where the mask and the region let the model's centre go. Empty for all.
Envelope allowed_centres(const Constraints& constraints, const Shape& model, const WorkingMap& map,
                         int level);

}  // namespace sixdock::fitting
