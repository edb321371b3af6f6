// Sharing independent jobs out among threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <vector>

#include "sixdock/resources.hpp"

namespace sixdock::detail {

/// Calls job(i) for each i below `count`, on that many threads (0 for all the cores). The first
/// exception stops the rest and is passed on. The calling thread runs `between` after each of its
/// jobs.
template <class Job>
void for_each_in_parallel(std::size_t count, int threads, const Job& job,
                          const std::function<void()>& between = {}) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](bool is_caller) {
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        job(i);
        if (is_caller && between) between();
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  const std::size_t workers =
      std::min<std::size_t>(threads > 0 ? threads : available_cores(), count);
  std::vector<std::future<void>> others;
  while (others.size() + 1 < workers) others.push_back(std::async(std::launch::async, work, false));
  work(true);
  for (auto& other : others) other.get();
}

}  // namespace sixdock::detail
