// All that the library asks of the operating system beyond POSIX. linux.cpp answers for Linux, and
// portable.cpp for macOS and the rest.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace sixdock::os {

/// How many cores the process may use. A quota need not be whole.
double cores();

/// A limit on memory, and what the process holds of the kind that it counts. Both are in bytes.
struct Budget {
  double limit = 0;
  double held = 0;

  double spare() const { return std::max(limit - held, 0.0); }
};

/// At least one.
std::vector<Budget> memory_budgets();

/// In bytes: a new thread's whole stack, if some limit counts memory that is only reserved; else 0.
std::size_t counted_stack();

/// If the address space is limited, makes new threads share the heaps that there are. Otherwise
/// glibc reserves 64 MB of it for each.
void spare_address_space();

/// Only a hint.
void prefer_huge_pages(void* memory, std::size_t bytes);

/// Locks a file that is open for writing against all other descriptors, also this process's, until
/// it is closed. Returns false, with errno set, if it can't.
bool lock_file(int descriptor, bool wait);

/// The shared library or the program that this code was linked into.
std::filesystem::path own_binary();

/// Whether dlopen's `reason` is that there is no such `file`, and not that it lacks a library.
bool is_not_found(const std::string& reason, const std::string& file);

}  // namespace sixdock::os
