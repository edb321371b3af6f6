// For macOS and other Unix systems, where a process is taken to have the whole machine.
#include <dlfcn.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

#include "os/os.hpp"

namespace sixdock::os {

double cores() {
  return std::thread::hardware_concurrency();
}

// There is no portable way to ask what the process holds.
std::vector<Budget> memory_budgets() {
  const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
  return {{.limit = page * static_cast<double>(sysconf(_SC_PHYS_PAGES))}};
}

std::size_t counted_stack() {
  return 0;
}

void spare_address_space() {}

void prefer_huge_pages(void* /*memory*/, std::size_t /*bytes*/) {}

bool lock_file(int descriptor, bool wait) {
  return flock(descriptor, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
}

std::filesystem::path own_binary() {
  static const char marker = 0;
  Dl_info info{};
  return dladdr(&marker, &info) != 0 && info.dli_fname != nullptr ? info.dli_fname : "";
}

// Each system words its reasons in its own way, so the usual one is assumed.
bool is_not_found(const std::string& /*reason*/, const std::string& /*file*/) {
  return true;
}

}  // namespace sixdock::os
