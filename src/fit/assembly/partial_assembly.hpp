// An assembly of which some subunits are placed.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "fit/assembly/task.hpp"
#include "judge/fit_limits.hpp"

namespace sixdock::fitting {

struct PlacedSubunit {
  std::size_t model = 0;
  Pose pose;
  // These are from when it was placed.
  double probability = 0;
  double gap = 0;   ///< In nats: its lead over the model's best other pose, or over none.
  double gain = 0;  ///< Of its density.
  // These are set at the end.
  Solution solution;                      ///< Against the map less its neighbours.
  std::shared_ptr<const RigidBody> body;  ///< Only if its domains have moved since it was placed.
  std::vector<DomainFit> domains;
};

class PartialAssembly {
 public:
  std::vector<PlacedSubunit> subunits;  ///< Added to by add().

  /// The task must outlive it.
  explicit PartialAssembly(const AssemblyTask& task) : task_(&task) {}

  const AssemblyTask& task() const { return *task_; }
  void add(const PlacedSubunit& one);
  void remove(std::size_t subunit);

  /// Whether nothing is placed, not even a fixed subunit.
  bool is_empty() const { return subunits.empty() && task_->fixed.atoms.empty(); }
  std::size_t placed(std::size_t model) const;
  /// How many copies of the model are still to be sought.
  std::size_t missing(std::size_t model) const;
  /// With the fixed subunits.
  std::vector<PlacedCopy> copies() const;
  /// The map less the density of what is placed.
  const WorkingMap& unexplained() const;
  /// Null if nothing is placed.
  std::shared_ptr<const ExcludedVolume> volume() const;
  /// Whether that pose clashes with nothing, or with no more than `leeway` times what is allowed.
  bool has_room_for(std::size_t model, const Pose& pose, double leeway = 1) const;
  /// Whether it has room for that pose, which also meets the links that must hold.
  bool allows(std::size_t model, const Pose& pose) const;

  /// Whether one more copy of the model must answer for the link: no later one could meet it.
  bool binds(const Restraint& link, std::size_t model) const;
  /// For one more copy of the model, in the task's shape or in this one.
  PoseConstraints constraints_on(std::size_t model) const;
  PoseConstraints links_on(std::size_t model, const RigidBody& body) const;

  /// Refines each subunit in turn against the map less the others. This is for the end: until then
  /// a subunit would be drawn into the density of a neighbour that is still to come. Exact mates
  /// stay so: the first is refined, and the others follow it.
  void refine_together(const std::shared_ptr<const Backend>& backend);

  /// Likewise, but once, and only those whose neighbours may matter. Returns the farthest that any
  /// of the first so many has moved, as an RMSD.
  double settle(std::size_t first);

  const RigidBody& body_of(const PlacedSubunit& one) const {
    return one.body ? *one.body : task_->body(one.model);
  }

 private:
  /// With `near`, only the subunits that may touch that one.
  Structure atoms(const PlacedSubunit* near = nullptr) const;
  PlacedSubunit reshaped_among_these(PlacedSubunit one,
                                     const std::shared_ptr<const Backend>& backend) const;
  PlacedSubunit refined_among_these(PlacedSubunit one, bool may_move) const;

  const AssemblyTask* task_;
  // These are made when first asked for, and last until a subunit is added.
  mutable std::shared_ptr<const WorkingMap> unexplained_;
  mutable std::shared_ptr<const ExcludedVolume> volume_;
};

}  // namespace sixdock::fitting
