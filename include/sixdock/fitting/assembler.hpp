// Building an assembly subunit by subunit, with a few alternatives kept side by side.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "sixdock/fitting/confidence.hpp"
#include "sixdock/fitting/draft.hpp"
#include "sixdock/fitting/search.hpp"
#include "sixdock/scan.hpp"

namespace sixdock::detail {

/// Where one model would go next.
struct Offer {
  std::size_t model = 0;
  std::vector<Solution> solutions;  ///< The worth of their links is in their rel-z.
  std::size_t sites = 0;            ///< How many of them are copies of the best.
  std::size_t taken = 0;            ///< How many of those the model has copies left for.
  double gap = 0;         ///< Of the weakest that is taken, over the best that is no copy.
  bool is_faint = false;  ///< Its density is too weak beside the placed subunits'.
  /// It has more equal sites than copies, and links to a model that is still to be placed.
  bool should_wait = false;

  bool is_sure() const { return gap >= Confidence::sure && !is_faint; }
  Pose pose(std::size_t i) const { return pose_of(solutions[i]); }
};

/// The job must outlive it.
class Assembler {
 public:
  static constexpr std::size_t alternatives = 3;

  Assembler(const Job& job, std::shared_ptr<const Backend> backend, Log log)
      : job_(job), backend_(std::move(backend)), log_(std::move(log)) {}

  /// The drafts to which nothing more can be added with confidence, the best first.
  std::vector<Draft> finished_drafts() const {
    Draft start(job_);
    std::vector<Draft> open = extensions(start);
    std::vector<Draft> finished;
    while (!open.empty()) {
      inform(log_, "Subunits placed so far: " + std::to_string(open.front().pieces.size()) +
                       "; assemblies in hand: " + std::to_string(open.size()));
      std::vector<Draft> next;
      for (Draft& draft : open) {
        const std::vector<Draft> grown = extensions(draft);
        if (grown.empty()) finished.push_back(draft);
        next.insert(next.end(), grown.begin(), grown.end());
      }
      open = best_of(std::move(next), alternatives);
    }
    finished = best_of(finished, finished.size());
    if (finished.empty() || !finished.front().stands()) return {start};
    return finished;
  }

 private:
  static std::vector<Draft> best_of(std::vector<Draft> drafts, std::size_t most) {
    std::ranges::stable_sort(drafts, std::greater{}, &Draft::merit);
    std::vector<Draft> kept;
    for (const Draft& draft : drafts) {
      const auto same = [&](const Draft& other) { return draft.is_same_as(other); };
      if (kept.size() < most && std::ranges::none_of(kept, same)) kept.push_back(draft);
    }
    return kept;
  }

  /// Moves to the front, one by one, the equal sites that meet the most links, and sorts those.
  static void choose_sites_by_links(Draft draft, Offer& offer) {
    const auto first = offer.solutions.begin();
    const auto links_met_with = [&](const Solution& site) {
      Draft trial = draft;
      trial.pieces.push_back({offer.model, pose_of(site)});
      return trial.links_met();
    };
    for (auto next = first; next != first + offer.taken; ++next) {
      const auto best = std::ranges::max_element(next, first + offer.sites, {}, links_met_with);
      std::rotate(next, best, best + 1);
      draft.pieces.push_back({offer.model, pose_of(*next)});
    }
    std::ranges::stable_sort(first, first + offer.taken, std::greater{}, &Solution::rel_z);
  }

  Offer offer(const Draft& draft, const Terrain& free, std::size_t model, bool laplace) const {
    const Subunit& subunit = job_.subunits[model];
    const Rules rules = draft.rules_for(model);
    const int threads = job_.options.threads;
    const Search search(free, subunit, scoring(job_.options, subunit, free, laplace), rules,
                        threads);
    Offer made{model, search.run(backend_, {threads, job_.options.progress})};
    std::vector<Solution>& found = made.solutions;
    if (found.empty()) return made;
    for (Solution& one : found) one.rel_z += link_worth * rules.links_met(pose_of(one));
    std::ranges::stable_sort(found, std::greater{}, &Solution::rel_z);
    made.sites = confidence_in(found, subunit).copies;
    made.taken = std::min(made.sites, draft.missing(model));
    const double runner_up = made.sites < found.size() ? found[made.sites].rel_z : 0;
    if (made.taken < made.sites) {
      choose_sites_by_links(draft, made);
      made.should_wait = draft.awaits_partner_of(model);
    }
    made.gap = found[made.taken - 1].rel_z - runner_up;
    // A correlation is blind to strength, and a small model fits a blob of noise as well as its
    // own.
    const Grid<double> density = free.density_of(subunit.at(made.pose(made.taken - 1)));
    made.is_faint = best_scale(density, free.map.grid) < free.scale / 2;
    return made;
  }

  /// Whether one's first `count` poses clash with the other's.
  bool contest(const Offer& a, const Offer& b, std::size_t Offer::*count) const {
    for (std::size_t i = 0; i < a.*count && a.model != b.model; ++i) {
      for (std::size_t j = 0; j < b.*count; ++j) {
        if (clash(job_.subunits[a.model], a.pose(i), job_.subunits[b.model], b.pose(j)))
          return true;
      }
    }
    return false;
  }

  /// One for each model with copies left, the surest first.
  std::vector<Offer> offers(const Draft& draft, bool laplace) const {
    const Terrain free = draft.free_terrain();
    std::vector<Offer> all;
    for (std::size_t model = 0; model < job_.subunits.size(); ++model) {
      if (draft.missing(model) > 0) all.push_back(offer(draft, free, model, laplace));
    }
    // Any of a model's equal sites will do, unless a look-alike could have it too.
    for (Offer& one : all) {
      const auto rival = [&](const Offer& other) {
        return other.sites > 1 && contest(one, other, &Offer::sites);
      };
      if (one.taken < one.sites && std::ranges::any_of(all, rival)) {
        one.gap = std::max(lead(one.solutions, one.taken), 0.0);
      }
    }
    std::ranges::stable_sort(all, std::greater{}, [](const Offer& one) {
      return std::tuple(one.is_sure(), one.is_sure() && !one.should_wait, one.gap);
    });
    return all;
  }

  /// The filter hides neighbours' density; without it, the outline that subtraction has freed
  /// counts for more. The score that suits the stage goes first, and the other gets a try.
  std::vector<Offer> surest_offers(const Draft& draft) const {
    const RefineOptions& options = job_.options;
    if (!options.chooses_filter()) return offers(draft, options.density.laplace);
    std::vector<Offer> first = offers(draft, draft.pieces.empty());
    if (first.empty() || first.front().is_sure()) return first;
    std::vector<Offer> second = offers(draft, !draft.pieces.empty());
    return second.front().is_sure() ? second : first;
  }

  /// None if the draft is finished; it then notes how near each missing model came.
  std::vector<Draft> extensions(Draft& draft) const {
    std::vector<Offer> all = surest_offers(draft);
    for (const Offer& one : all) {
      draft.doubts[one.model] = {!one.solutions.empty(), one.is_faint, one.gap};
    }
    if (all.empty()) return {};
    if (!all.front().is_sure()) return draft.pieces.empty() ? guesses(all) : std::vector<Draft>{};
    std::erase_if(all, [](const Offer& one) { return !one.is_sure(); });
    std::vector<Draft> grown{draft};
    take(grown.front(), all.front());
    for (std::size_t i = 1; i < all.size(); ++i) {
      const auto contests = [&](const Offer& other) {
        return contest(all[i], other, &Offer::taken);
      };
      if (contests(all.front())) {
        if (grown.size() < alternatives) take(grown.emplace_back(draft), all[i]);
      } else if (all[i].gap >= 3 * Confidence::sure && !all[i].should_wait &&
                 std::ranges::none_of(all, contests) &&
                 grown.front().allows(all[i].model, all[i].pose(0))) {
        take(grown.front(), all[i]);  // Beyond doubt: another round of scans would add nothing.
      }
    }
    for (Draft& one : grown) one.weigh();
    return grown;
  }

  static void take(Draft& draft, const Offer& offer) {
    for (std::size_t i = 0; i < offer.taken; ++i) {
      const double better = offer.solutions[i].rel_z - offer.solutions[offer.taken - 1].rel_z;
      draft.pieces.push_back({offer.model, offer.pose(i), offer.gap + better});
    }
  }

  /// With no sure start, the best-scoring model's first poses are each built on, and what follows
  /// may tell them apart.
  std::vector<Draft> guesses(const std::vector<Offer>& all) const {
    const Offer& seed = *std::ranges::max_element(all, {}, [](const Offer& one) {
      return one.solutions.empty() ? 0 : one.solutions.front().rel_z;
    });
    std::vector<Draft> drafts;
    if (all.size() == 1 && job_.copies[seed.model] == 1) return drafts;  // Nothing would follow.
    for (std::size_t i = 0; i < std::min(alternatives, seed.solutions.size()); ++i) {
      Draft& draft = drafts.emplace_back(job_);
      draft.pieces.push_back({seed.model, seed.pose(i), INFINITY});
      draft.is_guess = true;
      draft.weigh();
    }
    return drafts;
  }

  const Job& job_;
  std::shared_ptr<const Backend> backend_;
  Log log_;
};

}  // namespace sixdock::detail
