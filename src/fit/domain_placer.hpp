// From the place of one part of a model to the places of all its domains.
#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "fit/flexible.hpp"

namespace sixdock::fitting {

/// How each domain fits where its motion puts it.
std::vector<DomainFit> judged_domains(const Domains& domains, const DomainMotions& motions,
                                      const WorkingMap& map, const DensityOptions& scoring);

/// It serves once. The input and the neighbours must outlive it.
class DomainPlacer {
 public:
  DomainPlacer(const SearchInput& input, Domains domains, const Structure& neighbours,
               std::shared_ptr<const Backend> backend);

  PlacedDomains place(const DomainGroup& anchor, const Motion& motion);

 private:
  struct State {
    Motion motion;
    double cc = 0;
    bool leads = false;     ///< It gains more there than any wrong pose would.
    bool is_found = false;  ///< A search has put it there, or left it there, for sure.
  };

  const RigidBody& body_of(const DomainGroup& group);
  /// The atoms of those domains, and of the neighbours.
  Structure with_neighbours(const DomainMotions& motions) const;
  DomainMotions current() const;
  /// Those that there is no reason to seek elsewhere have their motions.
  DomainMotions settled() const;

  void refine_down(const DomainGroup& group, Motion motion, const DomainGroup& anchor);
  void seek_the_unsettled(const DomainGroup& group);
  void seek(const DomainGroup& group);
  void place_misfits_anew();
  void mark_the_torn(const DomainMotions& motions, std::vector<DomainFit>& fits) const;
  PlacedDomains finished(const DomainMotions& motions, std::vector<DomainFit> fits) const;

  const SearchInput& input_;
  const Constraints anywhere_;
  Domains domains_;
  std::size_t given_;  ///< How many domains there were at first.
  const Structure& neighbours_;
  std::shared_ptr<const Backend> backend_;
  std::vector<State> states_;
  std::map<std::pair<std::size_t, std::size_t>, RigidBody> bodies_;
};

}  // namespace sixdock::fitting
