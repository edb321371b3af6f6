#include "sixdock/fit/fit.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "fit/confidence.hpp"
#include "fit/flexible.hpp"
#include "fit/funnel.hpp"
#include "fit/search.hpp"
#include "fit/symmetry/mates.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/detail/boxes.hpp"
#include "sixdock/map_tools.hpp"
#include "structure/clashes.hpp"

namespace sixdock {
namespace fitting {
namespace {

/// What flipped() does to the map as it was given.
Motion mirror_of(const WorkingMap& map) {
  return {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {0, 0, map.first.z + map.last.z}};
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
    options_.refine |= options_.flip_hand || options_.domains || has_fixed;
    if (!options_.refine) options_.angle = options_.angle.value_or(DensityOptions().angle);
    if (has_fixed) build_on_fixed(log);
  }

  const WorkingMap& map() const { return unexplained_ ? *unexplained_ : prepared_.data(); }
  int links() const { return constraints_.link_count(); }

  SearchInput input() const {
    return {map(), body_, options_, given_, constraints_, !unexplained_};
  }

  /// The input must outlive it.
  FlexibleFit flexible(const SearchInput& input, std::shared_ptr<const Backend> backend) const {
    const auto constraints = [this](const RigidBody& body) { return constraints_on(body); };
    return {input, domains_, fixed_, constraints, std::move(backend)};
  }

  /// Adds all else that the verdict rests on.
  FitResult judged(FitResult result, const FlexibleResult& found) const {
    result.links = links();
    result.finest_scan = found.found.finest_scan;
    result.loose_residues = domains_.trimmed();
    result.pieces = found.placed.pieces;
    if (result.solutions.empty()) return result;
    const RigidBody body(model_, result.pieces);
    const PoseConstraints constraints = constraints_on(body);
    Solution& best = result.solutions.front();
    if (unexplained_) settle_among_fixed(result, body, constraints);
    result.interpenetrates = interpenetrate(body, result.solutions, result.confidence.copies);
    result.links = constraints.link_count();
    result.links_met = constraints.already_met + constraints.links_met(pose_of(best));
    result.domains = found.placed.fits;
    if (!options_.domains) {
      const Motion in_own_hand =
          result.flipped ? product(mirror_of(map()), best.motion) : best.motion;
      result.domains = fits_of(domains_, in_own_hand, map(), input().scoring_at(0));
    }
    const bool is_hand_open = options_.flip_hand && result.hand_gap < Confidence::sure;
    // If a single link is false, it has ruled out the right pose and left a wrong one unopposed.
    if (result.links == 1 || is_hand_open || result.interpenetrates ||
        !std::ranges::all_of(result.domains, &DomainFit::fits)) {
      result.confidence.is_sure = false;
    }
    return result;
  }

 private:
  void build_on_fixed(const Log& log) {
    fixed_ = fixed_atoms(given_, map(), log);
    unexplained_ = map().without(fixed_);
    constraints_.placed = std::make_shared<ExcludedVolume>(fixed_);
    constraints_ = constraints_on(body_);
    if (links() == 0 && !given_.links.empty()) {
      warn(log, "no restraint joins the model to a fixed subunit; check the chains' names");
    }
  }

  PoseConstraints constraints_on(const RigidBody& body) const {
    PoseConstraints made{constraints_.placed};
    made.add_links(given_.links, given_.link_fraction, 0, body, fixed_copies(given_, 1));
    return made;
  }

  /// Whether the backbones of the first solutions pass through one another, or a fixed subunit's.
  bool interpenetrate(const RigidBody& body, const std::vector<Solution>& solutions,
                      int count) const {
    std::vector<Structure> all;
    all.reserve(count + 1);
    for (int i = 0; i < count; ++i) all.push_back(body.at(pose_of(solutions[i])));
    if (!fixed_.atoms.empty()) all.push_back(fixed_);
    return std::ranges::any_of(clashes_among(all, count), &Clash::interpenetrates);
  }

  /// Only a pose that leads by far can give up a little of its score and keep its rank.
  void settle_among_fixed(FitResult& result, const RigidBody& body,
                          PoseConstraints constraints) const {
    Solution& best = result.solutions.front();
    if (result.confidence.is_sure && interpenetrate(body, result.solutions, 1)) {
      constraints.repulsion = std::make_shared<Repulsion>(body.model, body.shape.centre(), fixed_);
      const Refiner refiner(map(), 0, body, input().scoring_at(0), constraints);
      if (const ScoredPose eased = refiner.polished(pose_of(best)); eased.score > 0) {
        best = refiner.solution(eased);
      }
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

/// Keeps the solutions of the better hand. A mirrored model in the map is the model itself in the
/// flipped map, so if that hand wins, everything is mirrored as flipped() does it.
void keep_better_hand(FitResult& result, const WrongPoses& wrong, const SearchInput& input) {
  const WorkingMap& map = input.map;
  std::vector<Solution>& solutions = result.solutions;
  result.flipped = is_mirrored(pose_of(solutions.front()));
  const auto of_other_hand = [&](const Solution& one) {
    return is_mirrored(pose_of(one)) != result.flipped;
  };
  // If the other hand has no solution, it did no better than the last of this one.
  const auto rival = std::find_if(solutions.begin(), solutions.end() - 1, of_other_hand);
  const auto before = static_cast<std::size_t>(rival - solutions.begin());
  result.hand_gap = std::max(
      wrong.lead(solutions.front().rel_z, solutions, std::max<std::size_t>(before, 1)), 0.0);
  std::erase_if(solutions, of_other_hand);
  result.confidence = confidence_in(solutions, wrong, input.body, map);
  if (!result.flipped) return;
  const Motion mirror = mirror_of(map);
  const Vec3 origin = mirror(result.lcc.lattice.position({0, 0, result.lcc.grid.shape.z - 1}));
  result.lcc = flipped(std::move(result.lcc));
  result.lcc.lattice.origin = origin;
  for (Solution& one : solutions) {
    one.position = mirror(one.position);
    one.rotation = product(mirror.rotation, one.rotation);
    one.motion = input.body.shape.motion(pose_of(one));
  }
}

/// A pose that was refined leads unrefined ones even if it is wrong. So it is measured against the
/// best that a search finds elsewhere, but for sure sites of further copies.
void face_rivals(SearchResult& given, const SearchInput& input) {
  if (given.confidence.gap < Confidence::sure) return;
  const SearchResult found = Search(input).run(open_backend());
  const RigidBody& body = input.body;
  const Pose best = pose_of(given.solutions.front());
  const int sites = found.confidence.gap < Confidence::sure ? 0 : found.confidence.copies;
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

}  // namespace
}  // namespace fitting

struct FitSearch::State {
  fitting::SingleFit fit;
  fitting::Search search;  ///< It refers to `fit`.

  State(const PreparedMap& map, const Structure& model, const SearchOptions& options,
        const Constraints& constraints, const Log& log)
      : fit(map, model, options, constraints, log), search(fit.input()) {}
};

FitSearch::FitSearch(const PreparedMap& map, const Structure& model, const SearchOptions& options,
                     const Constraints& constraints, const Log& log)
    : state_(std::make_shared<State>(map, model, options, constraints, log)) {
  if (state_->search.has_nowhere_to_look()) {
    throw Error("there is no place to try the model: no free density lies where " + option("mask") +
                ", " + option("region") + " and " + option("restraints") +
                " allow; the map spans " + fitting::point_text(map.data().first) + " to " +
                fitting::point_text(map.data().last));
  }
  detail::describe(problem(), log);
}

const DensityProblem& FitSearch::problem() const {
  return state_->search.problem();
}

int FitSearch::links() const {
  return state_->fit.links();
}

void FitSearch::require_room(const Backend& backend) const {
  state_->search.require_room(backend);
}

FitResult FitSearch::result(const DensityPartial& partial,
                            const std::shared_ptr<const Backend>& backend) const {
  const auto& [fit, search] = *state_;
  FitResult result{density_result(problem(), partial)};
  const fitting::SearchInput input = fit.input();
  if (!input.options.refine) return result;
  if (input.is_symmetric()) result.lcc = fitting::highest_of_mates(result.lcc, input.map);
  const fitting::FlexibleResult outcome =
      input.options.domains ? fit.flexible(input, backend).finish(search, partial)
                            : fitting::FlexibleResult{search.finish(partial, backend)};
  const fitting::SearchResult& found = outcome.found;
  result.solutions = found.solutions;
  result.confidence = found.confidence;
  if (result.solutions.empty()) return fit.judged(std::move(result), outcome);
  if (input.options.flip_hand) {
    fitting::keep_better_hand(result, found.wrong, input);
  } else if (found.confidence.gap < 2 * Confidence::sure && !input.constraints.placed &&
             !input.map.is_for_full_scan) {
    // In a blurred map, a model's outline alone can earn it a narrow lead in the wrong hand.
    const fitting::SearchResult other = search.mirror_images(found.confidence, backend);
    result.mirror_fits_better =
        other.confidence.is_sure &&
        other.solutions.front().rel_z >
            result.solutions.front().rel_z + Confidence::sure * other.wrong.sigma;
    result.confidence.is_sure &= !result.mirror_fits_better;
  }
  return fit.judged(std::move(result), outcome);
}

FitResult search_and_refine(const PreparedMap& map, const Structure& model,
                            const SearchOptions& options, const Constraints& constraints,
                            const std::shared_ptr<const Backend>& backend, const Log& log) {
  const FitSearch search(map, model, options, constraints, log);
  search.require_room(*backend);
  return search.result(scan(search.problem(), backend, {options.threads, options.progress}),
                       backend);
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
  return fit.judged({{{}, outcome.found.solutions}, outcome.found.confidence}, outcome);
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
