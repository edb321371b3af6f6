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
  /// So does a smaller share of the atoms in density than this.
  static constexpr double sure_share = 2.0 / 3;

  int copies = 0;  ///< The first so many solutions are sites of about equal score.
  double gap = 0;  ///< In sigma: the rel-z of the best, less that of the best that is no copy.
  double share_in_density = 0;  ///< Of the best solution's atoms.
  bool is_sure = false;         ///< The verdict on the best solution.
};

struct FitResult : DensityResult {
  Confidence confidence;   ///< Only for refined solutions.
  bool flipped = false;    ///< If so, the solutions and `lcc` lie in flipped(map).
  double hand_gap = 0;     ///< With `flip_hand`: the lead in sigma over the other hand's best.
  int links = 0;           ///< How many join the model to a fixed subunit.
  int links_met = 0;       ///< Of those, by the best solution.
  double finest_scan = 0;  ///< The resolution of the sharpest level that was scanned, in Å.
  /// A fit without a wide lead tries the other hand too. If this is set, only the fit there is
  /// sure.
  bool mirror_fits_better = false;
  /// With `domains`, the solutions are poses of reshaped(model, pieces).
  Pieces pieces{};
  std::vector<DomainFit> domains{};  ///< At the best solution. It is sure only if they all fit.
  /// How many residues are predicted too badly to be fitted. Only `domains` trims them.
  std::size_t loose_residues = 0;
  bool interpenetrates = false;  ///< The backbones of two copies, or of one and a fixed subunit.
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
  /// Refuses, before any work, a search whose finer levels would not fit in memory.
  void require_room(const Backend& backend) const;
  /// While the answer is in doubt it scans finer levels, on this back end.
  FitResult result(const DensityPartial& partial,
                   const std::shared_ptr<const Backend>& backend = open_backend()) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// Searches the whole map, and refines the best poses.
FitResult search_and_refine(const PreparedMap& map, const Structure& model,
                            const SearchOptions& options = {}, const Constraints& constraints = {},
                            const std::shared_ptr<const Backend>& backend = open_backend(),
                            const Log& log = {});

/// Refines these poses of the model, and gives no others and no `lcc`. Before it calls the best
/// sure, it searches the map for rivals, on the CPU.
FitResult refine_poses(const PreparedMap& map, const Structure& model,
                       const std::vector<Motion>& poses, const SearchOptions& options = {},
                       const Constraints& constraints = {}, const Log& log = {});

/// The model's score where it stands, with zeros outside the map.
Solution score_in_place(const PreparedMap& prepared, const Structure& model,
                        const SearchOptions& options = {}, const Log& log = {});

}  // namespace sixdock
