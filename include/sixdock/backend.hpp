// Back ends: the interchangeable engines that scan a problem's units.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "sixdock/density/partial.hpp"
#include "sixdock/error.hpp"
#include "sixdock/interaction/partial.hpp"
#include "sixdock/scored/partial.hpp"

namespace sixdock {
namespace detail {

class StopFlag {
 public:
  void raise() { raised_ = true; }
  /// Workers call this at least once a rotation.
  void throw_if_raised() const {
    if (raised_) cancel_();
  }

 private:
  std::atomic<bool> raised_ = false;
  // A plug-in throws through this, as libc++ would not take its own Cancelled for the caller's.
  void (*cancel_)() = [] { throw Cancelled(); };
};

/// One thread's or one device's share of a scan: scratch space, and the tallies so far.
template <class Problem>
class Worker {
 public:
  virtual ~Worker() = default;
  /// Units come in rising order. A device may still be busy with one when this returns.
  virtual void scan(std::size_t unit, const StopFlag& stop) = 0;
  /// One of a unit's `parts_per_unit()`, also in rising order. Other workers may scan the rest.
  virtual void scan_part(std::size_t unit, int /*part*/, const StopFlag& stop) { scan(unit, stop); }
  /// Called once, last. The caller fills in the result's `units`.
  virtual typename Problem::Partial finish() = 0;
};

/// What workers share, such as spectra. The problem outlives it, and it outlives its workers.
template <class Problem>
class Plan {
 public:
  virtual ~Plan() = default;
  /// How many workers to run, given that many CPU threads.
  virtual int worker_count(int threads) const { return threads; }
  /// How many workers can share one unit. If more than one, they must override `scan_part`.
  virtual int parts_per_unit() const { return 1; }
  /// Called on the thread that will use the worker, and so from several at once.
  virtual std::unique_ptr<Worker<Problem>> worker(int index) const = 0;
};

}  // namespace detail

class Backend {
 public:
  virtual ~Backend() = default;

  /// For logs: "cpu (avx2)".
  virtual std::string description() const = 0;

  /// An estimate of the host memory that a scan takes, in bytes. It allocates nothing large.
  virtual std::size_t memory_needed(const InteractionProblem& problem, int threads) const = 0;
  virtual std::size_t memory_needed(const DensityProblem& problem, int threads) const = 0;
  virtual std::size_t memory_needed(const ScoredProblem& problem, int threads) const = 0;

  virtual std::unique_ptr<detail::Plan<InteractionProblem>> plan(
      const InteractionProblem& problem) const = 0;
  virtual std::unique_ptr<detail::Plan<DensityProblem>> plan(
      const DensityProblem& problem) const = 0;
  virtual std::unique_ptr<detail::Plan<ScoredProblem>> plan(const ScoredProblem& problem) const = 0;
};

/// Opens "cpu", "fftw", "cuda" or "opencl"; the error for one that is missing says why. What
/// follows a colon goes to the back end: "cpu:avx2" picks an instruction set.
std::shared_ptr<const Backend> open_backend(const std::string& name = "cpu");

/// Those of the `cpu` back end that this processor can run, the fastest first.
std::vector<std::string> instruction_sets();

}  // namespace sixdock
