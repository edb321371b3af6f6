// Splitting a model into the parts that may move as rigid bodies.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fit/pose.hpp"
#include "rigid/interpolated_map.hpp"
#include "sixdock/fit/domains.hpp"
#include "sixdock/restraints.hpp"
#include "structure/trace.hpp"

namespace sixdock::fitting {

/// The domains from `first` to before `end`. A group of several is two smaller groups.
struct DomainGroup {
  std::size_t first = 0;
  std::size_t end = 0;
  std::vector<DomainGroup> parts;

  bool holds(std::size_t domain) const { return domain >= first && domain < end; }
};

/// For each domain, what takes it from where its file has it to its place, if it has one.
using DomainMotions = std::vector<std::optional<Motion>>;

/// A model's domains, less what is predicted badly. The model must outlive it.
class Domains {
 public:
  /// By the PAE if there is one, and else by shape. No domain is too small to be placed at this
  /// resolution.
  Domains(const Structure& model, double resolution, const PredictedErrors& errors = {});

  /// All the domains as their file has them.
  Pieces unmoved() const { return pieces(only(all_)); }
  const Structure& model() const { return *model_; }
  const DomainGroup& all() const { return all_; }
  std::size_t count() const { return all_.end; }
  /// In residues.
  std::size_t size_of(const DomainGroup& group) const;
  std::size_t trimmed() const;
  /// Such as "A:1-148,A:331-397".
  std::string ranges_of(std::size_t domain) const;

  /// With this motion for the group's domains, and none for the others.
  DomainMotions only(const DomainGroup& group, const Motion& motion = {}) const;
  Pieces pieces(const DomainMotions& motions) const;

  /// The stretches of chain between the domains that have a motion in `moving` and those that have
  /// one in `placed`. A pair's receptor is in the map, and its ligand where the file has it.
  std::vector<Restraint> linkers(const DomainMotions& moving, const DomainMotions& placed) const;
  /// Gives each residue to the domain whose motion puts it in density, with the boundaries where
  /// two motions agree or the chain has a gap.
  void move_boundaries_to_hinges(const DomainMotions& motions, const InterpolatedMap& map);
  /// Where the map does not bear out a long stretch of a domain, that stretch becomes a domain of
  /// its own, numbered after the others. Returns the domains that were split, in the same order.
  std::vector<std::size_t> split_off_misfits(const DomainMotions& motions,
                                             const InterpolatedMap& map);

 private:
  static constexpr std::size_t none = -1;

  /// The map at the atoms of each placed residue, under each domain's motion. Under their own, the
  /// residues have a mean of 1.
  struct Support {
    std::vector<std::size_t> residues;
    std::vector<std::vector<double>> values;
  };
  Support support_of(const DomainMotions& motions, const InterpolatedMap& map) const;

  const Structure* model_;
  Trace trace_;
  std::vector<std::size_t> domain_of_;  ///< For each traced residue; `none` if it is trimmed.
  std::vector<std::size_t> host_of_;    ///< For each residue, the traced one that it moves with.
  std::size_t least_size_ = 0;          ///< Of a domain, in residues.
  DomainGroup all_;
};

}  // namespace sixdock::fitting
