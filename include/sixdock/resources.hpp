// The cores and the memory that this process may use.
#pragma once

#include <cstddef>
#include <string>

namespace sixdock {

/// The least of the machine's, the affinity mask's, the cgroup's quota and a scheduler's count.
int available_cores();

/// In bytes: the least of the machine's memory and, on Linux, the cgroup's limit and ulimit's.
std::size_t available_memory();

namespace detail {

/// In bytes: what the process may take on top of what it holds now.
std::size_t spare_memory();

/// In bytes: what one more thread takes, apart from its large arrays.
std::size_t thread_memory();

/// Refuses, with `remedy` in the message, to take so many more bytes that it would be killed.
void require_memory(std::size_t bytes, const std::string& remedy);

}  // namespace detail
}  // namespace sixdock
