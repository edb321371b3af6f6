#include "sixdock/fit/screen.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "fit/flexible.hpp"
#include "fit/funnel.hpp"
#include "fit/score.hpp"
#include "fit/screen/parts.hpp"
#include "judge/fit_limits.hpp"

namespace sixdock {

struct Screener::State {
  PreparedMap prepared;
  SearchOptions options;
  Constraints constraints;
  // These are set if there are fixed subunits.
  Structure neighbours;
  std::optional<fitting::WorkingMap> unexplained;
  std::shared_ptr<const fitting::ExcludedVolume> fixed;

  const fitting::WorkingMap& map() const { return unexplained ? *unexplained : prepared.data(); }
  class Model;
};

/// One model's turn in a screen. What it is given must outlive it.
class Screener::State::Model {
 public:
  Model(const State& screen, const Structure& model, std::shared_ptr<const Backend> backend,
        int threads)
      : screen_(screen),
        model_(model),
        domains_(model, screen.map().resolution),
        options_(screen.options),
        backend_(std::move(backend)) {
    options_.threads = threads;
  }

  Screened glance() const {
    const std::optional<Part> best = best_part();
    if (!best) throw_unplaced();
    const fitting::SearchInput input = input_for(best->body);
    const fitting::ScoredPose& at = best->at;
    Screened made{of_whole(best->body, at, false), {}, best->body.model.atoms.size()};
    made.confidence.share_in_density = input.map.share_in_density(best->body.shape, at.pose);
    made.is_coarse = true;
    made.sites = {{at.pose.shift, best->body.shape.radius()}};
    return made;
  }

  Screened fit(bool may_go_finer) const {
    using namespace fitting;
    PlacedDomains placed;
    Screened made = options_.domains ? by_domains(placed) : rigid(may_go_finer);
    if (!made.confidence.is_sure) return made;
    if (!options_.domains) {
      placed.fits =
          fits_of(domains_, made.best.motion, screen_.map(), scoring_for(options_, !screen_.fixed));
    }
    for (const DomainFit& one : placed.fits) {
      if (!one.fits()) made.misfits += (made.misfits.empty() ? "" : ",") + one.residues;
    }
    made.confidence.is_sure &= made.misfits.empty();
    return made;
  }

 private:
  struct Part {
    fitting::RigidBody body;
    fitting::ScoredPose at;
  };

  [[noreturn]] void throw_unplaced() const {
    throw Error(model_.source + " correlates with no part of the map");
  }

  fitting::SearchInput input_for(const fitting::RigidBody& body) const {
    return {screen_.map(), body, options_, screen_.constraints, {screen_.fixed}};
  }

  static std::vector<Region> sites_of(const fitting::SearchResult& found,
                                      const fitting::RigidBody& body) {
    std::vector<Region> sites;
    sites.reserve(found.confidence.copies);
    for (int i = 0; i < found.confidence.copies; ++i)
      sites.push_back({found.poses[i].pose.shift, body.shape.radius()});
    return sites;
  }

  Solution measured(const fitting::RigidBody& body, fitting::ScoredPose found,
                    bool is_final = true) const {
    const fitting::SearchInput input = input_for(body);
    const fitting::Correlation measure(input.map, body, input.scoring());
    if (is_final) found.pose = measure.polished(found.pose, input.constraints);
    return measure.solution(found);
  }

  /// A part's pose, as a solution for all the model.
  Solution of_whole(const fitting::RigidBody& part, const fitting::ScoredPose& found,
                    bool is_final = true) const {
    Solution made = measured(part, found, is_final);
    made.position = made.motion(centre(model_));
    return made;
  }

  std::optional<Part> best_part() const {
    using namespace fitting;
    std::optional<Part> best;
    for (const Structure& part : compact_parts(domains_, screen_.map().envelope.volume())) {
      RigidBody body(part);
      const std::optional<ScoredPose> found = fitting::glance(input_for(body), backend_);
      if (found && (!best || found->score > best->at.score)) best = Part{std::move(body), *found};
    }
    return best;
  }

  /// From a seed, so that it does not lose what the glance found.
  Screened searched(const fitting::RigidBody& body, const std::optional<Part>& seed,
                    bool may_go_finer) const {
    fitting::SearchInput input = input_for(body);
    if (seed) input.seeds.push_back({body.shape.pose(seed->body.shape.motion(seed->at.pose))});
    const fitting::SearchResult found = fitting::Search(input).run(backend_, may_go_finer);
    if (found.poses.empty()) throw_unplaced();
    return {.best = of_whole(body, found.poses.front()),
            .confidence = found.confidence,
            .atoms = body.model.atoms.size(),
            .sites = sites_of(found, body)};
  }

  // A sprawling model is sought by its best part. All that is predicted well is then tried there.
  Screened rigid(bool may_go_finer) const {
    using namespace fitting;
    const std::optional<Part> part = best_part();
    if (!part || is_compact(model_)) return searched(RigidBody(model_), part, may_go_finer);
    Screened made = searched(part->body, part, may_go_finer);
    if (!made.confidence.is_sure) return made;
    const RigidBody kept(model_, domains_.unmoved());
    const SearchInput input = input_for(kept);
    const std::vector<ScoredPose> all = Funnel(input).from({kept.shape.pose(made.best.motion)});
    if (!all.empty() && all.front().score > made.best.llg) {
      made.best = of_whole(kept, all.front());
      made.atoms = kept.model.atoms.size();
    }
    return made;
  }

  Screened by_domains(fitting::PlacedDomains& placed) const {
    using namespace fitting;
    const RigidBody body(model_, domains_.unmoved());
    const SearchInput input = input_for(body);
    const auto no_clash = [&](const RigidBody&) { return input.constraints; };
    FlexibleResult result =
        FlexibleFit(input, domains_, screen_.neighbours, no_clash, backend_).run();
    if (result.found.poses.empty()) throw_unplaced();
    placed = std::move(result.placed);
    const RigidBody shaped(model_, placed.pieces);
    return {.best = measured(shaped, result.found.poses.front()),
            .confidence = result.found.confidence,
            .atoms = shaped.model.atoms.size(),
            .pieces = placed.pieces,
            .sites = sites_of(result.found, shaped)};
  }

  const State& screen_;
  const Structure& model_;
  fitting::Domains domains_;
  SearchOptions options_;
  std::shared_ptr<const Backend> backend_;
};

Screener::Screener(const PreparedMap& map, const SearchOptions& options,
                   const Constraints& constraints, const Log& log) {
  fitting::require_refined_in_one_hand(options, "a screen");
  if (!constraints.links.empty()) {
    throw Error("a screen takes no links, since they name the atoms of one model");
  }
  fitting::require_valid(constraints, 0);
  State state{map, options, constraints};
  if (!constraints.fixed.empty()) {
    const Structure& fixed = state.neighbours = fitting::fixed_atoms(constraints, map.data(), log);
    state.unexplained = map.data().without(fixed);
    state.fixed = std::make_shared<fitting::ExcludedVolume>(fixed);
  }
  state_ = std::make_shared<State>(std::move(state));
}

void Screener::require_room(const Backend& backend) const {
  fitting::require_room_for_any_model(state_->prepared.data(), state_->options, backend);
}

Screened Screener::fit(const Structure& model,
                       const std::shared_ptr<const Backend>& backend) const {
  return fit(model, backend, state_->options.threads, true);
}

Screened Screener::fit(const Structure& model, const std::shared_ptr<const Backend>& backend,
                       int threads, bool may_go_finer) const {
  return State::Model(*state_, model, backend, threads).fit(may_go_finer);
}

Screened Screener::glance(const Structure& model,
                          const std::shared_ptr<const Backend>& backend) const {
  return State::Model(*state_, model, backend, 1).glance();
}

}  // namespace sixdock
