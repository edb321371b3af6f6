// Keyed units of work: what resuming, shards and MPI ranks share for screens, assemblies and
// networks.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/units.hpp"

namespace sixdock {

/// What became of a unit.
struct WorkOutcome {
  std::string bytes{};
  /// Why there are no bytes, if the unit's own input is bad. That is an answer, and the job goes
  /// on. It is not stored, as the input may be mended.
  std::string refusal{};
  std::string key{};         ///< Work::run fills in this and the next.
  bool is_recalled = false;  ///< The bytes were stored before.
};

struct WorkUnit {
  /// Tells it from the job's other units, given the job's inputs and options. If it is empty, the
  /// unit is never stored.
  std::string key;
  /// If it throws, the unit has failed. The job then ends, and the unit does not count as done.
  std::function<WorkOutcome()> run;
};

/// Units that do not depend on one another.
struct Work {
  std::size_t count = 0;
  /// Is called at the unit's turn and on its thread, so it may read a file to make the key.
  std::function<WorkUnit(std::size_t)> unit;
  /// How many run side by side. If only one, it runs on the caller's thread.
  int at_once = 1;
  /// May hear of each outcome as it arrives. Calls never overlap.
  std::function<void(std::size_t, const WorkOutcome&)> done{};
  /// May hear that the work ends early, so that the units which are running can give up.
  std::function<void()> cancel{};
  /// The job has no further work, so only the process that writes its results needs the outcomes.
  bool is_last = false;

  using Recall = std::function<std::optional<std::string>(const std::string& key)>;
  using Collect = std::function<void(std::size_t, WorkOutcome)>;
  /// For a store: runs those of these units that `recall` does not know. Any thread may call
  /// `recall`, but only this one `collect`. The store must call `done`.
  void run(const Units& units, const Recall& recall, const Collect& collect) const;
};

/// Gives the outcome of each unit, in order. It may keep them in a file, or share the units among
/// processes. A store serves one job, with one set of inputs and options, in one release.
using WorkStore = std::function<std::vector<WorkOutcome>(const Work&)>;

/// If the store is empty, this runs all the units.
std::vector<WorkOutcome> run_work(const Work& work, const WorkStore& store = {});

}  // namespace sixdock
