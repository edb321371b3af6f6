#include "gpu/any.hpp"

#include <atomic>
#include <mutex>

#include "cpu/backend.hpp"

namespace sixdock {
namespace gpu {
namespace {

// About how many seconds of one core a rotation takes on the `cpu` back end.
double cpu_seconds(const InteractionProblem& problem) {
  return 1e-9 * static_cast<double>(volume(problem.shape));
}
double cpu_seconds(const DensityProblem& problem) {
  return 3e-9 * static_cast<double>(volume(problem.target.shape));
}
double cpu_seconds(const ScoredProblem& problem) {
  return 0.5e-9 * static_cast<double>(volume(problem.shape()) * (problem.channels.size() + 1));
}

/// It goes by the problem alone, so that results do not depend on how the work is shared out.
template <class Problem>
bool pays_on_gpu(const Problem& problem) {
  // A few cores do so much while a device plans its transforms, or while it is given a scan.
  constexpr double planning = 2;
  constexpr double launching = 0.002;
  double least = planning;
  if constexpr (std::is_same_v<Problem, ScoredProblem>) {
    if (problem.is_one_of_many) least = launching;
  }
  return static_cast<double>(problem.rotations.size()) * cpu_seconds(problem) >= least;
}

/// Calls `attempt` for one back end after the other until it does not throw, and warns if all do.
bool any_succeeds(const Log& log, const std::function<void(const std::string& name)>& attempt) {
  std::string warning = "NO USABLE GPU, so the scans run on the CPU instead:";
  for (const std::string name : {"cuda", "opencl"}) {
    try {
      attempt(name);
      return true;
    } catch (const Error& error) {
      warning += "\n  the " + name + " back end is not available: " + error.what();
    }
  }
  detail::warn(log, warning);
  return false;
}

class AnyGpu final : public Backend {
 public:
  AnyGpu(Drivers drivers, Settings settings, Log log)
      : drivers_(std::move(drivers)), settings_(std::move(settings)), log_(std::move(log)) {}

  std::string description() const override {
    return is_open_ ? for_large_->description() : "cpu (too little work for a GPU)";
  }

  std::size_t memory_needed(const InteractionProblem& problem, int threads) const override {
    return backend_for(problem).memory_needed(problem, threads);
  }
  std::size_t memory_needed(const DensityProblem& problem, int threads) const override {
    return backend_for(problem).memory_needed(problem, threads);
  }
  std::size_t memory_needed(const ScoredProblem& problem, int threads) const override {
    return backend_for(problem).memory_needed(problem, threads);
  }

  std::unique_ptr<detail::Plan<InteractionProblem>> plan(
      const InteractionProblem& problem) const override {
    return backend_for(problem).plan(problem);
  }
  std::unique_ptr<detail::Plan<DensityProblem>> plan(const DensityProblem& problem) const override {
    return backend_for(problem).plan(problem);
  }
  std::unique_ptr<detail::Plan<ScoredProblem>> plan(const ScoredProblem& problem) const override {
    return backend_for(problem).plan(problem);
  }

 private:
  template <class Problem>
  const Backend& backend_for(const Problem& problem) const {
    return pays_on_gpu(problem) ? opened() : *cpu_;
  }

  const Backend& opened() const {
    const std::scoped_lock lock(opening_);
    if (!is_open_) {
      any_succeeds(log_, [&](const std::string& name) {
        for_large_ = open(name, drivers_(name), settings_);
      });
      is_open_ = true;
    }
    return *for_large_;
  }

  Drivers drivers_;
  Settings settings_;
  Log log_;
  std::shared_ptr<const Backend> cpu_ = cpu::open("");
  mutable std::shared_ptr<const Backend> for_large_ = cpu_;
  mutable std::mutex opening_;
  /// Read without the lock, whose holder may be waiting in the log for the thread that reads.
  mutable std::atomic<bool> is_open_ = false;
};

}  // namespace

std::shared_ptr<const Backend> open_any(Drivers drivers, Settings settings, Log log) {
  settings.gpus_only = true;
  const auto look = [&](const std::string& name) { choose(drivers(name).devices(), settings); };
  if (!any_succeeds(log, look)) return cpu::open("");
  return std::make_shared<AnyGpu>(std::move(drivers), std::move(settings), std::move(log));
}

}  // namespace gpu

std::shared_ptr<const Backend> open_any_gpu(Log log, std::optional<int> batch_size) {
  if (batch_size.value_or(0) < 0) throw Error("the batch size must be 0 or more");
  return gpu::open_any(gpu::driver, {.batch_size = batch_size}, std::move(log));
}

}  // namespace sixdock
