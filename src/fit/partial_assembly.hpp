// An assembly of which some subunits are placed.
#pragma once

#include <cstddef>
#include <vector>

#include "fit/constraints.hpp"
#include "fit/flexible.hpp"

namespace sixdock::fitting {

/// In sigma, for each link met: the true pose is a few times likelier to meet it than a false one.
inline constexpr double link_bonus = 1;

/// What is to be assembled.
struct AssemblyTask {
  const WorkingMap& map;
  const SearchOptions& options;
  const Constraints& constraints;
  Structure fixed;                   ///< The atoms of all the fixed subunits.
  std::vector<Domains> domains;      ///< Of each model as it was given.
  std::vector<RigidBody> models;     ///< With `domains`, each is in the shape that fits best alone.
  std::vector<std::size_t> anchors;  ///< With `domains`: see PlacedDomains.
  std::vector<std::size_t> copies;   ///< Wanted of each.
};

struct PlacedSubunit {
  std::size_t model = 0;
  Pose pose;
  double gap = 0;  ///< In sigma, when it was placed.
  // These are set at the end.
  Solution solution;                      ///< Against the map less its neighbours.
  std::shared_ptr<const RigidBody> body;  ///< Only if its domains have moved since it was placed.
  std::vector<DomainFit> domains;
};

/// How a model's last search ended.
struct LastSearch {
  bool has_pose = false;
  bool is_faint = false;
  double gap = 0;
};

class PartialAssembly {
 public:
  std::vector<PlacedSubunit> subunits;
  std::vector<LastSearch> last_searches;  ///< For each model.
  bool began_with_guess = false;          ///< Its first subunit was not sure.
  double score = 0;                       ///< In sigma; set by rescore().

  /// The task must outlive it.
  explicit PartialAssembly(const AssemblyTask& task)
      : last_searches(task.models.size()), task_(&task) {}

  /// Whether nothing is placed, not even a fixed subunit.
  bool is_empty() const { return subunits.empty() && task_->fixed.atoms.empty(); }
  /// How many copies of the model are still to be placed.
  std::size_t missing(std::size_t model) const;
  /// With the fixed subunits.
  std::vector<PlacedCopy> copies() const;
  /// The map less the density of what is placed.
  WorkingMap unexplained() const;

  /// For one more copy of the model, in the task's shape or in this one.
  PoseConstraints constraints_on(std::size_t model) const;
  PoseConstraints links_on(std::size_t model, const RigidBody& body) const;
  int links_met() const;
  /// Whether a link joins the model to another of which copies are still to be placed.
  bool awaits_partner_of(std::size_t model) const;

  /// Whether it has that model in that place.
  bool has(const PlacedSubunit& subunit) const;
  bool is_same_as(const PartialAssembly& other) const;

  /// The score is the rel-z of all the subunits against all the density, so that what is left
  /// unexplained counts against it, and a bonus for each link met.
  void rescore();
  /// Wrong subunits can make one another look right. So an assembly that began with a guess is
  /// believed only if it places every subunit, and accounts for most of the map.
  bool is_credible() const;

  /// Refines each subunit in turn against the map less the others. This is for the end: until then
  /// a subunit would be drawn into the density of a neighbour that is still to come.
  void refine_together(const std::shared_ptr<const Backend>& backend);

  const RigidBody& body_of(const PlacedSubunit& one) const {
    return one.body ? *one.body : task_->models[one.model];
  }

 private:
  Structure atoms() const;
  PlacedSubunit reshaped_among_these(PlacedSubunit one,
                                     const std::shared_ptr<const Backend>& backend) const;
  PlacedSubunit refined_among_these(PlacedSubunit one) const;

  const AssemblyTask* task_;
  double cc_ = 0;  ///< Of all the subunits with the whole map.
};

}  // namespace sixdock::fitting
