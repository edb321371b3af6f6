#include "fit/assembly/builder.hpp"

#include <algorithm>
#include <numeric>
#include <string>

#include "judge/odds.hpp"

namespace sixdock::fitting {
namespace {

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

  /// Each new neighbour helps the rest, so after any success it starts again from the cheapest
  /// step.
  Built built() {
    while (search_each(false) || settle() || search_among_the_guess() || search_each(true) ||
           place(judging::placing_probability)) {
    }
    return {assembly_, rest_};
  }

 private:
  // A large model is the quickest to find and the surest, and leaves the least to search. So it is
  // placed as soon as all have been searched that could be its rivals for a site.
  bool search_each(bool may_go_finer) {
    const std::size_t before = assembly_.subunits.size();
    double last_size = 0;
    for (const std::size_t model : by_size_) {
      if (assembly_.missing(model) == 0 || is_searched(assembly_, pools_[model], may_go_finer))
        continue;
      if (may_go_finer && !can_go_finer(assembly_, model)) continue;
      const double size = task_.size_of(model);
      if (last_size > like_sizes * size) {
        place(judging::sure_probability, like_sizes * size);
        last_size = 0;
      }
      if (assembly_.missing(model) == 0) continue;
      pools_[model] = searched(assembly_, model, may_go_finer, pools_[model], backend_);
      is_weighed_ = false;
      last_size = std::max(last_size, size);
    }
    place(judging::sure_probability);
    return assembly_.subunits.size() > before;
  }

  /// What is placed, and the guess but for that model's copies.
  PartialAssembly guessed(std::size_t without_model = -1) {
    weigh();
    PartialAssembly made = assembly_;
    for (const PlacedSubunit& one : rest_.guess) {
      if (one.model != without_model && one.probability > worth_a_try) made.add(one);
    }
    return made;
  }

  // A subunit that was placed before its neighbours has been drawn into their density. Returns
  // whether that mattered, so that the searches must be made again.
  bool settle() {
    const std::size_t count = assembly_.subunits.size();
    if (std::exchange(settled_, count) == count) return false;
    PartialAssembly whole = guessed();
    if (rest_.guess.empty() || whole.settle(count) < task_.map.resolution / 8) return false;
    while (whole.subunits.size() > count) whole.remove(count);
    assembly_ = whole;
    for (Pool& pool : pools_) pool.room = INFINITY;
    return true;
  }

  // A small subunit in a blurred map shows only among its neighbours. So each model is also sought
  // in the room that the guess leaves it. What that finds is weighed like any other pose.
  bool search_among_the_guess() {
    weigh();
    for (const std::size_t model : by_size_) {
      if (assembly_.missing(model) == 0) continue;
      const PartialAssembly neighbours = guessed(model);
      if (neighbours.subunits.size() == pools_[model].among) continue;
      add_poses_among(neighbours, assembly_, model, pools_[model], backend_);
    }
    is_weighed_ = false;
    return place(judging::sure_probability);
  }

  void weigh() {
    if (std::exchange(is_weighed_, true)) return;
    rest_ = posterior_of(assembly_, pools_);
  }

  /// Returns whether any was placed.
  bool place(double least_probability, double least_size = 0) {
    weigh();
    const std::size_t before = assembly_.subunits.size();
    for (const PlacedSubunit& one : rest_.guess) {
      // A spare site gets no second chance, as its model is not sought again.
      const bool is_spare = assembly_.missing(one.model) == 0;
      if (one.probability >= (is_spare ? judging::placing_probability : least_probability) &&
          task_.size_of(one.model) >= least_size && assembly_.allows(one.model, one.pose)) {
        assembly_.add(one);
      }
    }
    if (assembly_.subunits.size() == before) return false;
    is_weighed_ = false;
    inform(log_, "Subunits placed so far: " + std::to_string(assembly_.subunits.size()));
    return true;
  }

  /// A pose with this probability is taken for a neighbour while others are sought.
  static constexpr double worth_a_try = 0.1;
  /// A model that is so many times smaller than another can't pass for it.
  static constexpr double like_sizes = 1.5;

  const AssemblyTask& task_;
  const std::shared_ptr<const Backend>& backend_;
  const Log& log_;
  PartialAssembly assembly_;
  std::vector<Pool> pools_;           ///< For each model.
  std::vector<std::size_t> by_size_;  ///< The models, the largest first.
  std::size_t settled_ = 0;           ///< How many were placed at the last settle().
  Posterior rest_;
  bool is_weighed_ = false;  ///< That is of the pools and the assembly as they are now.
};

}  // namespace

Built build(const AssemblyTask& task, const std::shared_ptr<const Backend>& backend,
            const Log& log) {
  return Builder(task, backend, log).built();
}

}  // namespace sixdock::fitting
