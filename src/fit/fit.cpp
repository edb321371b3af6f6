#include "sixdock/fit/fit.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "fit/confidence.hpp"
#include "fit/refine.hpp"
#include "fit/search.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/detail/boxes.hpp"
#include "sixdock/map_tools.hpp"

namespace sixdock {
namespace fitting {
namespace {

std::string point_text(const Vec3& p) {
  return short_text(p.x) + " " + short_text(p.y) + " " + short_text(p.z);
}

/// One model, and the map as the fixed subunits leave it.
class SingleFit {
 public:
  SingleFit(PreparedMap map, const Structure& model, SearchOptions options,
            const Constraints& constraints, const Log& log)
      : prepared_(std::move(map)), body_(model), options_(std::move(options)) {
    const bool has_fixed = !constraints.fixed.empty();
    if (!has_fixed && !constraints.links.empty()) {
      throw Error("--restraints needs --fixed: the links tie the model to subunits already placed");
    }
    if (has_fixed && options_.flip_hand) {
      throw Error("--flip-hand can't go with --fixed, which settles the hand");
    }
    require_valid(constraints, 1);
    options_.refine |= options_.flip_hand || has_fixed;
    if (!options_.refine) options_.angle = options_.angle.value_or(DensityOptions().angle);
    allowed_centres_ = allowed_centres(constraints, body_.shape, prepared_.data());
    if (has_fixed) build_on_fixed(constraints, log);
  }

  const WorkingMap& map() const { return unexplained_ ? *unexplained_ : prepared_.data(); }
  int links() const { return constraints_.link_count(); }

  SearchInput input() const {
    const DensityOptions scoring =
        scoring_for(options_, body_.shape, map().resolution, !unexplained_);
    return {map(), body_, options_, scoring, constraints_, allowed_centres_};
  }

  /// Says how far the result's solutions can be trusted.
  void judge(FitResult& result) const {
    if (result.solutions.empty()) return;
    result.confidence = confidence_in(result.solutions, body_);
    result.links_met =
        constraints_.already_met + constraints_.links_met(pose_of(result.solutions.front()));
  }

 private:
  void build_on_fixed(const Constraints& constraints, const Log& log) {
    const Structure fixed = fixed_atoms(constraints, map(), log);
    unexplained_ = map().without(fixed);
    constraints_.placed = std::make_shared<ExcludedVolume>(fixed);
    constraints_.add_links(constraints.links, constraints.link_fraction, 0, body_.shape,
                           fixed_copies(constraints, 1));
    if (links() == 0 && !constraints.links.empty()) {
      warn(log, "no restraint joins the model to a fixed subunit; check the chains' names");
    }
  }

  PreparedMap prepared_;
  RigidBody body_;
  SearchOptions options_;
  Mask allowed_centres_;
  std::optional<WorkingMap> unexplained_;
  PoseConstraints constraints_;
};

/// Keeps the solutions of the better hand. A mirrored model in the map is the model itself in the
/// flipped map, so if that hand wins, everything is mirrored as flipped() does it.
void keep_better_hand(FitResult& result, const DensityProblem& problem, const WorkingMap& map) {
  std::vector<Solution>& solutions = result.solutions;
  result.flipped = is_mirrored(pose_of(solutions.front()));
  const auto of_other_hand = [&](const Solution& one) {
    return is_mirrored(pose_of(one)) != result.flipped;
  };
  const auto rival = std::find_if(solutions.begin(), solutions.end() - 1, of_other_hand);
  result.hand_gap = solutions.front().rel_z - rival->rel_z;
  std::erase_if(solutions, of_other_hand);
  if (!result.flipped) return;
  const Motion mirror{{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {0, 0, map.first.z + map.last.z}};
  const Vec3 origin = mirror(result.lcc.lattice.position({0, 0, result.lcc.grid.shape.z - 1}));
  result.lcc = flipped(std::move(result.lcc));
  result.lcc.lattice.origin = origin;
  for (Solution& one : solutions) {
    one = make_solution(problem, one.cc, mirror(one.position),
                        product(mirror.rotation, one.rotation));
  }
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
    throw Error(
        "there is no place to try the model: no free density lies where --mask, --region and "
        "--restraints allow; the map spans " +
        fitting::point_text(map.data().first) + " to " + fitting::point_text(map.data().last));
  }
  detail::describe(problem(), log);
}

const DensityProblem& FitSearch::problem() const {
  return state_->search.problem();
}

int FitSearch::links() const {
  return state_->fit.links();
}

FitResult FitSearch::result(const DensityPartial& partial) const {
  const auto& [fit, search] = *state_;
  FitResult result{density_result(problem(), partial)};
  const SearchOptions& options = fit.input().options;
  if (!options.refine) return result;
  result.solutions = search.solutions(partial);
  if (options.flip_hand && !result.solutions.empty()) {
    fitting::keep_better_hand(result, problem(), fit.map());
  }
  fit.judge(result);
  return result;
}

FitResult search_and_refine(const PreparedMap& map, const Structure& model,
                            const SearchOptions& options, const Constraints& constraints,
                            std::shared_ptr<const Backend> backend, const Log& log) {
  const FitSearch search(map, model, options, constraints, log);
  return search.result(
      scan(search.problem(), std::move(backend), {options.threads, options.progress}));
}

FitResult refine_poses(const PreparedMap& map, const Structure& model,
                       const std::vector<Motion>& poses, const SearchOptions& options,
                       const Constraints& constraints, const Log& log) {
  using namespace fitting;
  require_refined_in_one_hand(options, "a fit without a search");
  const SingleFit fit(map, model, options, constraints, log);
  const SearchInput input = fit.input();
  std::vector<ScoredPose> starts;
  starts.reserve(poses.size());
  for (const Motion& one : poses)
    starts.push_back({{one.rotation, one(input.body.shape.centre())}});
  FitResult result;
  result.solutions = refined(input, std::move(starts), all_of(input.map.map.grid.shape), 0);
  fit.judge(result);
  return result;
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
  const Refiner refiner(map.map, map.resolution, body,
                        scoring_for(options, body.shape, map.resolution, true), none);
  return refiner.solution({pose, refiner.score(pose)});
}

}  // namespace sixdock
