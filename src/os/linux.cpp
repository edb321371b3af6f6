// On Linux, batch systems and containers set limits far below what the machine has.
#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <locale>
#include <thread>

#include "os/cgroups.hpp"
#include "os/os.hpp"

// Conda builds against the headers of glibc 2.17, which lack these numbers of the kernel's.
#ifndef F_OFD_SETLK
#define F_OFD_SETLK 37
#define F_OFD_SETLKW 38
#endif

namespace sixdock::os {
namespace {

int cores_in_affinity_mask() {
  std::array<cpu_set_t, 8> mask{};  // One set holds 1024, and the kernel's own mask may be larger.
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) {
    return static_cast<int>(std::thread::hardware_concurrency());
  }
  return CPU_COUNT_S(sizeof mask, mask.data());
}

double soft_limit(decltype(RLIMIT_AS) resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return static_cast<double>(limit.rlim_cur);
}

bool is_limited(decltype(RLIMIT_AS) resource) {
  return soft_limit(resource) < static_cast<double>(RLIM_INFINITY);
}

}  // namespace

double cores() {
  return std::min<double>(cores_in_affinity_mask(), cgroups::cpu_quota());
}

std::vector<Budget> memory_budgets() {
  struct {
    double mapped, resident, file_backed, code, unused, data;
  } pages{};
  std::ifstream file("/proc/self/statm");
  file.imbue(std::locale::classic());
  file >> pages.mapped >> pages.resident >> pages.file_backed >> pages.code >> pages.unused >>
      pages.data;
  const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
  const double machine = page * static_cast<double>(sysconf(_SC_PHYS_PAGES));
  static const double of_group = cgroups::memory_limit();  // A screen asks for each model.
  return {{std::min(machine, of_group), page * (pages.resident - pages.file_backed)},
          {soft_limit(RLIMIT_AS), page * pages.mapped},
          {soft_limit(RLIMIT_DATA), page * pages.data}};
}

std::size_t counted_stack() {
  if (!is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA)) return 0;
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  std::size_t bytes = 0;
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  return bytes;
}

void spare_address_space() {
#ifdef M_ARENA_MAX
  if (is_limited(RLIMIT_AS)) mallopt(M_ARENA_MAX, 1);
#endif
}

void prefer_huge_pages(void* memory, std::size_t bytes) {
  madvise(memory, bytes, MADV_HUGEPAGE);
}

// Network file systems pass these locks between nodes. Some keep those of flock() to one node.
bool lock_file(int descriptor, bool wait) {
  struct flock whole {};
  whole.l_type = F_WRLCK;
  return fcntl(descriptor, wait ? F_OFD_SETLKW : F_OFD_SETLK, &whole) == 0;
}

std::filesystem::path own_binary() {
  static const char marker = 0;
  Dl_info info{};
  const bool named = dladdr(&marker, &info) != 0 && info.dli_fname != nullptr;
  // For a program, dladdr only repeats the name that it was started by.
  return named && info.dli_fname[0] == '/' ? info.dli_fname : "/proc/self/exe";
}

bool is_not_found(const std::string& reason, const std::string& file) {
  return reason.starts_with(file + ":");
}

}  // namespace sixdock::os
