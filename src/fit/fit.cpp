#include "sixdock/fit/fit.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "fit/confidence.hpp"
#include "fit/funnel.hpp"
#include "fit/search.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/detail/boxes.hpp"
#include "sixdock/map_tools.hpp"

namespace sixdock {
namespace fitting {
namespace {

/// One model, and the map as the fixed subunits leave it.
class SingleFit {
 public:
  SingleFit(PreparedMap map, const Structure& model, SearchOptions options,
            const Constraints& constraints, const Log& log)
      : prepared_(std::move(map)),
        body_(model),
        options_(std::move(options)),
        places_{constraints.mask, constraints.region} {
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
    if (has_fixed) build_on_fixed(constraints, log);
  }

  const WorkingMap& map() const { return unexplained_ ? *unexplained_ : prepared_.data(); }
  int links() const { return constraints_.link_count(); }

  SearchInput input() const {
    return {map(), body_, options_, places_, constraints_, !unexplained_};
  }

  FitResult judged(FitResult result, const SearchResult& found) const {
    result.links = links();
    result.finest_scan = found.finest_scan;
    if (result.solutions.empty()) return result;
    result.links_met =
        constraints_.already_met + constraints_.links_met(pose_of(result.solutions.front()));
    const bool is_hand_open = options_.flip_hand && result.hand_gap < Confidence::sure;
    // If a single link is false, it has ruled out the right pose and left a wrong one unopposed.
    if (result.links == 1 || is_hand_open) result.confidence.is_sure = false;
    return result;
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
  Constraints places_;
  std::optional<WorkingMap> unexplained_;
  PoseConstraints constraints_;
};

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
  const Motion mirror{{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}, {0, 0, map.first.z + map.last.z}};
  const Vec3 origin = mirror(result.lcc.lattice.position({0, 0, result.lcc.grid.shape.z - 1}));
  result.lcc = flipped(std::move(result.lcc));
  result.lcc.lattice.origin = origin;
  for (Solution& one : solutions) {
    one.position = mirror(one.position);
    one.rotation = product(mirror.rotation, one.rotation);
    one.motion = input.body.shape.motion(pose_of(one));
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

void FitSearch::require_room(const Backend& backend) const {
  state_->search.require_room(backend);
}

FitResult FitSearch::result(const DensityPartial& partial,
                            const std::shared_ptr<const Backend>& backend) const {
  const auto& [fit, search] = *state_;
  FitResult result{density_result(problem(), partial)};
  const fitting::SearchInput input = fit.input();
  if (!input.options.refine) return result;
  const fitting::SearchResult found = search.finish(partial, backend);
  result.solutions = found.solutions;
  result.confidence = found.confidence;
  if (result.solutions.empty()) return fit.judged(std::move(result), found);
  if (input.options.flip_hand) {
    fitting::keep_better_hand(result, found.wrong, input);
  } else if (!found.confidence.is_sure && !input.constraints.placed &&
             !input.map.is_for_full_scan) {
    const fitting::SearchResult other = search.mirror_images(backend);
    result.mirror_fits_better =
        other.confidence.is_sure &&
        other.solutions.front().rel_z >
            result.solutions.front().rel_z + Confidence::sure * other.wrong.sigma;
  }
  return fit.judged(std::move(result), found);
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
  std::vector<ScoredPose> starts;
  starts.reserve(poses.size());
  for (const Motion& one : poses)
    starts.push_back({{one.rotation, one(input.body.shape.centre())}});
  Funnel funnel(input);
  funnel.add(starts, 0, 0);
  // A model that was placed by hand may be too far off for a sharp map to draw it in.
  if (const int level = first_level(input); level > 0) funnel.add(starts, level, 0);
  const SearchResult found = funnel.result(poses.size());
  return fit.judged({{{}, found.solutions}, found.confidence}, found);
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
