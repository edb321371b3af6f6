#include "sixdock/fit/screen.hpp"

#include <utility>

#include "fit/flexible.hpp"

namespace sixdock {

struct Screener::State {
  PreparedMap prepared;
  SearchOptions options;
  Constraints constraints;
  // These are set if there are fixed subunits.
  Structure neighbours;
  std::optional<fitting::WorkingMap> unexplained;
  std::shared_ptr<const fitting::ExcludedVolume> fixed;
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
  using namespace fitting;
  const auto& [prepared, options, constraints, neighbours, unexplained, fixed] = *state_;
  const WorkingMap& map = unexplained ? *unexplained : prepared.data();
  std::optional<Domains> domains;
  if (options.domains) domains.emplace(model, map.resolution);
  const RigidBody body(model, domains ? domains->unmoved() : Pieces());
  const SearchInput input{map, body, options, constraints, PoseConstraints{fixed}, !unexplained};
  const auto no_clash = [&](const RigidBody&) { return input.constraints; };
  auto [found, placed] = domains ? FlexibleFit(input, *domains, neighbours, no_clash, backend).run()
                                 : FlexibleResult{Search(input).run(backend)};
  if (found.solutions.empty()) throw Error(model.source + " correlates with no part of the map");
  Screened made{found.solutions.front(), found.confidence,
                reshaped(model, placed.pieces).atoms.size(), placed.pieces};
  if (made.confidence.gap < Confidence::sure) return made;
  if (!domains) {
    placed.fits = fits_of({model, map.resolution}, made.best.motion, map, input.scoring_at(0));
  }
  for (const DomainFit& one : placed.fits) {
    if (!one.fits()) made.misfits += (made.misfits.empty() ? "" : ",") + one.residues;
  }
  made.confidence.is_sure &= made.misfits.empty();
  return made;
}

}  // namespace sixdock
