// One model's search of a map, which fits, screens and assemblies all make.
//
// It goes from coarse to fine. A level of the map that is just sharp enough to tell the model's
// poses apart is scanned exhaustively. Many of the scan's best poses are refined there, fewer at
// sharper levels, and the best few in the map itself. While the answer is in doubt, the next finer
// level is scanned too.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fit/confidence.hpp"
#include "fit/constraints.hpp"
#include "sixdock/fit/fit.hpp"

namespace sixdock::fitting {

/// For PowerFit's score. `laplace` stands in for that option if it is automatic.
DensityOptions scoring_for(const SearchOptions& options, bool laplace);

/// For a job that takes the map as it is. The message calls it `job`.
void require_refined_in_one_hand(const SearchOptions& options, const std::string& job);

/// Refuses at once a map in which a small model's search might run out of memory.
void require_room_for_any_model(const WorkingMap& map, const SearchOptions& options,
                                const Backend& backend);

/// What one search is of. All that it refers to must outlive it.
struct SearchInput {
  const WorkingMap& map;
  const RigidBody& body;
  const SearchOptions& options;
  const Constraints& places;  ///< For its mask and its region.
  PoseConstraints constraints;
  /// From an earlier search, to be refined with this one's poses.
  std::vector<ScoredPose> seeds{};
  int earlier_searches = 0;  ///< Of this model. Each tries other orientations than those before.
  bool weighs_links = true;  ///< If not, they only rule poses out.

  /// For the cc of domains.
  DensityOptions scoring() const { return scoring_for(options, !map.is_remainder); }
  /// Whether nothing tells one asymmetric unit from another, so that a scan of one will do.
  bool is_symmetric() const;
};

/// The coarsest level at which the model still has enough shape to be found.
int first_level(const SearchInput& input);

/// Whether the model has enough shape to be sure in either hand.
bool has_shape(const SearchInput& input);

/// PowerFit's scan, of the places that a mask and a region allow. It has no candidates if there are
/// none.
DensityProblem plain_problem(const SearchInput& input);

/// The best score at each place, from 0 to 1. It refuses a scan that is not the problem's whole.
Map scores_of(const ScoredProblem& problem, const ScoredPartial& partial);

/// Whether a search that stays in doubt would go on from its first scan.
bool has_more_to_scan(const SearchInput& input);

/// A search at a tenth of the cost, for a screen: one coarse scan, and few poses refined a little.
/// It finds a model that fits well, and says nothing of how sure that is.
std::optional<ScoredPose> glance(const SearchInput& input,
                                 const std::shared_ptr<const Backend>& backend);

class Funnel;

class Search {
 public:
  explicit Search(SearchInput input);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  /// If so, there is no problem to scan.
  bool has_nowhere_to_look() const { return problem_.places.empty(); }
  /// That of the first level.
  const ScoredProblem& problem() const { return problem_; }

  /// Refuses a search whose finer levels would not fit in memory.
  void require_room(const Backend& backend) const;

  /// Goes on from a scan of the whole problem.
  SearchResult finish(const ScoredPartial& partial, const std::shared_ptr<const Backend>& backend,
                      bool may_go_finer = true) const;
  /// The scan and all that follows.
  SearchResult run(const std::shared_ptr<const Backend>& backend, bool may_go_finer = true) const;
  /// The scan alone. There must be somewhere to look.
  ScoredPartial first_scan(const std::shared_ptr<const Backend>& backend) const;
  /// The best poses of the model's mirror image, from a sparse scan of the first level alone.
  std::vector<ScoredPose> mirror_images(const std::shared_ptr<const Backend>& backend) const;

 private:
  SearchInput input_;
  int level_;
  double angle_;
  ScoredProblem problem_;
  /// Without poses, but with the refiner that the problem was made from. It refers to `input_`.
  std::shared_ptr<const Funnel> first_funnel_;
};

}  // namespace sixdock::fitting
