// One model's fit into a map: on the grid, or refined off it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "sixdock/assessment.hpp"
#include "sixdock/density/result.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/fit/options.hpp"
#include "sixdock/fit/prepared_map.hpp"
#include "sixdock/fit/validation.hpp"

namespace sixdock {

/// How likely the best solution is to be right.
struct Confidence {
  int copies = 0;  ///< The first so many solutions are sites of about equal score.
  /// Its lead over the best pose that is no copy, in nats as this map's wrong poses scale them.
  double gap = 0;
  double share_in_density = 0;  ///< Of its atoms.
  double probability = 0;       ///< That the model is there, in this pose.
  double by_chance = 1;  ///< How many wrong poses such a search is expected to score as high.
  bool is_sure = false;  ///< Nothing leaves it in doubt.
};

/// A fit that stops at the scan has only its solutions, its `lcc` and its assessment.
struct FitResult : DensityResult {
  Assessment assessment;
  Confidence confidence;
  /// Of the best solution and its copies, as fit_1, fit_2 and so on, and of the fixed subunits.
  std::optional<Validation> validation;
  /// That in which the results lie. Its calibration() says how it differs from the one searched.
  std::optional<PreparedMap> map;
  double other_hand = 0;  ///< The probability that the mirror image of that map is the right one.
  /// In Å: one that is surely better, though the map could not be changed to it.
  std::optional<double> better_voxel_size;
  int links = 0;           ///< How many join the model to a fixed subunit.
  int links_met = 0;       ///< Of those, by the best solution.
  double finest_scan = 0;  ///< In Å: the best resolution at which the map was scanned.
  /// With `domains`, the solutions are poses of reshaped(model, pieces).
  Pieces pieces{};
  /// How many residues are predicted too badly to be fitted. Only `domains` trims them.
  std::size_t loose_residues = 0;
};

/// Gives the merged whole.
template <class Problem>
using ScanOf = std::function<typename Problem::Partial(const Problem&)>;
/// Stands in for the first scan of a plain fit and of a refined one, to share it out or resume it.
using FirstScan = std::tuple<ScanOf<DensityProblem>, ScanOf<ScoredProblem>>;

/// Scores every rotation and grid translation, as `powerfit` does. Of the options, only those of
/// the rotations, the score, the threads and the progress count. The best peaks of a hollow model,
/// such as a ring, are refined off the grid.
FitResult fit_on_grid(const TargetMap& map, const Structure& model,
                      const SearchOptions& options = {},
                      const std::shared_ptr<const Backend>& backend = open_backend(),
                      const Log& log = {}, const FirstScan& first_scan = {});

/// Searches the whole map, refines the best poses, and validates and judges the best.
FitResult search_and_refine(const PreparedMap& map, const Structure& model,
                            const SearchOptions& options = {}, const Constraints& constraints = {},
                            const std::shared_ptr<const Backend>& backend = open_backend(),
                            const Log& log = {}, const FirstScan& first_scan = {});

/// The same in two steps: scan problem(), on any back end and in any parts, and hand the merged
/// whole to result().
class FitSearch {
 public:
  /// It refuses a search that would not fit in memory on this back end.
  FitSearch(const PreparedMap& map, const Structure& model, const SearchOptions& options = {},
            const Constraints& constraints = {}, const Log& log = {},
            const std::shared_ptr<const Backend>& backend = open_backend());

  const ScoredProblem& problem() const;
  /// While the answer is in doubt it scans at higher resolutions, on this back end. If the other
  /// hand or another voxel size wins, it searches the corrected map.
  FitResult result(const ScoredPartial& partial,
                   const std::shared_ptr<const Backend>& backend = open_backend()) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// Refines these poses of the model, and gives no others and no `lcc`. Before it calls the best
/// sure, it searches the map for rivals, on the CPU.
FitResult refine_poses(const PreparedMap& map, const Structure& model,
                       const std::vector<Motion>& poses, const SearchOptions& options = {},
                       const Constraints& constraints = {}, const Log& log = {});

/// The model's score where it stands, with zeros outside the map.
Solution score_in_place(const PreparedMap& prepared, const Structure& model,
                        const SearchOptions& options = {}, const Log& log = {});

/// As for a DensityResult, and the files of the validation too. The model is the one that was
/// given: it is written in the shape that the fit found for it.
void add_results(ResultFiles& files, const FitResult& result, const Structure& model, int fits = 10,
                 const std::string& delimiter = "", bool with_lcc = true, bool as_mmcif = false);
void write_results(const std::filesystem::path& directory, const FitResult& result,
                   const Structure& model, int fits = 10, const std::string& delimiter = "",
                   bool with_lcc = true);

}  // namespace sixdock
