// What is particular to the GPU pipeline. It runs on the GPU back ends that SIXDOCK_TEST_BACKENDS
// names, and is checked against `cpu`.
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "catch.hpp"
#include "gpu/backend.hpp"
#include "gpu/boxes.hpp"
#include "gpu/groups.hpp"
#include "gpu/self_check.hpp"
#include "interaction/analyser.hpp"
#include "plates.hpp"
#include "sixdock/scan.hpp"

using namespace sixdock;
using gpu::CheckSize;
using testing::block;
using testing::plates;

namespace {

std::vector<std::string> gpu_backends() {
  const char* chosen = std::getenv("SIXDOCK_TEST_BACKENDS");
  std::istringstream list(chosen == nullptr ? "" : chosen);
  std::vector<std::string> names;
  for (std::string name; std::getline(list, name, ',');) {
    if (name == "cuda" || name == "opencl") names.push_back(name);
  }
  return names;
}

std::size_t resident_bytes() {
  std::size_t all = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> all >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace

TEST_CASE("settings follow the colon in a back end's name") {
  const gpu::Settings settings = gpu::parse_settings("0:1,batch=64,gpu,2");
  CHECK(settings.devices == std::vector<std::string>{"0:1", "2"});
  CHECK(settings.batch_size == 64);
  CHECK(settings.gpus_only);
  CHECK_FALSE(gpu::parse_settings("").batch_size);
  for (const char* bad : {"batch=", "batch=-1", "batch=4x", "batch=99999999999"}) {
    CHECK_THROWS_WITH(gpu::parse_settings(bad), mentions("batch size"));
  }
  CHECK_THROWS_WITH(list_devices("cpu"), mentions("only the cuda and opencl"));
}

TEST_CASE("boxes are added for as long as one saves more than its price") {
  std::vector<Int3> shapes(10, {99, 40, 40});
  shapes.push_back({40, 40, 97});
  const Int3 all{100, 40, 98};
  // A second box saves 2.3 million points. The first may then shrink, at no further price.
  CHECK(gpu::choose_boxes(shapes, {.plans = 3e6}) == std::vector{all});
  CHECK(gpu::choose_boxes(shapes, {.set_up = 20}) == std::vector{all});
  CHECK(gpu::choose_boxes(shapes, {.plans = 2e6}) ==
        std::vector<Int3>{{100, 40, 40}, {40, 40, 98}});
  const std::vector<Int3> rods{{300, 16, 16}, {16, 300, 16}, {16, 16, 300}};
  CHECK(gpu::choose_boxes(rods, {.plans = 1e9}).size() == 3);
  CHECK(volume(gpu::largest(gpu::choose_boxes(rods, {.plans = 1e9}))) == 300 * 16 * 16);
  CHECK(gpu::tightest({all, {100, 40, 40}}, {99, 40, 41}) == 0);
  CHECK(gpu::tightest({all, {100, 40, 40}}, {99, 40, 40}) == 1);
}

TEST_CASE("groups hold each rotation once, and are as large as the box allows") {
  const auto [box, count] = GENERATE(std::pair{Int3{4, 5, 6}, 6U}, std::pair{Int3{4, 4, 6}, 3U},
                                     std::pair{Int3{4, 5, 4}, 3U}, std::pair{Int3{4, 5, 5}, 3U},
                                     std::pair{Int3{4, 4, 4}, 1U});
  const RotationSet set = gpu::sample_density_problem(CheckSize::tiny).rotations;
  const gpu::Groups shared(set, {Vec3{}}, 1, gpu::swaps_of(box));
  CHECK(shared.size() == count);
  for (const gpu::Groups& groups : {shared, shared.one_by_one()}) {
    std::vector<int> times(24);
    for (const gpu::kernels::Group& group : groups.of_unit(0)) {
      for (std::size_t swap = 0; swap < groups.swaps().size(); ++swap) {
        for (int turn = 0; turn < groups.turns(); ++turn) ++times.at(group.swapped[swap] + turn);
      }
    }
    CHECK(times == std::vector<int>(24, 1));
  }
}

TEST_CASE("opening a device runs every kernel, and checks the results", "[kernels]") {
  for (const std::string& name : gpu_backends()) {
    CHECK_THAT(open_backend(name)->description(), mentions(name + " (device "));
  }
}

TEST_CASE("one rotation is found again without packing", "[kernels]") {
  InteractionProblem problem = plates(30);
  problem.rotations = {.bases = {identity_matrix}, .weights = {1}};
  for (const std::string& name : gpu_backends()) {
    CHECK(scan(problem, open_backend(name)) == scan(problem));
  }
}

TEST_CASE("an error keeps its kind on the way out of a plug-in") {
  for (const std::string& name : gpu_backends()) {
    CHECK(error_kind([&] { open_backend(name + ":no-such-device"); }) == Error::Kind::device);
    CHECK(error_kind([&] { open_backend(name + ":batch=x"); }) == Error::Kind::input);
  }
}

// compute-sanitizer counts any call that fails as an error, so it must leave this one out.
TEST_CASE("an allocation that fails is a lack of memory", "[failing-call]") {
  for (const std::string& name : gpu_backends()) {
    const auto device = gpu::driver(name).open(0);
    const auto queue = device->queue();
    CHECK(error_kind([&] { queue->allocate(std::size_t{1} << 50); }) == Error::Kind::memory);
  }
}

TEST_CASE("a rod gets several boxes, and the same counts") {
  InteractionProblem problem = gpu::sample_interaction_problem(CheckSize::tiny);
  problem.ligand = block({-7, 0, -1}, {15, 2, 2});
  problem.min_contact = GENERATE(0, 3);
  for (const std::string& name : gpu_backends()) {
    const auto backend = gpu::open(name, gpu::driver(name), {.batch_size = 8, .plan_cost = 0});
    CHECK(scan(problem, backend) == scan(problem));
  }
}

TEST_CASE("results do not depend on the size of a batch") {
  InteractionProblem complexes = gpu::sample_interaction_problem(CheckSize::tiny);
  DensityProblem fit = gpu::sample_density_problem(CheckSize::tiny);
  ScoredProblem sums = gpu::sample_scored_problem(CheckSize::tiny);
  complexes.rotations = fit.rotations = sums.rotations =
      gpu::sample_density_problem(CheckSize::thorough).rotations;
  for (const std::string& name : gpu_backends()) {
    const auto least = open_backend(name + ":batch=0");
    const auto uneven = open_backend(name + ":batch=20");
    CHECK(scan(complexes, least) == scan(complexes, uneven));
    CHECK(scan(fit, least) == scan(fit, uneven));
    CHECK(scan(sums, least) == scan(sums, uneven));
  }
}

TEST_CASE("groups whose packed counts overflow are found again, among others that do not") {
  InteractionProblem problem = plates(GENERATE(0, 30));
  SECTION("in a plain search") {}
  SECTION("for an analyser") {
    problem.restraints[0].pairs.resize(9, problem.restraints[1].pairs[0]);
    REQUIRE(analysis::needs_analyser(problem));
  }
  for (const std::string& name : gpu_backends()) {
    CHECK(scan(problem, open_backend(name + ":batch=16"), {3}) == scan(problem));
  }
}

TEST_CASE("a scan starts clean, after a finished one and after an abandoned one") {
  const auto check = [](const auto& problem, const std::shared_ptr<const Backend>& backend) {
    const auto plan = backend->plan(problem);
    const auto scan_first_unit = [&] {
      auto worker = plan->worker(0);
      worker->scan(0, {});
      return worker;
    };
    const auto expected = scan_first_unit()->finish();
    CHECK(scan_first_unit()->finish() == expected);
    scan_first_unit();
    CHECK(scan_first_unit()->finish() == expected);
  };
  for (const std::string& name : gpu_backends()) {
    const auto backend = open_backend(name);
    check(gpu::sample_interaction_problem(CheckSize::tiny), backend);
    check(gpu::sample_density_problem(CheckSize::tiny), backend);
    check(gpu::sample_scored_problem(CheckSize::tiny), backend);
  }
}

TEST_CASE("weighted sums carry past 64 bits") {
  for (const std::string& name : gpu_backends()) {
    const auto device = gpu::driver(name).open(0);
    const auto queue = device->queue();
    const auto sums = gpu::upload(*queue, std::vector<gpu::kernels::WideSum>{{~0ULL - 5, 7}});
    const auto tallies = gpu::upload(*queue, std::vector<gpu::kernels::Uint>{1U << 30});
    const auto groups = gpu::upload(*queue, std::vector<gpu::kernels::Group>{{.weight = 1U << 20}});
    gpu::launch(*queue, gpu::Kernel::weigh_tallies, 1, 1, sums, tallies, 1, groups, 1, 1);
    const auto sum = gpu::download<gpu::kernels::WideSum>(*queue, *sums, 1).front();
    CHECK(sum.low == (1ULL << 50) - 6);
    CHECK(sum.high == 8);
  }
}

TEST_CASE("two blocks of millions of voxels are counted exactly", "[.][large]") {
  InteractionProblem problem = gpu::sample_interaction_problem(CheckSize::tiny);
  problem.rotations = {.bases = {identity_matrix}, .weights = {1}};
  problem.shape = {300, 300, 300};
  problem.reach = problem.core = block({75, 75, 75}, {150, 150, 150});
  problem.ligand = block({-70, -70, -70}, {140, 140, 140});
  problem.restraints.clear();
  problem.max_clash = 2'000'001;
  problem.min_contact = 1'000;
  std::vector<int> overlaps(300);  // Along one axis.
  for (int t = 0; t < 300; ++t) {
    overlaps[t] = std::max(std::min(t + 70, 225) - std::max(t - 70, 75), 0);
  }
  std::size_t expected = 0;
  detail::for_each_point(problem.shape, [&](const Int3& t) {
    const int overlap = overlaps[t.x] * overlaps[t.y] * overlaps[t.z];
    if (overlap >= problem.min_contact && overlap <= problem.max_clash) ++expected;
  });
  for (const std::string& name : gpu_backends()) {
    CHECK(static_cast<std::size_t>(scan(problem, open_backend(name)).count[0]) == expected);
  }
}

TEST_CASE("a device works where numbers are written with commas", "[.][locale]") {
  REQUIRE(std::setlocale(LC_NUMERIC, "de_DE.UTF-8") != nullptr);
  for (const std::string& name : gpu_backends()) CHECK_NOTHROW(open_backend(name));
  CHECK(std::string(std::localeconv()->decimal_point) == ",");
  std::setlocale(LC_NUMERIC, "C");
}

TEST_CASE("a thousand searches take no more memory than a hundred", "[.][leaks]") {
  auto complexes = gpu::sample_interaction_problem(CheckSize::tiny);
  auto fit = gpu::sample_density_problem(CheckSize::tiny);
  for (const std::string& name : gpu_backends()) {
    const auto backend = open_backend(name);
    const auto device = gpu::driver(name).open(0);
    const auto search = [&](int times) {
      for (int i = 0; i < times; i += 2) {
        scan(complexes, backend);
        scan(fit, backend);
      }
    };
    search(100);
    const std::size_t resident = resident_bytes();
    const std::size_t free = device->queue()->free_memory();
    search(900);
    // The least buffer of boxes is 192 KiB: losing one in each search would be 170 MiB.
    constexpr std::size_t slack = std::size_t{16} << 20;
    CHECK(resident_bytes() < resident + slack);
    CHECK(device->queue()->free_memory() + slack > free);
  }
}
