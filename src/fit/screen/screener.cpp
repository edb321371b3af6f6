#include "sixdock/fit/screen.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "fit/flexible.hpp"
#include "fit/funnel.hpp"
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

  // Neighbours are seldom all subtracted, so the score is always filtered unless the user says no.
  Screened glance() const {
    const std::optional<Part> best = best_part();
    if (!best) throw_unplaced();
    const fitting::SearchInput input = input_for(best->body, true);
    Solution at = best->at;
    if (fitting::level_of_glance(input.map) > 1) {
      at = fitting::Funnel(input).best_of({{fitting::pose_of(at)}}, 1, 1).value_or(at);
    }
    Screened made{of_whole(at), {}, best->body.model.atoms.size()};
    made.confidence.share_in_density =
        input.map.share_in_density(best->body.shape, fitting::pose_of(at));
    made.is_coarse = true;
    made.sites = {{at.position, best->body.shape.radius()}};
    return made;
  }

  Screened fit(bool may_go_finer) const {
    using namespace fitting;
    PlacedDomains placed;
    Screened made = options_.domains ? by_domains(placed) : rigid(may_go_finer);
    if (made.confidence.gap < judging::sure_gap) return made;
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
    Solution at;
  };

  [[noreturn]] void throw_unplaced() const {
    throw Error(model_.source + " correlates with no part of the map");
  }

  fitting::SearchInput input_for(const fitting::RigidBody& body, bool laplace) const {
    return {screen_.map(), body, options_, screen_.constraints, {screen_.fixed}, laplace};
  }

  static std::vector<Region> sites_of(const fitting::SearchResult& found,
                                      const fitting::RigidBody& body) {
    std::vector<Region> sites;
    sites.reserve(found.confidence.copies);
    for (int i = 0; i < found.confidence.copies; ++i)
      sites.push_back({found.solutions[i].position, body.shape.radius()});
    return sites;
  }

  /// A part's solution, as a pose of all the model.
  Solution of_whole(Solution solution) const {
    solution.position = solution.motion(centre(model_));
    return solution;
  }

  std::optional<Part> best_part() const {
    using namespace fitting;
    std::optional<Part> best;
    for (const Structure& part : compact_parts(domains_, screen_.map().envelope.volume())) {
      RigidBody body(part);
      const std::optional<Solution> found = fitting::glance(input_for(body, true), backend_);
      if (found && (!best || found->rel_z > best->at.rel_z)) best = Part{std::move(body), *found};
    }
    return best;
  }

  /// From a seed, so that it does not lose what the glance found.
  Screened searched(const fitting::RigidBody& body, const std::optional<Part>& seed,
                    bool may_go_finer) const {
    fitting::SearchInput input = input_for(body, !screen_.fixed);
    if (seed) input.seeds.push_back({body.shape.pose(seed->at.motion)});
    const fitting::SearchResult found = fitting::Search(input).run(backend_, may_go_finer);
    if (found.solutions.empty()) throw_unplaced();
    return {.best = of_whole(found.solutions.front()),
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
    if (made.confidence.gap < judging::sure_gap) return made;
    const RigidBody kept(model_, domains_.unmoved());
    const SearchInput input = input_for(kept, !screen_.fixed);
    Funnel funnel(input);
    funnel.add({{kept.shape.pose(made.best.motion)}}, 0, 0);
    const SearchResult all = funnel.result();
    if (!all.solutions.empty() && all.solutions.front().rel_z > made.best.rel_z) {
      made.best = of_whole(all.solutions.front());
      made.atoms = kept.model.atoms.size();
    }
    return made;
  }

  Screened by_domains(fitting::PlacedDomains& placed) const {
    using namespace fitting;
    const RigidBody body(model_, domains_.unmoved());
    const SearchInput input = input_for(body, !screen_.fixed);
    const auto no_clash = [&](const RigidBody&) { return input.constraints; };
    FlexibleResult result =
        FlexibleFit(input, domains_, screen_.neighbours, no_clash, backend_).run();
    if (result.found.solutions.empty()) throw_unplaced();
    placed = std::move(result.placed);
    const RigidBody shaped(model_, placed.pieces);
    return {.best = result.found.solutions.front(),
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
