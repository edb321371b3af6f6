// A search that would be killed for want of memory is refused first. The sanitizers map and touch
// memory of their own, so none of this holds under them.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#include <malloc.h>
#include <sys/resource.h>

#include <fstream>

#include "backends/suite.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/interaction/setup.hpp"

using namespace sixdock;
using namespace sixdock::testing;

namespace {

// Large blocks go back to the system when freed, so that no scan can hide in an earlier one's.
[[maybe_unused]] const int fixed_threshold = mallopt(M_MMAP_THRESHOLD, 1 << 17);

/// In bytes, for a field such as "VmRSS:".
std::size_t process_status(const std::string& field) {
  std::ifstream file("/proc/self/status");
  std::string word;
  while (file >> word && word != field) {
  }
  std::size_t kilobytes = 0;
  file >> kilobytes;
  return kilobytes * 1024;
}

/// Like ulimit -v, at so many bytes more than the process has mapped.
class MemoryLimit {
 public:
  explicit MemoryLimit(std::size_t spare) {
    getrlimit(RLIMIT_AS, &before_);
    const rlimit limit{process_status("VmSize:") + spare, before_.rlim_max};
    REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0);
  }
  ~MemoryLimit() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

InteractionProblem interaction_search(int links) {
  Random random(1);
  const Structure receptor = random_molecule(random, 3000, {30, 25, 20}, {});
  const Structure ligand = random_molecule(random, 600, {18, 14, 10}, {});
  auto problem =
      interaction_problem(receptor, ligand, random_links(random, links, receptor, ligand),
                          {.voxel_spacing = links > 100 ? 3.0 : 1.0});
  problem.rotations = random.orbits(2);
  return problem;
}

DensityProblem density_search() {
  Random random(2);
  Map map{Grid<float>({100, 96, 90}), {{}, 2}};
  for (float& value : map.grid.values) value = static_cast<float>(random.between(0, 1));
  auto problem = density_problem(map, 8, random_molecule(random, 20'000, {50, 50, 45}, {}));
  problem.rotations = random.orbits(2);
  return problem;
}

template <class Problem>
void check_estimate(Problem problem) {
  for (const std::string& name : {std::string("cpu"), backend_names().back()}) {
    INFO(name);
    const auto backend = open_backend(name);
    malloc_trim(0);
    if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) {
      WARN("Skipped: this kernel cannot reset the peak of resident memory");
      return;
    }
    const std::size_t before = process_status("VmRSS:");
    scan(problem, backend, {2});
    const std::size_t taken = process_status("VmHWM:") - before;
    const std::size_t estimate = detail::scan_memory(*backend, problem, 2);
    CHECK(taken <= estimate);
    CHECK(taken >= estimate / 5);
    problem.rotations.orbit_size = 1;  // Enough for the plain back end, and far quicker.
  }
}

}  // namespace

TEST_CASE("a scan takes no more memory than its estimate, and not far less") {
  check_estimate(interaction_search(5));
  check_estimate(interaction_search(1000));
  check_estimate(density_search());
}

TEST_CASE("a scan that does not fit names the flag that would make it") {
  const InteractionProblem problem = interaction_search(5);
  const auto backend = open_backend();
  const std::size_t for_one = detail::scan_memory(*backend, problem, 1);
  const std::size_t for_two = detail::scan_memory(*backend, problem, 2);
  SECTION("fewer threads") {
    const MemoryLimit limit((for_one + for_two) / 2);
    CHECK_THROWS_WITH(scan(problem, backend, {2}), mentions("it fits with threads=1"));
  }
  SECTION("a coarser grid") {
    const MemoryLimit limit(for_one / 2);
    CHECK_THROWS_WITH(scan(problem, backend, {2}), mentions("use a larger voxel_size"));
  }
}

TEST_CASE("a map is not copied where there is no room for that") {
  Map map{Grid<float>({200, 200, 200}), {{}, 2}};
  map.grid.values.front() = map.grid.values.back() = 1;
  const Structure model = molecule_at({{}});
  const MemoryLimit limit(10'000'000);
  CHECK_THROWS_WITH(density_problem(map, 8, model), mentions("use a higher trimming_cutoff"));
  CHECK_THROWS_WITH(target_map(map, 8, {.trim = false}), mentions("leave out trim=False"));
  CHECK_THROWS_WITH(density_problem(map, 10, model), mentions("use a lower resampling_rate"));
}
#endif
