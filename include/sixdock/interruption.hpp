// How a program stops a long step that reports no progress, such as reading or resampling a map.
#pragma once

#include <atomic>

namespace sixdock {

/// If set, long loops call it often, on any thread. What it throws is passed on to the caller.
inline std::atomic<void (*)()> interruption_check = nullptr;

namespace detail {

inline void allow_interruption() {
  if (const auto check = interruption_check.load(std::memory_order_relaxed)) check();
}

}  // namespace detail
}  // namespace sixdock
