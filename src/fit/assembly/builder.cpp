#include "fit/assembly/builder.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <string>
#include <utility>

#include "fit/assembly/choice.hpp"
#include "judge/fit_limits.hpp"

namespace sixdock::fitting {
namespace {

constexpr std::size_t most_guesses = 3;
constexpr std::size_t most_likely_poses = 3;

/// The cheaper first. The Laplace filter keeps neighbours' density from misleading the score. Once
/// they are subtracted, the unfiltered score makes more of the outline that they leave.
constexpr std::array<Effort, 4> efforts{
    {{true, false}, {false, false}, {true, true}, {false, true}}};

/// What it is given must outlive it.
class Builder {
 public:
  Builder(const AssemblyTask& task, const std::shared_ptr<const Backend>& backend, const Log& log)
      : task_(task),
        backend_(backend),
        log_(log),
        assembly_(task),
        pools_(task.models.size()),
        other_pools_(pools_),
        last_pools_(pools_),
        by_size_(task.models.size()),
        is_faint_(task.models.size()) {
    std::iota(by_size_.begin(), by_size_.end(), 0);
    std::ranges::stable_sort(by_size_, std::greater{},
                             [&](std::size_t model) { return task_.size_of(model); });
  }

  /// Goes through the models with more and more effort. Each new neighbour helps the rest, so after
  /// any success it starts again from the least.
  void place_all_that_are_sure() {
    for (std::size_t effort = 0; effort < efforts.size();) {
      const std::size_t before = assembly_.subunits.size();
      search_each(effort);
      effort = assembly_.subunits.size() > before ? 0 : effort + 1;
    }
  }

  /// With no sure start, each of the best-scoring model's first poses may begin an assembly. The
  /// subunits that follow may show which was right.
  std::vector<Builder> guesses() const {
    const auto best = std::ranges::max_element(last_pools_, {}, [](const Pool& pool) {
      return pool.solutions.empty() ? 0 : pool.solutions.front().rel_z;
    });
    const auto model = static_cast<std::size_t>(best - last_pools_.begin());
    std::vector<Builder> begun;
    if (!assembly_.subunits.empty() || task_.wanted() < 2) return begun;
    for (std::size_t i = 0; i < std::min(most_guesses, best->solutions.size()); ++i) {
      PartialAssembly& guess = begun.emplace_back(*this).assembly_;
      guess.add({model, pose_of(best->solutions[i]), INFINITY});
      guess.began_with_guess = true;
    }
    return begun;
  }

  Built built() const {
    Built made{assembly_};
    for (std::size_t model = 0; model < pools_.size(); ++model)
      made.leftovers.push_back(leftover(model));
    return made;
  }

 private:
  // A large model is the quickest to find and the surest, and leaves the least to search. But it
  // waits until all that might pass for it have been searched too.
  void search_each(std::size_t effort) {
    const std::optional<bool> asked = task_.options.laplace;
    if (asked && *asked != efforts[effort].laplace) return;
    if (is_filtered_ != efforts[effort].laplace) {
      is_filtered_ = !is_filtered_;
      std::swap(pools_, other_pools_);
      has_news_ = true;
    }
    for (const std::size_t model : by_size_) {
      const auto last = placed_when_searched_.find({model, effort});
      if (last != placed_when_searched_.end() && last->second == assembly_.subunits.size())
        continue;
      place_those_above(judging::unlike_sizes * task_.size_of(model));
      if (assembly_.missing(model) == 0) continue;
      // Even with no finer level, the filtered score gains from the poses that the other has found.
      if (effort + 1 == efforts.size() && !can_go_finer(assembly_, model)) continue;
      pools_[model] = last_pools_[model] =
          searched(assembly_, model, efforts[effort], last_pools_[model], backend_);
      placed_when_searched_[{model, effort}] = assembly_.subunits.size();
      is_faint_[model] = false;
      has_news_ = true;
    }
    place_those_above(0);
  }

  void place_those_above(double size) {
    const auto may_be_placed = [&](std::size_t model) {
      return task_.size_of(model) >= size && assembly_.missing(model) > 0 &&
             !pools_[model].solutions.empty();
    };
    if (std::ranges::none_of(by_size_, may_be_placed)) return;
    for (bool has_grown = true; has_grown;) {
      if (std::exchange(has_news_, false)) choice_ = best_choice(assembly_, pools_);
      std::vector<Chosen> sure = choice_;
      std::erase_if(sure, [&](const Chosen& one) {
        return one.margin < margin_needed(one.model) || !may_be_placed(one.model) || is_faint(one);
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

  double margin_needed(std::size_t model) const {
    const auto may_own_it = [&](std::size_t other) {
      return other != model && assembly_.missing(other) > 1 &&
             task_.are_alike_in_size(model, other);
    };
    const bool is_contested = task_.copies[model] > 1 && std::ranges::any_of(by_size_, may_own_it);
    return is_contested ? judging::contested_gap : judging::sure_gap;
  }

  /// Returns whether any was placed.
  bool place(const std::vector<Chosen>& sure) {
    const bool is_start = assembly_.is_empty();  // The first model shows how strong density is.
    const std::size_t before = assembly_.subunits.size();
    for (const Chosen& one : sure) {
      if (is_start && one.model != sure.front().model) continue;
      const PoseConstraints links = assembly_.links_on(one.model, task_.models[one.model]);
      if (links.links_met(one.pose) < links.needed || !assembly_.has_room_for(one.model, one.pose))
        continue;
      assembly_.add({one.model, one.pose, one.margin});
    }
    if (assembly_.subunits.size() == before) return false;
    inform(log_, "Subunits placed so far: " + std::to_string(assembly_.subunits.size()) + " of " +
                     std::to_string(task_.wanted()));
    return true;
  }

  bool is_faint(const Chosen& one) {
    const WorkingMap& rest = assembly_.unexplained();
    const bool faint = rest.scale_of(task_.models[one.model].at(one.pose)) <
                       judging::least_density_strength * rest.scale;
    if (faint) is_faint_[one.model] = true;
    return faint;
  }

  Leftover leftover(std::size_t model) const {
    if (assembly_.missing(model) == 0) return {};
    const Pool& pool = last_pools_[model];
    Leftover made{still_possible(assembly_, model, pool), 0, is_faint_[model]};
    std::vector<Solution>& poses = made.likely;
    if (poses.empty()) return made;
    const double rival = std::max(poses.size() > 1 ? poses[1].rel_z : 0, pool.floor);
    made.gap = std::max(poses[0].rel_z - rival, 0.0) / pool.sigma;
    if (const auto own = std::ranges::find(choice_, model, &Chosen::model); own != choice_.end()) {
      made.gap = std::max(own->margin, 0.0);
    }
    const double least = poses[0].rel_z - judging::sure_gap * pool.sigma;
    std::erase_if(poses, [&](const Solution& one) { return one.rel_z < least; });
    poses.resize(std::min(poses.size(), most_likely_poses + assembly_.missing(model) - 1));
    return made;
  }

  const AssemblyTask& task_;
  const std::shared_ptr<const Backend>& backend_;
  const Log& log_;
  PartialAssembly assembly_;
  // For each model. Scores with the filter and without it can't be compared, so they are kept
  // apart.
  bool is_filtered_ = true;
  std::vector<Pool> pools_;
  std::vector<Pool> other_pools_;
  std::vector<Pool> last_pools_;      ///< The later of those two.
  std::vector<std::size_t> by_size_;  ///< The models, the largest first.
  std::vector<bool> is_faint_;
  /// By model and effort: how many subunits there were then.
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> placed_when_searched_;
  std::vector<Chosen> choice_;
  bool has_news_ = true;  ///< The pools or the assembly have changed since that was made.
};

}  // namespace

std::vector<Built> build(const AssemblyTask& task, const std::shared_ptr<const Backend>& backend,
                         const Log& log) {
  Builder builder(task, backend, log);
  builder.place_all_that_are_sure();
  std::vector<Built> tried;
  for (Builder& guess : builder.guesses()) {
    inform(log,
           "No subunit is sure by itself; building on guess " + std::to_string(tried.size() + 1));
    guess.place_all_that_are_sure();
    tried.push_back(guess.built());
    tried.back().assembly.rescore();
  }
  std::ranges::stable_sort(tried, std::greater{},
                           [](const Built& one) { return one.assembly.score; });
  if (tried.empty() || !tried.front().assembly.is_credible()) return {builder.built()};
  return tried;
}

}  // namespace sixdock::fitting
