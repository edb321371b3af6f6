#include "sixdock/fit/fit.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "fit/calibration.hpp"
#include "fit/confidence.hpp"
#include "fit/flexible.hpp"
#include "fit/funnel.hpp"
#include "fit/scan_setup.hpp"
#include "fit/score.hpp"
#include "fit/search.hpp"
#include "fit/symmetry/mates.hpp"
#include "flex/refine.hpp"
#include "judge/fit.hpp"
#include "judge/fit_limits.hpp"
#include "judge/refinement.hpp"
#include "sixdock/detail/boxes.hpp"
#include "sixdock/detail/parallel.hpp"
#include "structure/clashes.hpp"

namespace sixdock {
namespace fitting {
namespace {

/// So many poses besides the copies become solutions.
constexpr std::size_t rivals_shown = 20;

/// What is still to be asked about the map itself.
struct OpenQuestions {
  bool hand = true;
  bool voxel_size = true;
};

/// A fit whose poses are not yet solutions.
struct Outcome {
  FitResult result;
  std::vector<ScoredPose> poses;
  std::vector<DomainFit> fits;  ///< Only from a fit by domains.
};

/// Exact mates stay so: the first is polished, and the others follow it.
void polish_copies(std::span<ScoredPose> copies, const Correlation& measure, const RigidBody& body,
                   const PoseConstraints& constraints, const Symmetry& symmetry) {
  const std::vector<ScoredPose> before(copies.begin(), copies.end());
  for (std::size_t i = 0; i < copies.size(); ++i) {
    const auto is_mate = [&](const ScoredPose& one) {
      return are_mates(one.pose, before[i].pose, body.shape, 1e-3, symmetry);
    };
    const auto first =
        static_cast<std::size_t>(std::ranges::find_if(before, is_mate) - before.begin());
    copies[i].pose = first < i ? product(product(before[i].pose, inverse(before[first].pose)),
                                         copies[first].pose)
                               : measure.polished(before[i].pose, constraints);
  }
}

FitResult assessed(FitResult result) {
  result.assessment = judging::assessment_of(result);
  if (result.map) judging::add_corrections(result.assessment, result.map->calibration());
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
  std::vector<Pose> peaks(std::min(result.solutions.size(), rivals_shown));
  for (std::size_t i = 0; i < peaks.size(); ++i) peaks[i] = pose_of(result.solutions[i]);
  const std::vector<ScoredPose> refined = Funnel(input).from(peaks);
  if (refined.empty()) return;
  const Correlation measure(map.data(), body, input.scoring());
  result.solutions.clear();
  for (const auto& [pose, score] : refined) {
    result.solutions.push_back(measure.solution({measure.polished(pose, {}), score}));
  }
  std::ranges::stable_sort(result.solutions, std::greater{}, &Solution::cc);
  result.confidence.copies = static_cast<int>(equal_sites(refined, body));
}

template <class Problem>
typename Problem::Partial scanned(const Problem& problem, const SearchOptions& options,
                                  const std::shared_ptr<const Backend>& backend,
                                  const FirstScan& first_scan) {
  if (const auto& own = std::get<ScanOf<Problem>>(first_scan)) return own(problem);
  return scan(problem, backend, {options.threads, options.progress});
}

/// Any of these options asks for refinement too.
bool is_refined(const SearchOptions& options, const Constraints& constraints) {
  return options.refine || options.flip_hand || options.domains || options.refine_voxel_size ||
         !constraints.fixed.empty();
}

Error no_place_in(const WorkingMap& map) {
  return Error("there is no place to try the model: no free density lies where " + option("mask") +
               ", " + option("region") + " and " + option("restraints") + " allow; the map spans " +
               point_text(map.first) + " to " + point_text(map.last));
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
    require_movable_map(options_, constraints);
    require_valid(constraints, 1);
    options_.refine = is_refined(options_, constraints);
    if (has_fixed) build_on_fixed(log);
  }

  const WorkingMap& map() const { return unexplained_ ? *unexplained_ : prepared_.data(); }

  SearchInput input() const { return {map(), body_, options_, given_, constraints_}; }

  /// The input must outlive it.
  FlexibleFit flexible(const SearchInput& input, std::shared_ptr<const Backend> backend) const {
    const auto constraints = [this](const RigidBody& body) { return constraints_on(body); };
    return {input, domains_, fixed_, constraints, std::move(backend)};
  }

  /// Goes on from the search's first scan. The result is neither validated nor judged.
  Outcome finish(const Search& search, const ScoredPartial& partial,
                 const std::shared_ptr<const Backend>& backend, OpenQuestions open) const {
    const SearchInput own = input();
    Map scores = scores_of(search.problem(), partial);
    FlexibleResult flexed = options_.domains ? flexible(own, backend).finish(search, partial)
                                             : FlexibleResult{search.finish(partial, backend)};
    SearchResult& found = flexed.found;
    double other_hand = 0;
    if (open.hand && !found.poses.empty()) {
      const RigidBody posed(model_, flexed.placed.pieces);
      other_hand = weigh_other_hand(found, posed, search, own, backend);
    }
    const double enough =
        options_.flip_hand ? found.confidence.probability : judging::sure_probability;
    if (other_hand > enough && is_movable(given_)) {
      Outcome mirrored = anew(prepared_.flipped(), backend, {false, open.voxel_size});
      Confidence& confidence = mirrored.result.confidence;
      confidence.probability *= 1 - found.confidence.probability;
      confidence.is_sure = confidence.probability >= judging::sure_probability;
      mirrored.result.other_hand = found.confidence.probability;
      return mirrored;
    }
    const std::optional<double> size = open.voxel_size ? voxel_size_for(flexed) : std::nullopt;
    if (size && is_movable(given_)) {
      return anew(prepared_.with_voxel_size(*size), backend, {open.hand, false});
    }
    Outcome made = outcome_of(flexed);
    made.result.other_hand = other_hand;
    made.result.better_voxel_size = size;
    made.result.lcc = own.is_symmetric() ? highest_of_mates(scores, own.map) : std::move(scores);
    return made;
  }

  /// The scan and all that follows.
  Outcome run(const std::shared_ptr<const Backend>& backend, OpenQuestions open) const {
    const Search search(input());
    if (search.has_nowhere_to_look()) return outcome_of({});
    return finish(search, search.first_scan(backend), backend, open);
  }

  std::optional<double> voxel_size_for(const FlexibleResult& flexed) const {
    if (flexed.found.poses.empty()) return {};
    const Structure body = reshaped(model_, flexed.placed.pieces);
    const auto& [rotation, position] = flexed.found.poses.front().pose;
    return better_voxel_size(prepared_, moved(body, motion_to(centre(body), position, rotation)),
                             flexed.found, options_);
  }

  Outcome outcome_of(const FlexibleResult& flexed) const {
    Outcome made{{}, flexed.found.poses, flexed.placed.fits};
    FitResult& result = made.result;
    result.confidence = flexed.found.confidence;
    result.map = prepared_;
    result.finest_scan = flexed.found.finest_scan;
    result.links = constraints_.link_count();
    result.pieces = flexed.placed.pieces;
    result.loose_residues = domains_.trimmed();
    return made;
  }

  /// Measures the poses, validates the best, and judges the fit.
  FitResult concluded(Outcome outcome) const {
    auto& [result, poses, fits] = outcome;
    if (poses.empty() || !result.map) return assessed(std::move(result));
    const WorkingMap& rest = unexplained_ ? *unexplained_ : result.map->data();
    RigidBody body(model_, result.pieces);
    PoseConstraints constraints = constraints_on(body);
    polish_copies(std::span(poses).first(result.confidence.copies),
                  Correlation(rest, body, input().scoring()), body, constraints, rest.symmetry);
    if (unexplained_ && result.confidence.is_sure) ease_off_fixed(poses.front(), body, constraints);
    std::optional<Refinement> refinement;
    if (options_.domains && options_.refine_atoms) {
      // Copies that are in doubt must not push it out of shape.
      const int copies = result.confidence.is_sure ? result.confidence.copies : 1;
      refinement = refine_atoms(result.map->data(), body, poses, copies);
      if (refinement) judging::unmark_if_in_doubt(*refinement, 0, result.confidence.probability);
      result.pieces = body.pieces;
      constraints = constraints_on(body);
    }
    const Correlation measure(rest, body, input().scoring());
    result.links = constraints.link_count();
    result.links_met = constraints.already_met + constraints.links_met(poses.front().pose);

    result.solutions.resize(std::min(poses.size(), result.confidence.copies + rivals_shown));
    for_each_in_parallel(result.solutions.size(), options_.threads, [&](std::size_t i) {
      outcome.result.solutions[i] = measure.solution(outcome.poses[i]);
    });
    std::vector<Structure> copies;
    for (int i = 0; i < result.confidence.copies; ++i) {
      copies.push_back(body.at(poses[i].pose));
      copies.back().source = "fit_" + std::to_string(i + 1);
    }
    if (!options_.domains) {
      fits = fits_of(domains_, result.solutions.front().motion, rest, input().scoring());
    }
    result.validation = validate(*result.map, copies, given_.fixed);
    result.validation->domains = {std::move(fits)};
    result.validation->refinement = std::move(refinement);
    return assessed(std::move(result));
  }

 private:
  Outcome anew(const PreparedMap& corrected, const std::shared_ptr<const Backend>& backend,
               OpenQuestions open) const {
    return SingleFit(corrected, model_, options_, given_, {}).run(backend, open);
  }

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

  /// Gives the body the shape that it takes in the first pose, with its copies round it.
  std::optional<Refinement> refine_atoms(const WorkingMap& whole, RigidBody& body,
                                         std::vector<ScoredPose>& poses, int copies) const {
    const Motion first = body.shape.motion(poses.front().pose);
    flex::Surroundings surroundings{fixed_};
    for (int i = 1; i < copies; ++i) {
      surroundings.mates.push_back(product(body.shape.motion(poses[i].pose), inverse(first)));
    }
    std::optional<flex::Refined> refined = flex::refine_atoms(
        whole, {{&model_, body.pieces, first, &errors_of(given_, 0)}}, surroundings);
    if (!refined) return {};
    RigidBody flexed(model_, std::move(refined->pieces.front()));
    for (ScoredPose& one : poses) one.pose = flexed.shape.pose(body.shape.motion(one.pose));
    body = std::move(flexed);
    return std::move(refined->refinement);
  }

  /// Moves a pose whose backbone passes through a fixed subunit's. That costs a little of its
  /// score, which only a pose that leads by far can spare.
  void ease_off_fixed(ScoredPose& best, const RigidBody& body, PoseConstraints constraints) const {
    const std::vector<Clash> clashes = clashes_among({body.at(best.pose), fixed_}, 1);
    if (std::ranges::none_of(clashes, &Clash::interpenetrates)) return;
    constraints.repulsion = std::make_shared<Repulsion>(body.model, body.shape.centre(), fixed_);
    const ScoredPose eased = Refiner(map(), 1, body, options_, constraints).polished(best.pose);
    if (eased.score != ruled_out) best = eased;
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

/// Weighs poses that were not searched for against those that a search finds elsewhere. The sure
/// site of another copy is no rival.
SearchResult among_rivals(std::vector<ScoredPose> given, const SearchInput& input) {
  if (given.empty()) return {};
  const SearchResult found = Search(input).run(open_backend());
  const RigidBody& body = input.body;
  const std::size_t copies = equal_sites(given, body);
  const int sites = found.confidence.is_sure ? found.confidence.copies : 0;
  std::vector<ScoredPose> all = given;
  for (int i = 0; i < std::ssize(found.poses); ++i) {
    const Pose& other = found.poses[i].pose;
    const auto is_it = [&](const ScoredPose& one) {
      return body.shape.coincide(one.pose, other, input.map.resolution / 2);
    };
    const bool is_copy = i < sites && !clash(body, given.front().pose, body, other) &&
                         given.front().score >= judging::least_copy_gain * found.poses[i].score;
    if (!is_copy && std::ranges::none_of(given, is_it)) all.push_back(found.poses[i]);
  }
  return {std::move(given), confidence_in(all, copies, found.wrong, body, input.map), found.wrong};
}

}  // namespace

FitResult trial_fit(const PreparedMap& map, const Structure& model, const SearchOptions& options,
                    const std::shared_ptr<const Backend>& backend) {
  Outcome found = SingleFit(map, model, options, {}, {}).run(backend, {});
  if (found.result.map && found.result.confidence.is_sure) {
    const Structure placed = RigidBody(model, found.result.pieces).at(found.poses.front().pose);
    found.result.map = at_resolution_of(*found.result.map, placed);
  }
  return found.result;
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
    : state_(std::make_shared<State>(map, model, options, constraints, log)) {
  if (!fitting::is_refined(options, constraints))
    throw Error("a search in two steps always refines");
  if (state_->search.has_nowhere_to_look()) throw fitting::no_place_in(map.data());
  detail::describe(problem(), log);
  state_->search.require_room(*backend);
}

const ScoredProblem& FitSearch::problem() const {
  return state_->search.problem();
}

FitResult FitSearch::result(const ScoredPartial& partial,
                            const std::shared_ptr<const Backend>& backend) const {
  const auto& [fit, search] = *state_;
  return fit.concluded(fit.finish(search, partial, backend, {}));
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
  using namespace fitting;
  if (!is_refined(options, constraints)) {
    const DensityProblem problem =
        plain_problem(SingleFit(map, model, options, constraints, log).input());
    if (problem.candidates.empty()) throw no_place_in(map.data());
    describe(problem, log);
    return assessed({density_result(problem, scanned(problem, options, backend, first_scan))});
  }
  const FitSearch search(map, model, options, constraints, log, backend);
  return search.result(scanned(search.problem(), options, backend, first_scan), backend);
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
  FlexibleResult flexed{among_rivals(Funnel(input).from(starts), input)};
  if (starts.size() == 1 && !flexed.found.poses.empty()) {
    const double moved = input.body.shape.rmsd(starts[0], flexed.found.poses[0].pose);
    detail::inform(log, "The model moved by " + detail::fixed_text(moved, 1) + " Å (RMSD)");
  }
  if (options.domains) flexed = fit.flexible(input, open_backend()).finish(flexed.found);
  Outcome outcome = fit.outcome_of(flexed);
  outcome.result.better_voxel_size = fit.voxel_size_for(flexed);
  return fit.concluded(std::move(outcome));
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
  return Correlation(map, body, scoring_for(options, true)).solution({pose});
}

}  // namespace sixdock
