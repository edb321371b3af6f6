#include "fit/assembly/builder.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <string>
#include <utility>

#include "fit/assembly/choice.hpp"
#include "fit/refine.hpp"

namespace sixdock::fitting {
namespace {

constexpr std::size_t most_guesses = 3;
constexpr std::size_t most_likely_poses = 3;

/// What it is given must outlive it.
class Builder {
 public:
  Builder(const AssemblyTask& task, const std::shared_ptr<const Backend>& backend, const Log& log)
      : task_(task),
        backend_(backend),
        log_(log),
        assembly_(task),
        pools_(task.models.size()),
        by_size_(task.models.size()) {
    std::iota(by_size_.begin(), by_size_.end(), 0);
    std::ranges::stable_sort(by_size_, std::greater{},
                             [&](std::size_t model) { return task_.size_of(model); });
  }

  /// Sure subunits come first, and of those the ones that coarse scans find. Each new neighbour
  /// helps the rest, so after any success it starts again from there.
  void place_all() {
    while (search_each(false) || search_each(true) || place_likeliest() || build_on_a_guess()) {
    }
  }

  Built built() const {
    Built made{assembly_};
    for (std::size_t model = 0; model < pools_.size(); ++model) {
      made.leftovers.push_back(leftover(model));
    }
    return made;
  }

 private:
  bool place_likeliest() {
    const auto likely = std::ranges::find_if(choice_, [&](const Chosen& one) {
      return one.log_odds >= placing_log_odds() && assembly_.missing(one.model) > 0;
    });
    if (likely == choice_.end() || !place({*likely})) return false;
    has_news_ = true;
    return true;
  }

  /// Subunits that are unsure alone may be sure together. So a likely pose is taken for granted. If
  /// others then find their places, the guess is withdrawn, and the whole stands only if its
  /// subunit is found again among them.
  bool build_on_a_guess() {
    const std::size_t before = assembly_.subunits.size();
    if (task_.wanted() < before + 2) return false;
    for (const PlacedSubunit& guess : guesses()) {
      inform(log_, "Trying to build on a guess");
      Builder trial = *this;
      trial.log_ = {};
      trial.assembly_.add(guess);
      trial.has_news_ = true;
      if (!trial.search_each(false) && !trial.place_likeliest()) continue;
      trial.assembly_.remove(before);
      trial.placed_when_searched_.clear();
      trial.has_news_ = true;
      while (!trial.assembly_.has(guess) && (trial.search_each(false) || trial.place_likeliest())) {
      }
      if (!trial.assembly_.has(guess)) continue;
      // Those that came in with the guess are no surer than it has turned out to be.
      const auto added = std::span(trial.assembly_.subunits).subspan(before);
      const double most = std::ranges::find(added, guess.model, &PlacedSubunit::model)->log_odds;
      for (PlacedSubunit& one : added) one.log_odds = std::min(one.log_odds, most);
      assembly_ = trial.assembly_;
      pools_ = trial.pools_;
      placed_when_searched_ = trial.placed_when_searched_;
      has_news_ = true;
      return true;
    }
    return false;
  }

  /// Whether another model fits there well too. Two that have changed places would bear each other
  /// out, so such a pose is no good as a guess.
  bool is_contested(const PlacedSubunit& guess) const {
    for (std::size_t other = 0; other < pools_.size(); ++other) {
      if (other == guess.model || assembly_.missing(other) == 0) continue;
      for (const auto& [pose, score] : pools_[other].poses) {
        if (pools_[other].wrong.log_odds(score) >= placing_log_odds() &&
            clash(task_.models[other], pose, task_.models[guess.model], guess.pose)) {
          return true;
        }
      }
    }
    return false;
  }

  /// The few likeliest poses that have an even chance, or links that a partner could bear out. An
  /// empty assembly has to take any.
  std::vector<PlacedSubunit> guesses() const {
    std::vector<PlacedSubunit> all;
    for (std::size_t model = 0; model < pools_.size(); ++model) {
      const auto [likely, log_odds] = leftover(model);
      if (!likely.empty() &&
          (log_odds > 0 || assembly_.awaits_partner_of(model) || assembly_.is_empty())) {
        all.push_back({model, likely.front().pose, log_odds});
      }
    }
    std::erase_if(all, [&](const PlacedSubunit& one) { return is_contested(one); });
    std::ranges::stable_sort(all, std::greater{}, &PlacedSubunit::log_odds);
    all.resize(std::min(all.size(), most_guesses));
    return all;
  }

  // A large model is the quickest to find and the surest, and leaves the least to search. But it
  // waits until all that might pass for it have been searched too. Returns whether any was placed.
  bool search_each(bool may_go_finer) {
    const std::size_t before = assembly_.subunits.size();
    for (const std::size_t model : by_size_) {
      const auto last = placed_when_searched_.find({model, may_go_finer});
      if (last != placed_when_searched_.end() && last->second == assembly_.subunits.size()) {
        continue;
      }
      place_those_above(unlike_sizes * task_.size_of(model));
      if (assembly_.missing(model) == 0) continue;
      if (may_go_finer && !can_go_finer(assembly_, model)) continue;
      pools_[model] = searched(assembly_, model, may_go_finer, pools_[model], backend_);
      placed_when_searched_[{model, may_go_finer}] = assembly_.subunits.size();
      has_news_ = true;
    }
    place_those_above(0);
    return assembly_.subunits.size() > before;
  }

  void place_those_above(double size) {
    const auto may_be_placed = [&](std::size_t model) {
      return task_.size_of(model) >= size && assembly_.missing(model) > 0 &&
             !pools_[model].poses.empty();
    };
    if (size > 0 && std::ranges::none_of(by_size_, may_be_placed)) return;
    for (bool has_grown = true; has_grown;) {
      if (std::exchange(has_news_, false)) choice_ = best_choice(assembly_, pools_);
      std::vector<Chosen> sure = choice_;
      std::erase_if(sure, [&](const Chosen& one) {
        return one.log_odds < judging::sure_log_odds() || !may_be_placed(one.model);
      });
      // Of more equal sites than copies, links should choose. So such a model waits for its
      // partners.
      const auto waits = [&](const Chosen& one) {
        return one.has_spare_sites && assembly_.awaits_partner_of(one.model);
      };
      if (size > 0 || !std::ranges::all_of(sure, waits)) std::erase_if(sure, waits);
      has_news_ = has_grown = place(sure);
    }
  }

  /// Returns whether any was placed.
  bool place(const std::vector<Chosen>& sure) {
    const std::size_t before = assembly_.subunits.size();
    for (const Chosen& one : sure) {
      if (!assembly_.allows(one.model, one.pose)) continue;
      assembly_.add({one.model, one.pose, one.log_odds});
    }
    if (assembly_.subunits.size() == before) return false;
    inform(log_, "Subunits placed so far: " + std::to_string(assembly_.subunits.size()) + " of " +
                     std::to_string(task_.wanted()));
    return true;
  }

  Leftover leftover(std::size_t model) const {
    if (assembly_.missing(model) == 0) return {};
    const Pool& pool = pools_[model];
    Leftover made{still_possible(assembly_, model, pool)};
    std::vector<ScoredPose>& poses = made.likely;
    std::erase_if(poses, [&](const ScoredPose& one) { return one.score == ruled_out; });
    std::ranges::stable_sort(poses, std::greater{}, &ScoredPose::score);
    if (poses.empty()) return made;
    const double best = poses.front().score;
    const double rival = std::max(poses.size() > 1 ? poses[1].score : 0, pool.wrong.even());
    made.log_odds = std::min((best - rival) / pool.wrong.width, placing_log_odds());
    if (const auto own = std::ranges::find(choice_, model, &Chosen::model); own != choice_.end()) {
      made.log_odds = own->log_odds;
    }
    const double least = best - judging::sure_log_odds() * pool.wrong.width;
    std::erase_if(poses, [&](const ScoredPose& one) { return one.score < least; });
    poses.resize(std::min(poses.size(), most_likely_poses + assembly_.missing(model) - 1));
    return made;
  }

  /// A model that is so many times smaller than another can't pass for it.
  static constexpr double unlike_sizes = 1.5;

  const AssemblyTask& task_;
  const std::shared_ptr<const Backend>& backend_;
  Log log_;
  PartialAssembly assembly_;
  std::vector<Pool> pools_;           ///< For each model.
  std::vector<std::size_t> by_size_;  ///< The models, the largest first.
  /// By model, and whether it might go finer: how many subunits there were then.
  std::map<std::pair<std::size_t, bool>, std::size_t> placed_when_searched_;
  std::vector<Chosen> choice_;
  bool has_news_ = true;  ///< The pools or the assembly have changed since that was made.
};

}  // namespace

Built build(const AssemblyTask& task, const std::shared_ptr<const Backend>& backend,
            const Log& log) {
  Builder builder(task, backend, log);
  builder.place_all();
  return builder.built();
}

}  // namespace sixdock::fitting
