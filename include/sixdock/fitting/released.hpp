// The first interface to fitting, kept for the programs that were written against it. Each name
// forwards to <sixdock/fit/...>, which is where new features go.
#pragma once

#include <algorithm>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "sixdock/density/setup.hpp"
#include "sixdock/fit/assemble.hpp"
#include "sixdock/fit/links.hpp"
#include "sixdock/fit/screen.hpp"
#include "sixdock/map_tools.hpp"

namespace sixdock {

struct LinkEnd {
  std::size_t model = 0;  ///< Its index.
  Vec3 position;          ///< In the model as it was given.
};

/// Now Restraint.
struct Link {
  std::vector<std::pair<LinkEnd, LinkEnd>> pairs;
  double min_distance = 0;
  double max_distance = 0;

  Restraint restraint() const {
    Restraint same{{}, min_distance, max_distance};
    for (const auto& [a, b] : pairs) {
      same.pairs.push_back({RestraintEnd(a.position, a.model), RestraintEnd(b.position, b.model)});
    }
    return same;
  }
  bool spans(const Vec3& a, const Vec3& b) const {
    return length(a - b) >= min_distance && length(a - b) <= max_distance;
  }
  bool touches(std::size_t model) const { return restraint().touches(model); }
  bool is_internal() const { return holds_within_a_model(restraint()); }
};

/// Now read_restraints.
inline std::vector<Link> read_links(const std::filesystem::path& path,
                                    const std::vector<Structure>& models,
                                    RestraintFileOptions options = {}, const Log& log = {}) {
  std::vector<Link> links;
  for (const Restraint& one : read_restraints(path, models, options, log)) {
    Link& link = links.emplace_back(Link{{}, one.min_distance, one.max_distance});
    for (const auto& [a, b] : one.pairs) link.pairs.push_back({{a.model, a}, {b.model, b}});
  }
  return links;
}

/// Now MapOptions, SearchOptions and Constraints.
struct RefineOptions {
  DensityOptions density;
  // With these, `density.angle` and `density.laplace` are automatic while at their defaults.
  bool choose_angle = true;
  bool choose_filter = true;
  int threads = SearchOptions().threads;
  std::vector<Link> links;
  double link_fraction = Constraints().link_fraction;
  Progress progress;

  SearchOptions search_options() const {
    SearchOptions made{.rotations = density.rotations,
                       .core_weighted = density.core_weighted,
                       .legacy_weights = density.legacy_weights,
                       .threads = threads,
                       .progress = progress};
    if (!choose_angle || density.angle != DensityOptions().angle) made.angle = density.angle;
    if (!choose_filter || !density.laplace) made.laplace = density.laplace;
    return made;
  }

  Constraints constraints() const {
    Constraints made{.link_fraction = link_fraction};
    for (const Link& link : links) made.links.push_back(link.restraint());
    return made;
  }
};

struct FitOptions : RefineOptions {
  bool refine = SearchOptions().refine;
  bool flip_hand = SearchOptions().flip_hand;
  std::optional<Map> mask;
  std::optional<Region> region;
  std::vector<Structure> fixed;

  SearchOptions search_options() const {
    SearchOptions made = RefineOptions::search_options();
    made.refine = refine;
    made.flip_hand = flip_hand;
    return made;
  }

  Constraints constraints() const {
    return {mask, region, fixed, RefineOptions::constraints().links, link_fraction};
  }
};

class Fit : public FitSearch {
 public:
  Fit(const Map& map, double resolution, const Structure& model, const FitOptions& options = {},
      const Log& log = {})
      : FitSearch(options.refine || options.flip_hand || !options.fixed.empty()
                      ? PreparedMap(map, resolution, options.density.for_map(), log)
                      : PreparedMap::for_full_scan(map, resolution, options.density.for_map(), log),
                  model, options.search_options(), options.constraints(), log) {}
};

class Screen : public Screener {
 public:
  /// The options' links are not used.
  Screen(const Map& map, double resolution, const RefineOptions& options = {}, const Log& log = {})
      : Screener(PreparedMap(map, resolution, options.density.for_map(), log),
                 options.search_options()) {}
};

inline std::vector<Placement> assemble(
    const Map& map, double resolution, const std::vector<AssemblyModel>& models,
    const RefineOptions& options = {},
    const std::shared_ptr<const Backend>& backend = open_backend(), const Log& log = {}) {
  return assemble(PreparedMap(map, resolution, options.density.for_map(), log), models,
                  options.search_options(), options.constraints(), backend, log);
}

inline Solution score_in_place(const Map& map, double resolution, const Structure& model,
                               const DensityOptions& options = {}, const Log& log = {}) {
  return score_in_place(PreparedMap::for_full_scan(map, resolution, options.for_map(), log), model,
                        RefineOptions{options}.search_options(), log);
}

}  // namespace sixdock
