// Placing many models in one map.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/fitting/assembler.hpp"

namespace sixdock {

struct AssemblyModel {
  Structure structure;
  int copies = 1;
};

/// What became of one copy of a model.
struct Placement {
  std::size_t model = 0;             ///< Its index.
  std::optional<Solution> solution;  ///< Scored against the map less the other subunits.
  double gap = 0;  ///< In sigma, over the best other place that it might have had.
  int links = 0;   ///< Between its model and the placed ones.
  int links_met = 0;
  std::string doubt;  ///< Why it was not placed.
};

namespace detail {

/// A piece is no surer than its draft's lead over any draft that does without it. After a guess
/// nothing else vouches for it, so that lead must exist.
inline double final_gap(const Piece& piece, const std::vector<Draft>& drafts) {
  const Draft& best = drafts.front();
  const auto rival =
      std::ranges::find_if(drafts, [&](const Draft& one) { return !one.holds(piece); });
  if (rival == drafts.end()) return best.is_guess ? 0 : piece.gap;
  return std::min(piece.gap, best.merit - rival->merit);
}

inline Placement unplaced(std::size_t model, const Doubt& doubt) {
  Placement row{.model = model, .gap = doubt.gap};
  if (!doubt.has_pose) {
    row.doubt = "no pose in free density meets its links without a clash";
  } else if (doubt.is_faint) {
    row.doubt = "its best pose lies in faint density";
  } else {
    row.doubt = "other poses fit about as well";
  }
  return row;
}

inline void count_links(Placement& row, const std::vector<Link>& links,
                        const std::vector<PlacedCopy>& placed) {
  for (const Link& link : links) {
    if (link.is_internal() || tether(link, row.model, {}, placed).pairs.empty()) continue;
    ++row.links;
    row.links_met += static_cast<int>(is_met(link, placed));
  }
}

inline void warn_of_shared_chains(const Job& job, const Log& log) {
  for (const Link& link : job.options.links) {
    for (const auto& [first, second] : link.pairs) {
      const auto& [usual_first, usual_second] = link.pairs.front();
      const auto [a, b] = first.model != usual_first.model
                              ? std::pair(usual_first.model, first.model)
                              : std::pair(usual_second.model, second.model);
      if (a == b) continue;
      warn(log, "a link's end is in both " + job.subunits[a].model.source + " and " +
                    job.subunits[b].model.source +
                    ", and either may meet it; FILE:CHAIN gives a model a chain id of its own");
      return;
    }
  }
}

inline std::vector<Placement> placements(const Job& job, const std::vector<Draft>& drafts) {
  const Draft& best = drafts.front();
  Draft kept(job);
  std::vector<Placement> doubtful;
  for (Piece piece : best.pieces) {
    piece.gap = final_gap(piece, drafts);
    if (piece.gap >= Confidence::sure) {
      kept.pieces.push_back(piece);
    } else {
      doubtful.push_back({.model = piece.model,
                          .gap = piece.gap,
                          .doubt = "an assembly without this pose fits about as well"});
    }
  }
  kept.refine_together();
  std::vector<Placement> rows;
  for (const Piece& piece : kept.pieces) {
    count_links(rows.emplace_back(Placement{piece.model, piece.solution, piece.gap}),
                job.options.links, kept.copies());
  }
  rows.insert(rows.end(), doubtful.begin(), doubtful.end());
  for (std::size_t model = 0; model < job.subunits.size(); ++model) {
    rows.insert(rows.end(), best.missing(model), unplaced(model, best.doubts[model]));
  }
  return rows;
}

inline std::vector<Placement> assemble(Terrain terrain, const std::vector<AssemblyModel>& models,
                                       const RefineOptions& options,
                                       std::shared_ptr<const Backend> backend, const Log& log) {
  Job job{options, std::move(terrain)};
  for (const auto& [structure, copies] : models) {
    if (copies < 1) throw Error("the number of copies of " + structure.source + " must be above 0");
    job.subunits.emplace_back(structure);
    job.copies.push_back(copies);
  }
  warn_of_shared_chains(job, log);
  return placements(job, Assembler(job, std::move(backend), log).finished_drafts());
}

}  // namespace detail

/// Gives the structure's chains these ids, in the order in which they first come.
inline Structure with_chain_ids(Structure structure, const std::vector<std::string>& ids) {
  std::map<std::pair<std::string, std::string>, std::size_t> order;
  for (Atom& atom : structure.atoms) {
    const std::string segment = atom.chain.empty() ? atom.segment : "";
    const std::size_t i = order.try_emplace({atom.chain, segment}, order.size()).first->second;
    if (i < ids.size()) atom.chain = ids[i];
  }
  if (order.size() == ids.size()) return structure;
  throw Error(structure.source + " needs a new id for each of its chains, as in FILE:C,D; it has " +
              std::to_string(order.size()) + ", not " + std::to_string(ids.size()));
}

/// One row for each copy of each model: those placed, in the order of their placing, then the rest.
/// The resolution is in Å, and the models of `options.links` are these.
inline std::vector<Placement> assemble(const Map& map, double resolution,
                                       const std::vector<AssemblyModel>& models,
                                       const RefineOptions& options = {},
                                       std::shared_ptr<const Backend> backend = open_backend(),
                                       const Log& log = {}) {
  return detail::assemble(detail::make_terrain(map, resolution, options.density, log), models,
                          options, std::move(backend), log);
}

}  // namespace sixdock
