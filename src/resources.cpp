#include "sixdock/resources.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "os/os.hpp"
#include "sixdock/detail/text.hpp"
#include "sixdock/error.hpp"

namespace sixdock {
namespace {

using os::Budget;

Budget tightest_budget() {
  os::spare_address_space();  // Or no estimate would hold once threads start.
  return std::ranges::min(os::memory_budgets(), {}, &Budget::spare);
}

std::string size_text(double bytes) {
  const double megabytes = bytes / 1e6;
  if (megabytes < 1000) return detail::fixed_text(megabytes, 0) + " MB";
  return detail::fixed_text(megabytes / 1000, 1) + " GB";
}

}  // namespace

int available_cores() {
  double cores = std::ceil(os::cores());
  // A node need not hold a job to its cores, but its scheduler says how many it was given.
  for (const char* name : {"SLURM_CPUS_ON_NODE", "PBS_NUM_PPN", "NCPUS", "NSLOTS",
                           "LSB_DJOB_NUMPROC", "DIRAC_JOB_PROCESSORS", "OMP_NUM_THREADS"}) {
    const char* text = std::getenv(name);
    const long given = text == nullptr ? 0 : std::strtol(text, nullptr, 10);
    if (given > 0) cores = std::min(cores, static_cast<double>(given));
  }
  return std::max(static_cast<int>(cores), 1);
}

std::size_t available_memory() {
  return static_cast<std::size_t>(std::ranges::min(os::memory_budgets(), {}, &Budget::limit).limit);
}

std::size_t detail::spare_memory() {
  return static_cast<std::size_t>(tightest_budget().spare());
}

std::size_t detail::thread_memory() {
  constexpr std::size_t small_arrays = 8 << 20;
  constexpr std::size_t usual_stack = 8 << 20;
  return small_arrays + std::max(usual_stack, os::counted_stack());
}

void detail::require_memory(std::size_t bytes, const std::string& remedy) {
  if (bytes < 1'000'000) return;  // Not worth reading the limits for.
  const Budget budget = tightest_budget();
  if (static_cast<double>(bytes) <= budget.spare()) return;
  throw Error(Error::Kind::memory, "this needs about " +
                                       size_text(budget.held + static_cast<double>(bytes)) +
                                       " of memory, but the process may use only " +
                                       size_text(budget.limit) + "; " + remedy);
}

}  // namespace sixdock
