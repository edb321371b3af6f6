// Sharing a problem's units out among a back end's workers.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sixdock/backend.hpp"
#include "sixdock/resources.hpp"
#include "sixdock/units.hpp"

namespace sixdock {

/// Called on the scanning thread about ten times a second, and once at the end, with rotations
/// done and their total. Returning false stops the scan, which then throws Cancelled. An exception
/// stops it too, and is passed on.
using Progress = std::function<bool(std::size_t done, std::size_t total)>;

struct ScanOptions {
  int threads = 0;  ///< 0 for all the cores that this process may use.
  Progress progress;
};

namespace detail {

/// In bytes. A back end counts its large arrays; the margin is for its small ones, for rounding up
/// to huge pages, and for the threads themselves.
template <class Problem>
std::size_t scan_memory(const Backend& backend, const Problem& problem, int threads) {
  return backend.memory_needed(problem, threads) / 4 * 5 + threads * thread_memory();
}

}  // namespace detail

/// A problem made ready for one back end: plan once, scan often. The problem must outlive it.
template <class Problem>
class Scanner {
 public:
  using Partial = typename Problem::Partial;

  Scanner(const Problem& problem, std::shared_ptr<const Backend> backend, ScanOptions options = {})
      : problem_(problem), backend_(std::move(backend)), options_(std::move(options)) {
    if (options_.threads < 0) throw Error("the number of threads must not be negative");
    const int wanted = options_.threads > 0 ? options_.threads : available_cores();
    options_.threads = at_most(wanted, problem.rotations.bases.size());
    require_room();
    plan_ = backend_->plan(problem);
  }

  /// `should_pause` is asked after each report of progress. Once it says so, the workers finish
  /// the units that they have begun, and the result holds only those that were scanned. Among the
  /// last few units, which workers share, they may go on to the end.
  Partial scan(const Units& units, const std::function<bool()>& should_pause = {}) const {
    require_valid(units);
    const int workers = at_most(plan_->worker_count(options_.threads), units.size());
    Queue queue{units, units.size() - (workers - 1), plan_->parts_per_unit()};
    std::vector<std::future<Partial>> shares;
    try {
      for (int i = 0; i < workers; ++i) {
        shares.push_back(std::async(std::launch::async, [&, i] { return work(i, queue); }));
      }
      for (const auto& share : shares) {
        while (share.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
          report(queue);
          if (should_pause && should_pause()) queue.close();
        }
      }
    } catch (...) {
      queue.stop.raise();  // The futures' destructors wait for the workers.
      throw;
    }
    Partial result = collect(shares);
    report(queue);
    return result;
  }

 private:
  /// The first jobs are whole units. The last units go out in parts, so that workers end together.
  struct Queue {
    const Units& units;
    std::size_t whole;
    int parts;
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> done = 0;
    detail::StopFlag stop{};

    std::size_t jobs() const { return whole + (units.size() - whole) * parts; }
    /// Hands out no more, unless that would leave a unit half done.
    void close() {
      std::size_t at = next;
      const auto is_between_units = [&] { return at <= whole || (at - whole) % parts == 0; };
      while (is_between_units() && !next.compare_exchange_weak(at, jobs())) {
      }
    }
  };

  static int at_most(int workers, std::size_t units) {
    return static_cast<int>(std::clamp<std::size_t>(units, 1, workers));
  }

  void require_room() const {
    const auto needed = [&](int threads) {
      return detail::scan_memory(*backend_, problem_, threads);
    };
    const std::size_t spare = detail::spare_memory();
    if (needed(options_.threads) <= spare) return;
    detail::require_memory(needed(1), Problem::ways_to_save_memory());
    // The advice must hold in another run, whose heap may have grown by one more step.
    constexpr std::size_t leeway = 64 << 20;
    int fitting = options_.threads;
    while (fitting > 1 && needed(fitting) + leeway > spare) --fitting;
    detail::require_memory(needed(options_.threads),
                           "it fits with " + option("threads=", "-p ") + std::to_string(fitting));
  }

  void require_valid(const Units& units) const {
    const bool rising =
        std::adjacent_find(units.begin(), units.end(), std::greater_equal{}) == units.end();
    if (rising && (units.empty() || units.back() < problem_.rotations.bases.size())) return;
    throw Error("the units to scan must be the problem's own, in rising order");
  }

  Partial work(int index, Queue& queue) const {
    try {
      const auto worker = plan_->worker(index);
      Units taken;
      for (std::size_t i = queue.next++; i < queue.jobs(); i = queue.next++) {
        if (i < queue.whole) {
          worker->scan(queue.units[i], queue.stop);
          taken.push_back(queue.units[i]);
        } else {
          const std::size_t unit = queue.units[queue.whole + (i - queue.whole) / queue.parts];
          const auto part = static_cast<int>((i - queue.whole) % queue.parts);
          worker->scan_part(unit, part, queue.stop);
          if (part + 1 < queue.parts) continue;
          taken.push_back(unit);
        }
        ++queue.done;
      }
      Partial partial = worker->finish();
      partial.units = std::move(taken);
      return partial;
    } catch (...) {
      queue.stop.raise();
      throw;
    }
  }

  void report(const Queue& queue) const {
    if (!options_.progress) return;
    const std::size_t orbit = problem_.rotations.orbit_size;
    if (!options_.progress(queue.done * orbit, queue.units.size() * orbit)) throw Cancelled();
  }

  /// A worker's error cancels the others, and it is that error which the caller should see.
  static Partial collect(std::vector<std::future<Partial>>& shares) {
    std::optional<Partial> total;
    bool cancelled = false;
    for (auto& share : shares) {
      try {
        if (total) {
          merge(*total, share.get());
        } else {
          total = share.get();
        }
      } catch (const Cancelled&) {
        cancelled = true;
      }
    }
    if (cancelled || !total) throw Cancelled();
    return std::move(*total);
  }

  const Problem& problem_;
  std::shared_ptr<const Backend> backend_;
  ScanOptions options_;
  std::unique_ptr<detail::Plan<Problem>> plan_;
};

/// Scans the whole problem.
template <class Problem>
typename Problem::Partial scan(const Problem& problem,
                               std::shared_ptr<const Backend> backend = open_backend(),
                               ScanOptions options = {}) {
  return Scanner(problem, std::move(backend), std::move(options)).scan(all_units(problem));
}

}  // namespace sixdock
