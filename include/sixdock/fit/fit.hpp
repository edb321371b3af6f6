// One model's fit into a map, refined off the grid.
#pragma once

#include <memory>
#include <vector>

#include "sixdock/density/result.hpp"
#include "sixdock/fit/options.hpp"
#include "sixdock/fit/prepared_map.hpp"

namespace sixdock {

/// How clearly the best poses stand out.
struct Confidence {
  /// A gap below this leaves a fit in doubt. The standard error behind rel-z is too small, since
  /// neighbouring voxels are not independent, so the usual 2 or 3 would not do.
  static constexpr double sure = 5;

  int copies = 0;  ///< The first so many solutions are sites of about equal score.
  double gap = 0;  ///< In sigma: the rel-z of the best, less that of the best that is no copy.
};

struct FitResult : DensityResult {
  Confidence confidence;  ///< Only for refined solutions.
  bool flipped = false;   ///< If so, the solutions and `lcc` lie in flipped(map).
  double hand_gap = 0;    ///< With `flip_hand`: the lead in sigma over the other hand's best.
  int links_met = 0;      ///< Of FitSearch::links(), by the best solution.
};

/// A fit in two steps, for those who share the scan out: scan problem(), on any back end and in any
/// parts, and hand the merged whole to result().
class FitSearch {
 public:
  FitSearch(const PreparedMap& map, const Structure& model, const SearchOptions& options = {},
            const Constraints& constraints = {}, const Log& log = {});

  const DensityProblem& problem() const;
  /// How many of the links join the model to a fixed subunit.
  int links() const;
  FitResult result(const DensityPartial& partial) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// Searches the whole map, and refines the best poses.
FitResult search_and_refine(const PreparedMap& map, const Structure& model,
                            const SearchOptions& options = {}, const Constraints& constraints = {},
                            std::shared_ptr<const Backend> backend = open_backend(),
                            const Log& log = {});

/// Refines these poses of the model, with no search. The result has no `lcc`, and its gap is only
/// to the other poses given.
FitResult refine_poses(const PreparedMap& map, const Structure& model,
                       const std::vector<Motion>& poses, const SearchOptions& options = {},
                       const Constraints& constraints = {}, const Log& log = {});

/// The model's score where it stands, with zeros outside the map.
Solution score_in_place(const PreparedMap& map, const Structure& model,
                        const SearchOptions& options = {}, const Log& log = {});

}  // namespace sixdock
