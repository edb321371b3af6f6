#include "sixdock/fit/screen.hpp"

#include <utility>

#include "fit/search.hpp"

namespace sixdock {

struct Screener::State {
  PreparedMap prepared;
  SearchOptions options;
  Constraints constraints;
  // These two are set if there are fixed subunits.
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
    const Structure fixed = fitting::fixed_atoms(constraints, map.data(), log);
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
  const auto& [prepared, options, constraints, unexplained, fixed] = *state_;
  const WorkingMap& map = unexplained ? *unexplained : prepared.data();
  const RigidBody body(model);
  const Search search({map, body, options, constraints, PoseConstraints{fixed}, !unexplained});
  const SearchResult found = search.run(backend);
  if (found.solutions.empty()) throw Error(model.source + " correlates with no part of the map");
  return {found.solutions.front(), found.confidence, model.atoms.size()};
}

}  // namespace sixdock
