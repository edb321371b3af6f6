// An assembly of which some subunits are placed.
#pragma once

#include <cstddef>
#include <memory>
#include <numeric>
#include <vector>

#include "fit/constraints.hpp"
#include "fit/flexible.hpp"
#include "judge/fit_limits.hpp"
#include "sixdock/fit/assemble.hpp"

namespace sixdock::fitting {

/// What is to be assembled.
struct AssemblyTask {
  const WorkingMap& map;
  const SearchOptions& options;
  const Constraints& constraints;
  const WorkStore& store;
  Structure fixed;                   ///< The atoms of all the fixed subunits.
  std::vector<Domains> domains;      ///< Of each model as it was given.
  std::vector<RigidBody> models;     ///< With `domains`, each is in the shape that fits best alone.
  std::vector<std::size_t> anchors;  ///< With `domains`: see PlacedDomains.
  std::vector<std::size_t> copies;   ///< Wanted of each.

  std::size_t wanted() const { return std::reduce(copies.begin(), copies.end()); }
  double size_of(std::size_t model) const { return models[model].shape.volume(); }
};

struct PlacedSubunit {
  std::size_t model = 0;
  Pose pose;
  double log_odds = 0;  ///< When it was placed.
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
  /// How many copies of the model are still to be placed.
  std::size_t missing(std::size_t model) const;
  /// With the fixed subunits.
  std::vector<PlacedCopy> copies() const;
  /// The map less the density of what is placed.
  const WorkingMap& unexplained() const;
  /// Whether that pose clashes with nothing, or with no more than `leeway` times what is allowed.
  bool has_room_for(std::size_t model, const Pose& pose, double leeway = 1) const;
  /// Whether it has room for that pose, which also meets the links that must hold.
  bool allows(std::size_t model, const Pose& pose) const;

  /// Whether one more copy of the model must answer for the link: no later one could meet it.
  bool binds(const Restraint& link, std::size_t model) const;
  /// For one more copy of the model, in the task's shape or in this one.
  PoseConstraints constraints_on(std::size_t model) const;
  PoseConstraints links_on(std::size_t model, const RigidBody& body) const;
  /// Whether a link joins the model to another of which copies are still to be placed.
  bool awaits_partner_of(std::size_t model) const;

  /// Whether it has that model in that place.
  bool has(const PlacedSubunit& subunit) const;

  /// Refines each subunit in turn against the map less the others. This is for the end: until then
  /// a subunit would be drawn into the density of a neighbour that is still to come. Exact mates
  /// stay so: the first is refined, and the others follow it.
  void refine_together(const std::shared_ptr<const Backend>& backend);

  const RigidBody& body_of(const PlacedSubunit& one) const {
    return one.body ? *one.body : task_->models[one.model];
  }

 private:
  /// With `near`, only the subunits that may touch that one.
  Structure atoms(const PlacedSubunit* near = nullptr) const;
  std::shared_ptr<const ExcludedVolume> volume() const;
  PlacedSubunit reshaped_among_these(PlacedSubunit one,
                                     const std::shared_ptr<const Backend>& backend) const;
  PlacedSubunit refined_among_these(PlacedSubunit one, bool may_move) const;

  const AssemblyTask* task_;
  // These are made when first asked for, and last until a subunit is added.
  mutable std::shared_ptr<const WorkingMap> unexplained_;
  mutable std::shared_ptr<const ExcludedVolume> volume_;
};

}  // namespace sixdock::fitting
