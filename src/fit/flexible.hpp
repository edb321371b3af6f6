// Fitting a model domain by domain.
//
// The whole model is sought first, and if that leaves doubt, its larger parts. From what is found
// for sure, each domain is refined by itself, and moves if that gains clearly. One that still fits
// badly is sought within reach of its linkers.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "fit/domains.hpp"
#include "fit/search.hpp"

namespace sixdock::fitting {

/// A model in one place, whose domains may have moved against one another.
struct PlacedDomains {
  Pieces pieces;
  Motion motion;  ///< Takes the reshaped model to that place.
  std::vector<DomainFit> fits;
  std::size_t anchor = 0;   ///< The largest domain of those that `motion` alone places.
  double placed_share = 1;  ///< Of the residues that were not trimmed.
  double strain = 0;  ///< In Å²: the sum of the squares of what the linkers are too long by.
};

/// The poses are those of the model as `placed` has reshaped it.
struct FlexibleResult {
  SearchResult found;
  PlacedDomains placed;
};

/// How each domain fits where one motion puts them all. A stretch that misfits counts as one more.
std::vector<DomainFit> fits_of(Domains domains, const Motion& motion, const WorkingMap& map,
                               const DensityOptions& scoring);

/// What the fixed subunits and the links ask of the model, or of a part of it.
using ConstraintsOn = std::function<PoseConstraints(const RigidBody&)>;

/// All that it is given must outlive it.
class FlexibleFit {
 public:
  /// The input's body is all the domains, as their file has them. `neighbours` are the atoms of
  /// the subunits that are already placed.
  FlexibleFit(const SearchInput& input, const Domains& domains, const Structure& neighbours,
              ConstraintsOn constraints_on, std::shared_ptr<const Backend> backend);

  /// The scan and all that follows.
  FlexibleResult run() const;
  /// Goes on from the first scan of the whole.
  FlexibleResult finish(const Search& whole, const ScoredPartial& partial) const;
  /// Goes on from poses of the whole that were not searched for.
  FlexibleResult finish(const SearchResult& whole) const;

 private:
  PlacedDomains place(const DomainGroup& anchor, const Motion& motion) const;
  FlexibleResult grown_from(const DomainGroup& anchor, const SearchResult& found) const;
  FlexibleResult left_whole(SearchResult found) const;
  SearchResult search_for(const DomainGroup& part, bool may_go_finer) const;

  const SearchInput& input_;
  const Domains& domains_;
  const Structure& neighbours_;
  ConstraintsOn constraints_on_;
  std::shared_ptr<const Backend> backend_;
};

}  // namespace sixdock::fitting
