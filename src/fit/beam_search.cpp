#include "fit/beam_search.hpp"

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "fit/confidence.hpp"
#include "fit/search.hpp"

namespace sixdock::fitting {
namespace {

constexpr std::size_t beam_width = 3;

/// Where one model would go next.
struct Proposal {
  std::size_t model = 0;
  std::vector<Solution> solutions;  ///< The bonus for their links is in their rel-z.
  WrongPoses wrong;
  std::size_t sites = 0;  ///< How many of the first are equal sites.
  std::size_t taken = 0;  ///< How many of those the model has copies left for.
  double gap = 0;         ///< Of the weakest that is taken, over the best that is no such site.
  bool is_faint = false;  ///< Its density is too weak beside the placed subunits'.
  /// It has more equal sites than copies, and links to a model that is still to be placed.
  bool should_wait = false;

  bool is_sure() const { return gap >= Confidence::sure && !is_faint; }
  Pose pose(std::size_t i) const { return pose_of(solutions[i]); }
};

std::vector<PartialAssembly> best_distinct(std::vector<PartialAssembly> all, std::size_t most) {
  std::ranges::stable_sort(all, std::greater{}, &PartialAssembly::score);
  std::vector<PartialAssembly> kept;
  for (const PartialAssembly& one : all) {
    const auto same = [&](const PartialAssembly& other) { return one.is_same_as(other); };
    if (kept.size() < most && std::ranges::none_of(kept, same)) kept.push_back(one);
  }
  return kept;
}

/// Moves to the front, one by one, the equal sites that meet the most links, and sorts those.
void choose_sites_by_links(PartialAssembly assembly, Proposal& proposal) {
  const auto first = proposal.solutions.begin();
  const auto end_of_taken = first + static_cast<std::ptrdiff_t>(proposal.taken);
  const auto end_of_sites = first + static_cast<std::ptrdiff_t>(proposal.sites);
  const auto links_met_with = [&](const Solution& site) {
    PartialAssembly trial = assembly;
    trial.subunits.push_back({proposal.model, pose_of(site)});
    return trial.links_met();
  };
  for (auto next = first; next != end_of_taken; ++next) {
    const auto best = std::ranges::max_element(next, end_of_sites, {}, links_met_with);
    std::rotate(next, best, best + 1);
    assembly.subunits.push_back({proposal.model, pose_of(*next)});
  }
  std::ranges::stable_sort(first, end_of_taken, std::greater{}, &Solution::rel_z);
}

void accept(PartialAssembly& assembly, const Proposal& proposal) {
  const double weakest = proposal.solutions[proposal.taken - 1].rel_z;
  for (std::size_t i = 0; i < proposal.taken; ++i) {
    const double better = (proposal.solutions[i].rel_z - weakest) / proposal.wrong.sigma;
    assembly.subunits.push_back({proposal.model, proposal.pose(i), proposal.gap + better});
  }
}

/// Grows an assembly by its next subunits. The task must outlive it.
class Extender {
 public:
  Extender(const AssemblyTask& task, std::shared_ptr<const Backend> backend)
      : task_(task), backend_(std::move(backend)) {}

  /// None if the assembly is finished. It is told how each missing model's search ended.
  std::vector<PartialAssembly> extensions(PartialAssembly& assembly) const {
    std::vector<Proposal> all = surest_proposals(assembly);
    for (const Proposal& one : all) {
      assembly.last_searches[one.model] = {!one.solutions.empty(), one.is_faint, one.gap};
    }
    if (all.empty() || (!all.front().is_sure() && !assembly.subunits.empty())) return {};
    if (!all.front().is_sure()) return guesses(all);
    std::erase_if(all, [](const Proposal& one) { return !one.is_sure(); });
    std::vector<PartialAssembly> grown{assembly};
    accept(grown.front(), all.front());
    for (std::size_t i = 1; i < all.size(); ++i) {
      const Proposal& next = all[i];
      const auto competes = [&](const Proposal& other) {
        return want_one_site(next, other, &Proposal::taken);
      };
      if (competes(all.front())) {
        if (grown.size() < beam_width) accept(grown.emplace_back(assembly), next);
      } else if (next.gap >= 3 * Confidence::sure && !next.should_wait &&
                 std::ranges::none_of(all, competes) &&
                 grown.front()
                     .constraints_on(next.model)
                     .allow(task_.models[next.model].shape, next.pose(0))) {
        accept(grown.front(), next);  // Beyond doubt: another round of scans would add nothing.
      }
    }
    for (PartialAssembly& one : grown) one.rescore();
    return grown;
  }

 private:
  Proposal proposal(const PartialAssembly& assembly, const WorkingMap& map, std::size_t model,
                    bool laplace) const {
    const RigidBody& body = task_.models[model];
    const PoseConstraints constraints = assembly.constraints_on(model);
    const Search search({map, body, task_.options, task_.constraints, constraints, laplace});
    SearchResult result = search.run(backend_);
    Proposal made{model, std::move(result.solutions), result.wrong};
    std::vector<Solution>& found = made.solutions;
    if (found.empty()) return made;
    for (Solution& one : found)
      one.rel_z += link_bonus * made.wrong.sigma * constraints.links_met(pose_of(one));
    std::ranges::stable_sort(found, std::greater{}, &Solution::rel_z);
    made.sites = confidence_in(found, made.wrong, body, map).copies;
    made.taken = std::min(made.sites, assembly.missing(model));
    if (made.taken < made.sites) {
      choose_sites_by_links(assembly, made);
      made.should_wait = assembly.awaits_partner_of(model);
    }
    made.gap = std::max(made.wrong.lead(found[made.taken - 1].rel_z, found, made.sites), 0.0);
    // A correlation ignores how strong the density is, so a small model can fit a blob of noise as
    // well as its own site. Real subunits of one complex have about equally strong density.
    made.is_faint = map.scale_of(body.at(made.pose(made.taken - 1))) < map.scale / 2;
    return made;
  }

  /// Whether two models clash, in any of the first `count` poses of each.
  bool want_one_site(const Proposal& a, const Proposal& b, std::size_t Proposal::*count) const {
    for (std::size_t i = 0; i < a.*count && a.model != b.model; ++i) {
      for (std::size_t j = 0; j < b.*count; ++j) {
        if (clash(task_.models[a.model], a.pose(i), task_.models[b.model], b.pose(j))) return true;
      }
    }
    return false;
  }

  /// One for each model with copies left, the surest first.
  std::vector<Proposal> proposals(const PartialAssembly& assembly, bool laplace) const {
    const WorkingMap map = assembly.unexplained();
    std::vector<Proposal> all;
    for (std::size_t model = 0; model < task_.models.size(); ++model) {
      if (assembly.missing(model) > 0) all.push_back(proposal(assembly, map, model, laplace));
    }
    // Any of a model's equal sites will do, unless a model that looks like it could have them too.
    for (Proposal& one : all) {
      const auto rival = [&](const Proposal& other) {
        return other.sites > 1 && want_one_site(one, other, &Proposal::sites);
      };
      if (one.taken < one.sites && std::ranges::any_of(all, rival)) {
        one.gap = std::max(
            one.wrong.lead(one.solutions[one.taken - 1].rel_z, one.solutions, one.taken), 0.0);
      }
    }
    std::ranges::stable_sort(all, std::greater{}, [](const Proposal& one) {
      return std::tuple(one.is_sure(), one.is_sure() && !one.should_wait, one.gap);
    });
    return all;
  }

  /// The Laplace filter keeps neighbours' density from misleading the score, so it suits the start.
  /// Once neighbours are subtracted, the unfiltered score makes more of the outline that they
  /// leave. If the one that suits the stage finds nothing sure, the other is tried.
  std::vector<Proposal> surest_proposals(const PartialAssembly& assembly) const {
    std::vector<Proposal> first = proposals(assembly, assembly.is_empty());
    if (task_.options.laplace || first.empty() || first.front().is_sure()) return first;
    std::vector<Proposal> second = proposals(assembly, !assembly.is_empty());
    return second.front().is_sure() ? second : first;
  }

  /// With no sure start, each of the best-scoring model's first poses begins an assembly. The
  /// subunits that follow may show which was right.
  std::vector<PartialAssembly> guesses(const std::vector<Proposal>& all) const {
    const Proposal& seed = *std::ranges::max_element(all, {}, [](const Proposal& one) {
      return one.solutions.empty() ? 0 : one.solutions.front().rel_z;
    });
    std::vector<PartialAssembly> begun;
    if (all.size() == 1 && task_.copies[seed.model] == 1) return begun;  // Nothing would follow.
    for (std::size_t i = 0; i < std::min(beam_width, seed.solutions.size()); ++i) {
      PartialAssembly& assembly = begun.emplace_back(task_);
      assembly.subunits.push_back({seed.model, seed.pose(i), INFINITY});
      assembly.began_with_guess = true;
      assembly.rescore();
    }
    return begun;
  }

  const AssemblyTask& task_;
  std::shared_ptr<const Backend> backend_;
};

}  // namespace

std::vector<PartialAssembly> beam_search(const AssemblyTask& task,
                                         std::shared_ptr<const Backend> backend, const Log& log) {
  const Extender extender(task, std::move(backend));
  PartialAssembly start(task);
  std::vector<PartialAssembly> beam = extender.extensions(start);
  std::vector<PartialAssembly> finished;
  while (!beam.empty()) {
    inform(log, "Subunits placed so far: " + std::to_string(beam.front().subunits.size()) +
                    "; assemblies in hand: " + std::to_string(beam.size()));
    std::vector<PartialAssembly> next;
    for (PartialAssembly& assembly : beam) {
      const std::vector<PartialAssembly> grown = extender.extensions(assembly);
      if (grown.empty()) finished.push_back(assembly);
      next.insert(next.end(), grown.begin(), grown.end());
    }
    beam = best_distinct(std::move(next), beam_width);
  }
  finished = best_distinct(finished, finished.size());
  if (finished.empty() || !finished.front().is_credible()) return {start};
  return finished;
}

}  // namespace sixdock::fitting
