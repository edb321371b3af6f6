#include "sixdock/fit/fit.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "fit/calibration.hpp"
#include "fit/confidence.hpp"
#include "fit/flexible.hpp"
#include "fit/funnel.hpp"
#include "fit/scan_setup.hpp"
#include "fit/search.hpp"
#include "fit/symmetry/mates.hpp"
#include "judge/fit.hpp"
#include "judge/fit_limits.hpp"
#include "sixdock/detail/boxes.hpp"
#include "structure/clashes.hpp"

namespace sixdock {
namespace fitting {
namespace {

/// Keeps the solutions of the better hand. A mirrored model in the map is the model itself in the
/// flipped map, so if that hand wins, the map and all that lies in it are mirrored.
void keep_better_hand(FitResult& result, const WrongPoses& wrong, const SearchInput& input) {
  std::vector<Solution>& solutions = result.solutions;
  const bool is_mirror_better = is_mirrored(pose_of(solutions.front()));
  const auto of_other_hand = [&](const Solution& one) {
    return is_mirrored(pose_of(one)) != is_mirror_better;
  };
  // If the other hand has no solution, it did no better than the last of this one.
  const auto rival = std::find_if(solutions.begin(), solutions.end() - 1, of_other_hand);
  const auto before = static_cast<std::size_t>(rival - solutions.begin());
  result.hand_gap = std::max(
      wrong.lead(solutions.front().rel_z, solutions, std::max<std::size_t>(before, 1)), 0.0);
  std::erase_if(solutions, of_other_hand);
  result.confidence = confidence_in(solutions, wrong, input.body, input.map);
  if (!is_mirror_better) return;
  result.map = result.map->flipped();
  mirror_grid(result.lcc.grid, result.lcc.lattice, input.map);
  const Motion mirror = input.map.mirror();
  for (Solution& one : solutions) {
    one.position = mirror(one.position);
    one.rotation = product(mirror.rotation, one.rotation);
    one.motion = input.body.shape.motion(pose_of(one));
  }
}

/// Whether the model's mirror image would be sure, and clearly better than what was found.
bool fits_mirror_better(const SearchResult& found, const Search& search, const SearchInput& input,
                        const std::shared_ptr<const Backend>& backend) {
  if (found.confidence.gap >= judging::gap_beyond_any_wrong_hand || input.constraints.placed ||
      input.map.is_for_full_scan) {
    return false;
  }
  const SearchResult other = search.mirror_images(found.confidence, backend);
  return other.confidence.is_sure &&
         other.solutions.front().rel_z >
             found.solutions.front().rel_z + judging::sure_gap * other.wrong.sigma;
}

FitResult assessed(FitResult result) {
  result.assessment = judging::assessment_of(result);
  result.confidence.is_sure = result.assessment.tone == Tone::sure;
  return result;
}

/// A hollow model has no atoms near its centre, so a step of the rotations moves them all out of
/// their density, and the right peak hardly stands out. Refining the best peaks shows which it is.
void refine_best_peaks(FitResult& result, const TargetMap& target, const Structure& model,
                       SearchOptions options) {
  options.refine = true;
  const PreparedMap map(target.map, target.resolution, {.resample = false, .trim = false});
  const RigidBody body(model);
  const Constraints anywhere;
  const SearchInput input{map.data(), body, options, anywhere};
  std::vector<Pose> peaks(std::min(result.solutions.size(), rivals_wanted));
  for (std::size_t i = 0; i < peaks.size(); ++i) peaks[i] = pose_of(result.solutions[i]);
  SearchResult refined = Funnel(input).from(peaks);
  if (refined.solutions.empty()) return;
  result.solutions = std::move(refined.solutions);
  result.confidence = refined.confidence;
}

DensityPartial scanned(const DensityProblem& problem, const SearchOptions& options,
                       const std::shared_ptr<const Backend>& backend, const FirstScan& first_scan) {
  if (first_scan) return first_scan(problem);
  return scan(problem, backend, {options.threads, options.progress});
}

}  // namespace

/// One model, and the map as the fixed subunits leave it.
class SingleFit {
 public:
  SingleFit(PreparedMap map, Structure model, SearchOptions options, const Constraints& constraints,
            const Log& log)
      : prepared_(std::move(map)),
        model_(std::move(model)),
        domains_(model_, prepared_.data().resolution, errors_of(constraints, 0)),
        body_(model_, options.domains ? domains_.unmoved() : Pieces()),
        options_(std::move(options)),
        given_(constraints) {
    const bool has_fixed = !constraints.fixed.empty();
    if (!has_fixed && !constraints.links.empty()) {
      throw Error(option("restraints") + " needs " + option("fixed") +
                  ": the links tie the model to subunits already placed");
    }
    if (has_fixed && options_.flip_hand) {
      throw Error(option("flip_hand=True") + " can't go with " + option("fixed") +
                  ", which settles the hand");
    }
    if (options_.domains && options_.flip_hand) {
      throw Error(option("flip_hand=True") + " can't go with " + option("domains=True") +
                  "; settle the hand first, and then fit into flipped.mrc");
    }
    require_valid(constraints, 1);
    options_.refine |=
        options_.flip_hand || options_.domains || options_.refine_voxel_size || has_fixed;
    if (!options_.refine) options_.angle = options_.angle.value_or(DensityOptions().angle);
    if (has_fixed) build_on_fixed(log);
  }

  const WorkingMap& map() const { return unexplained_ ? *unexplained_ : prepared_.data(); }

  SearchInput input() const {
    return {map(), body_, options_, given_, constraints_, !unexplained_};
  }

  /// The input must outlive it.
  FlexibleFit flexible(const SearchInput& input, std::shared_ptr<const Backend> backend) const {
    const auto constraints = [this](const RigidBody& body) { return constraints_on(body); };
    return {input, domains_, fixed_, constraints, std::move(backend)};
  }

  /// It has no `lcc`, and is not yet validated or judged.
  FitResult result_of(const FlexibleResult& outcome) const {
    FitResult result{{{}, outcome.found.solutions}};
    result.confidence = outcome.found.confidence;
    result.map = prepared_;
    result.finest_scan = outcome.found.finest_scan;
    result.links = constraints_.link_count();
    result.pieces = outcome.placed.pieces;
    result.loose_residues = domains_.trimmed();
    return result;
  }

  /// Goes on from the search's first scan.
  FlexibleResult finish(const Search& search, const DensityPartial& partial,
                        const std::shared_ptr<const Backend>& backend) const {
    const SearchInput own = input();
    if (options_.domains) return flexible(own, backend).finish(search, partial);
    return {search.finish(partial, backend)};
  }

  /// Validates the best solution, and judges the fit. A fit by domains brings its own `fits`.
  FitResult concluded(FitResult result, std::vector<DomainFit> fits, const Log& log) const {
    if (result.solutions.empty()) return assessed(std::move(result));
    const RigidBody body(model_, result.pieces);
    const PoseConstraints constraints = constraints_on(body);
    Solution& best = result.solutions.front();
    if (unexplained_ && result.confidence.is_sure) ease_off_fixed(best, body, constraints);
    result.links = constraints.link_count();
    result.links_met = constraints.already_met + constraints.links_met(pose_of(best));

    std::vector<Structure> copies;
    for (int i = 0; i < result.confidence.copies; ++i) {
      copies.push_back(body.at(pose_of(result.solutions[i])));
      copies.back().source = "fit_" + std::to_string(i + 1);
    }
    if (!options_.domains) {
      const WorkingMap& rest = unexplained_ ? *unexplained_ : result.map->data();
      fits = fits_of(domains_, best.motion, rest, input().scoring_at(0));
    }
    result.validation = validate(*result.map, copies, given_.fixed);
    result.validation->domains = {std::move(fits)};
    result = assessed(std::move(result));
    if (result.confidence.is_sure) check_voxel_size(*result.map, copies.front(), log);
    return result;
  }

 private:
  void build_on_fixed(const Log& log) {
    fixed_ = fixed_atoms(given_, map(), log);
    unexplained_ = map().without(fixed_);
    constraints_.placed = std::make_shared<ExcludedVolume>(fixed_);
    constraints_ = constraints_on(body_);
    if (constraints_.link_count() == 0 && !given_.links.empty()) {
      warn(log, "no restraint joins the model to a fixed subunit; check the chains' names");
    }
  }

  PoseConstraints constraints_on(const RigidBody& body) const {
    PoseConstraints made{constraints_.placed};
    made.add_links(given_.links, given_.link_fraction, 0, body, fixed_copies(given_, 1));
    return made;
  }

  /// Moves a pose whose backbone passes through a fixed subunit's. That costs a little of its
  /// score, which only a pose that leads by far can spare.
  void ease_off_fixed(Solution& best, const RigidBody& body, PoseConstraints constraints) const {
    const std::vector<Clash> clashes = clashes_among({body.at(pose_of(best)), fixed_}, 1);
    if (std::ranges::none_of(clashes, &Clash::interpenetrates)) return;
    constraints.repulsion = std::make_shared<Repulsion>(body.model, body.shape.centre(), fixed_);
    const Refiner refiner(map(), 0, body, input().scoring_at(0), constraints);
    if (const ScoredPose eased = refiner.polished(pose_of(best)); eased.score > 0) {
      best = refiner.solution(eased);
    }
  }

  PreparedMap prepared_;
  Structure model_;
  Domains domains_;
  RigidBody body_;
  SearchOptions options_;
  Constraints given_;
  Structure fixed_;
  std::optional<WorkingMap> unexplained_;
  PoseConstraints constraints_;
};

namespace {

/// A pose that was refined leads unrefined ones even if it is wrong. So it is measured against the
/// best that a search finds elsewhere. The sure site of another copy is no rival.
void face_rivals(SearchResult& given, const SearchInput& input) {
  if (given.confidence.gap < judging::sure_gap) return;
  const SearchResult found = Search(input).run(open_backend());
  const RigidBody& body = input.body;
  const Pose best = pose_of(given.solutions.front());
  const int sites = found.confidence.gap < judging::sure_gap ? 0 : found.confidence.copies;
  for (int i = 0; i < std::ssize(found.solutions); ++i) {
    const Pose other = pose_of(found.solutions[i]);
    const auto is_it = [&](const Solution& one) {
      return body.shape.coincide(pose_of(one), other, input.map.resolution / 2);
    };
    if (std::ranges::any_of(given.solutions, is_it)) continue;
    if (i < sites && !clash(body, best, body, other)) continue;
    given.wrong.reach = std::max(given.wrong.reach, found.solutions[i].rel_z);
    break;
  }
  given.confidence = confidence_in(given.solutions, given.wrong, body, input.map);
}

PreparedMap with_chosen_voxel_size(const PreparedMap& map, const Structure& model,
                                   const SearchOptions& options, const Constraints& constraints,
                                   const std::shared_ptr<const Backend>& backend, const Log& log) {
  if (!options.refine_voxel_size) return map;
  require_movable_map(constraints, option("refine_voxel_size=True"));
  return with_best_voxel_size(map, {&model}, options, backend, log);
}

}  // namespace

FitResult trial_fit(const PreparedMap& map, const Structure& model, const SearchOptions& options,
                    const std::shared_ptr<const Backend>& backend) {
  const SingleFit fit(map, model, options, {}, {});
  const Search search(fit.input());
  if (search.has_nowhere_to_look()) return {};
  const FlexibleResult outcome = fit.finish(search, search.first_scan(backend), backend);
  FitResult result = fit.result_of(outcome);
  if (options.flip_hand && !result.solutions.empty()) {
    keep_better_hand(result, outcome.found.wrong, fit.input());
  }
  return result;
}

}  // namespace fitting

struct FitSearch::State {
  fitting::SingleFit fit;
  fitting::Search search;  ///< It refers to `fit`.

  State(const PreparedMap& map, const Structure& model, const SearchOptions& options,
        const Constraints& constraints, const Log& log)
      : fit(map, model, options, constraints, log), search(fit.input()) {}
};

FitSearch::FitSearch(const PreparedMap& map, const Structure& model, const SearchOptions& options,
                     const Constraints& constraints, const Log& log,
                     const std::shared_ptr<const Backend>& backend)
    : state_(std::make_shared<State>(
          fitting::with_chosen_voxel_size(map, model, options, constraints, backend, log), model,
          options, constraints, log)) {
  if (state_->search.has_nowhere_to_look()) {
    throw Error("there is no place to try the model: no free density lies where " + option("mask") +
                ", " + option("region") + " and " + option("restraints") +
                " allow; the map spans " + fitting::point_text(map.data().first) + " to " +
                fitting::point_text(map.data().last));
  }
  detail::describe(problem(), log);
  state_->search.require_room(*backend);
}

const DensityProblem& FitSearch::problem() const {
  return state_->search.problem();
}

FitResult FitSearch::result(const DensityPartial& partial,
                            const std::shared_ptr<const Backend>& backend, const Log& log) const {
  using namespace fitting;
  const auto& [fit, search] = *state_;
  DensityResult on_grid = density_result(problem(), partial);
  const SearchInput input = fit.input();
  if (!input.options.refine) return assessed({std::move(on_grid)});
  const FlexibleResult outcome = fit.finish(search, partial, backend);
  FitResult result = fit.result_of(outcome);
  result.lcc =
      input.is_symmetric() ? highest_of_mates(on_grid.lcc, input.map) : std::move(on_grid.lcc);
  if (result.solutions.empty()) return assessed(std::move(result));
  if (input.options.flip_hand) {
    keep_better_hand(result, outcome.found.wrong, input);
  } else {
    result.mirror_fits_better = fits_mirror_better(outcome.found, search, input, backend);
  }
  return fit.concluded(std::move(result), outcome.placed.fits, log);
}

FitResult fit_on_grid(const TargetMap& map, const Structure& model, const SearchOptions& options,
                      const std::shared_ptr<const Backend>& backend, const Log& log,
                      const FirstScan& first_scan) {
  using namespace fitting;
  DensityOptions scoring = scoring_for(options, DensityOptions().laplace);
  scoring.angle = options.angle.value_or(scoring.angle);
  const DensityProblem problem = density_problem_for(backend.get(), map, model, scoring, log);
  FitResult result{density_result(problem, scanned(problem, options, backend, first_scan))};
  if (!result.solutions.empty() && is_hollow(problem, model)) {
    refine_best_peaks(result, map, model, options);
  }
  return assessed(std::move(result));
}

FitResult search_and_refine(const PreparedMap& map, const Structure& model,
                            const SearchOptions& options, const Constraints& constraints,
                            const std::shared_ptr<const Backend>& backend, const Log& log,
                            const FirstScan& first_scan) {
  const FitSearch search(map, model, options, constraints, log, backend);
  return search.result(fitting::scanned(search.problem(), options, backend, first_scan), backend,
                       log);
}

FitResult refine_poses(const PreparedMap& map, const Structure& model,
                       const std::vector<Motion>& poses, const SearchOptions& options,
                       const Constraints& constraints, const Log& log) {
  using namespace fitting;
  require_refined_in_one_hand(options, "a fit without a search");
  const SingleFit fit(map, model, options, constraints, log);
  const SearchInput input = fit.input();
  std::vector<Pose> starts;
  starts.reserve(poses.size());
  for (const Motion& one : poses) starts.push_back(input.body.shape.pose(one));
  const auto is_in_density = [&](const Pose& one) {
    return input.map.share_in_density(input.body.shape, one) > 0;
  };
  if (!starts.empty() && std::ranges::none_of(starts, is_in_density)) {
    throw Error(model.source + " lies outside the map's density; search for its place first");
  }
  FlexibleResult outcome{Funnel(input).from(starts)};
  if (starts.size() == 1 && !outcome.found.solutions.empty()) {
    const double moved = input.body.shape.rmsd(starts[0], pose_of(outcome.found.solutions[0]));
    detail::inform(log, "The model moved by " + detail::fixed_text(moved, 1) + " Å (RMSD)");
  }
  face_rivals(outcome.found, input);
  if (options.domains) outcome = fit.flexible(input, open_backend()).finish(outcome.found);
  return fit.concluded(fit.result_of(outcome), outcome.placed.fits, log);
}

Solution score_in_place(const PreparedMap& prepared, const Structure& model,
                        const SearchOptions& options, const Log& log) {
  using namespace fitting;
  const WorkingMap& map = prepared.data();
  const RigidBody body(model);
  const Pose pose{identity_matrix, body.shape.centre()};
  if (map.share_in_density(body.shape, pose) == 0) {
    warn(log, model.source + " lies outside the map's density");
  }
  const PoseConstraints none;
  const Refiner refiner(map, 0, body, scoring_for(options, true), none);
  return refiner.solution({pose, refiner.score(pose)});
}

}  // namespace sixdock
