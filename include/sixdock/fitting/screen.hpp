// Ranking many models against one map.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "sixdock/fitting/confidence.hpp"
#include "sixdock/fitting/options.hpp"
#include "sixdock/fitting/search.hpp"
#include "sixdock/scan.hpp"

namespace sixdock {

/// A model's best refined fit.
struct Screened {
  Solution best;
  Confidence confidence;
  std::size_t atoms = 0;
};

/// Prepares the map once, and keeps nothing of a model.
class Screen {
 public:
  /// The resolution is in Å. The options' links are not used.
  Screen(const Map& map, double resolution, const RefineOptions& options = {}, const Log& log = {})
      : Screen(detail::make_terrain(map, resolution, options.density, log), options) {}

  Screen(detail::Terrain terrain, RefineOptions options)
      : options_(std::move(options)), terrain_(std::move(terrain)) {
    detail::require_positive(options_.density.angle, "the angle (-a)");
  }

  Screened fit(const Structure& model,
               std::shared_ptr<const Backend> backend = open_backend()) const {
    const detail::Subunit subunit(model);
    const detail::Rules none;
    const int threads = options_.threads;
    const detail::Search search(terrain_, subunit, detail::scoring(options_, subunit, terrain_),
                                none, threads);
    const std::vector<Solution> found =
        search.run(std::move(backend), {threads, options_.progress});
    if (found.empty()) throw Error(model.source + " correlates with no part of the map");
    return {found.front(), detail::confidence_in(found, subunit), model.atoms.size()};
  }

 private:
  RefineOptions options_;
  detail::Terrain terrain_;
};

}  // namespace sixdock
