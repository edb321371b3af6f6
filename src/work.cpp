#include "sixdock/work.hpp"

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <numeric>
#include <utility>

#include "sixdock/detail/parallel.hpp"
#include "sixdock/interruption.hpp"

namespace sixdock {
namespace {

WorkOutcome recalled_or_run(const WorkUnit& unit, const Work::Recall& recall) {
  if (recall && !unit.key.empty()) {
    if (std::optional<std::string> bytes = recall(unit.key)) {
      return {.bytes = std::move(*bytes), .key = unit.key, .is_recalled = true};
    }
  }
  WorkOutcome outcome = unit.run();
  outcome.key = unit.key;
  return outcome;
}

/// Outcomes on their way from the threads that made them.
class Arrivals {
 public:
  using Arrival = std::pair<std::size_t, WorkOutcome>;

  void add(std::size_t unit, WorkOutcome outcome) {
    const std::scoped_lock lock(mutex_);
    waiting_.emplace_back(unit, std::move(outcome));
  }

  std::vector<Arrival> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(waiting_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<Arrival> waiting_;
};

}  // namespace

void Work::run(const Units& units, const Recall& recall, const Collect& collect) const {
  if (at_once <= 1) {
    for (const std::size_t i : units) collect(i, recalled_or_run(unit(i), recall));
    return;
  }
  // This thread does no unit itself, so that it can be interrupted at any time.
  Arrivals arrivals;
  std::atomic<bool> is_ending = false;
  auto workers = std::async(std::launch::async, [&] {
    detail::for_each_in_parallel(units.size(), at_once, [&](std::size_t i) {
      if (!is_ending) arrivals.add(units[i], recalled_or_run(unit(units[i]), recall));
    });
  });
  try {
    for (bool is_over = false; !is_over;) {
      is_over = workers.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
      for (auto& [i, outcome] : arrivals.take()) collect(i, std::move(outcome));
      detail::allow_interruption();
    }
  } catch (...) {
    is_ending = true;
    if (cancel) cancel();
    throw;
  }
  workers.get();  // A failure is passed on only now, when all that was done has been collected.
}

std::vector<WorkOutcome> run_work(const Work& work, const WorkStore& store) {
  if (store) {
    std::vector<WorkOutcome> outcomes = store(work);
    if (outcomes.size() != work.count) throw Error("a store must give an outcome for each unit");
    return outcomes;
  }
  std::vector<WorkOutcome> outcomes(work.count);
  Units all(work.count);
  std::iota(all.begin(), all.end(), 0);
  work.run(all, {}, [&](std::size_t i, WorkOutcome outcome) {
    outcomes[i] = std::move(outcome);
    if (work.done) work.done(i, outcomes[i]);
  });
  return outcomes;
}

}  // namespace sixdock
