// What only a stand-in can show: busy, faulty and full GPUs, failing calls, and leaks.
#include <algorithm>
#include <future>

#include "catch.hpp"
#include "gpu/any.hpp"
#include "gpu/plates.hpp"
#include "gpu/self_check.hpp"
#include "machine.hpp"
#include "sixdock/rotations.hpp"
#include "sixdock/scan.hpp"

using namespace sixdock;
using gpu::CheckSize;
using stand_in::Kind;
using stand_in::machine;

namespace {

void install(std::vector<stand_in::Gpu> gpus) {
  REQUIRE(machine().live_objects == 0);
  machine() = {.gpus = std::move(gpus)};
}

std::shared_ptr<const Backend> open_cuda(const std::string& settings = "") {
  return gpu::open("cuda", *sixdock_gpu_driver_v2(version), gpu::parse_settings(settings));
}

std::shared_ptr<const Backend> open_any(std::vector<std::string>& warnings) {
  const auto drivers = [](const std::string& name) -> const gpu::Driver& {
    if (name != "cuda") throw Error("it was not built");
    return *sixdock_gpu_driver_v2(version);
  };
  return gpu::open_any(drivers, {}, [&](Severity, const auto& line) { warnings.push_back(line); });
}

const InteractionProblem complexes = gpu::sample_interaction_problem(CheckSize::thorough);
const DensityProblem fit = gpu::sample_density_problem(CheckSize::thorough);
const ScoredProblem sums = gpu::sample_scored_problem(CheckSize::thorough);

/// With a restraint of so many pairs that the host must tally it.
InteractionProblem analysed(InteractionProblem problem) {
  problem.restraints[0].pairs.resize(9, problem.restraints[1].pairs[0]);
  return problem;
}

DensityProblem fit_in(const Int3& box) {
  DensityProblem problem = fit;
  problem.target.shape = box;
  problem.target.values.resize(volume(box));
  problem.candidates.resize(volume(box));
  return problem;
}

/// Of a scan that is already set up.
template <class Problem>
stand_in::Traffic traffic_of(const Problem& problem, const std::string& settings) {
  install({{}});
  const Scanner scanner(problem, open_cuda(settings), {1});
  scanner.scan({});
  machine().gpus[0].traffic = {};
  scanner.scan(all_units(problem));
  return machine().gpus[0].traffic;
}

}  // namespace

TEST_CASE("a machine without a usable GPU says why") {
  install({});
  CHECK_THROWS_WITH(open_cuda(), mentions("no NVIDIA GPU") || mentions("CUDA_VISIBLE_DEVICES"));
  machine().driver_version = 0;
  CHECK_THROWS_WITH(open_cuda(), mentions("no NVIDIA driver"));
  CHECK(error_kind([] { open_cuda(); }) == Error::Kind::device);
  machine().driver_version = 10020;
  CHECK_THROWS_WITH(open_cuda(), mentions("runs CUDA 10.2 at most"));
  install({{Kind::too_old}, {Kind::busy}});
  CHECK_THROWS_WITH(open_cuda(), mentions("no code for sm_37") && mentions("busy"));
  CHECK(sixdock_gpu_driver_v2("0.0.0") == nullptr);
}

TEST_CASE("listing devices, or using one, touches no other") {
  install({{}, {}, {}});
  const auto devices = sixdock_gpu_driver_v2(version)->devices();
  REQUIRE(devices.size() == 3);
  CHECK(devices[2].id == "2");
  CHECK(devices[2].clock == 1500);
  scan(complexes, open_cuda("1"));
  CHECK_FALSE(machine().gpus[0].touched);
  CHECK(machine().gpus[1].touched);
  CHECK_FALSE(machine().gpus[2].touched);
  CHECK_THROWS_WITH(open_cuda("3"), mentions("no device '3'") && mentions("device 2, Stand-in"));
  CHECK(error_kind([] { open_cuda("3"); }) == Error::Kind::device);
}

TEST_CASE("a busy or wrong GPU is skipped, unless it was named") {
  install({{Kind::busy}, {}, {.transform_gain = 1.01F}});
  CHECK_THAT(open_cuda()->description(), mentions("cuda (device 1, Stand-in; skipped device 0") &&
                                             mentions("skipped device 2"));
  CHECK(scan(complexes, open_cuda()) == scan(complexes));
  CHECK_THROWS_WITH(open_cuda("0,1"), mentions("device 0, Stand-in: it is busy"));
  CHECK_THROWS_WITH(open_cuda("2"), mentions("is wrong"));
  CHECK(error_kind([] { open_cuda("0"); }) == Error::Kind::device);
  CHECK(error_kind([] { open_cuda("2"); }) == Error::Kind::device);
}

TEST_CASE("a transform that is wrong only at the search's own size is caught") {
  install({{.transform_gain = 1.01F, .sound_up_to = 16 * 16 * 16}});
  const auto backend = open_cuda();
  CHECK_THROWS_WITH(scan(fit, backend), mentions("transform of 45 x 28 x 30 points is wrong"));
  CHECK(error_kind([&] { scan(fit, backend); }) == Error::Kind::device);
}

TEST_CASE("counts that do not round safely are refused") {
  install({{}});
  const Scanner scanner(complexes, open_cuda());
  scanner.scan({0});
  // A whole gain leaves integers, and columns that sum to zero. Only their total is wrong.
  machine().gpus[0].transform_gain = GENERATE(1.01F, 0.0F, 2.0F);
  CHECK_THROWS_WITH(scanner.scan({1}), mentions("too coarse"));
  CHECK(error_kind([&] { scanner.scan({1}); }) == Error::Kind::device);
}

TEST_CASE("several GPUs give what one gives") {
  install({{}, {}, {}});
  CHECK(scan(complexes, open_cuda()) == scan(complexes, open_cuda("2")));
  CHECK(scan(fit, open_cuda()) == scan(fit, open_cuda("2")));
  for (const auto& gpu : machine().gpus) CHECK(gpu.planned_batches.size() >= 6);
}

TEST_CASE("the batch size is as asked, in groups of four rotations") {
  const auto [asked, slots] = GENERATE(std::pair{0, 1}, std::pair{28, 7}, std::pair{100000, 42});
  install({{}});
  scan(fit, open_cuda("batch=" + std::to_string(asked)));
  CHECK(machine().gpus[0].planned_batches.back() ==
        6 * slots);  // Four rotations have six products.
}

TEST_CASE("four rotations take five transforms to count complexes, and nine more if they fail") {
  CHECK(traffic_of(complexes, "batch=24").transforms == 168 / 4 * 5);
  CHECK(traffic_of(testing::plates(30), "batch=0").transforms == 18 * 5 + 2 * 9);
}

TEST_CASE("packing is given up where it always fails") {
  InteractionProblem problem = testing::plates(30);
  problem.rotations = rotation_set(std::vector<Mat3>(60, identity_matrix));
  // One rotation takes 2 transforms packed, and 3 not.
  const std::size_t tried = (traffic_of(problem, "batch=0").transforms - 60 * 3) / 2;
  CHECK(tried > 0);
  CHECK(tried < 20);
}

TEST_CASE("a fit takes 1.5 transforms back, and shares those forward as far as its box allows") {
  const auto [box, sharing] =
      GENERATE(std::pair{Int3{20, 18, 16}, 4U}, std::pair{Int3{20, 18, 20}, 8U},
               std::pair{Int3{18, 18, 18}, 24U});
  const DensityProblem problem = fit_in(box);
  CHECK(traffic_of(problem, "batch=28").transforms == 168 * 3 / 2 + 168 / sharing * 2);
  CHECK(gpu::agree(scan(problem, open_cuda()), scan(problem)));
}

TEST_CASE("a scored scan takes half a transform back, and one forward for each channel and group") {
  // The fields go with each batch, as one group more.
  CHECK(traffic_of(sums, "batch=28").transforms == 168 / 2 + (168 / 4 + 6) * 2);
}

TEST_CASE("a scan in a box that was met before plans and allocates nothing, in few launches") {
  install({{}});
  const auto backend = open_cuda();
  const stand_in::Gpu& gpu = machine().gpus[0];
  const auto scan_all = [&] {
    return std::tuple(scan(complexes, backend), scan(fit, backend), scan(sums, backend));
  };
  const auto first = scan_all();
  scan_all();
  const auto made = [&] { return std::pair(gpu.planned_batches.size(), gpu.allocations); };
  const auto before = made();
  CHECK((scan_all() == first));
  machine().gpus[0].traffic = {};
  ScoredProblem other = sums;
  other.channels[1].points.pop_back();
  CHECK(gpu::agree(scan(other, backend), scan(other)));
  CHECK(made() == before);
  CHECK(gpu.traffic.launches < 20);
}

TEST_CASE("many threads share a device, and its few queues") {
  install({{}});
  const auto backend = open_cuda();
  const ScoredProblem small = gpu::sample_scored_problem(CheckSize::tiny);
  const ScoredPartial expected = scan(small, backend);
  std::vector<std::future<ScoredPartial>> found(12);
  for (auto& one : found)
    one = std::async(std::launch::async, [&] { return scan(small, backend); });
  for (auto& one : found) CHECK(one.get() == expected);
}

TEST_CASE("what is kept makes way for a scan that needs the memory") {
  install({{}});
  const auto backend = open_cuda("batch=168");
  scan(fit, backend);
  machine().gpus[0].memory = machine().gpus[0].allocated;
  CHECK(scan(complexes, backend) == scan(complexes));
  CHECK(machine().gpus[0].planned_batches.back() > 4);  // What is idle counts as free.
}

TEST_CASE("work too small to pay stays on the CPU, if the choice was left open") {
  install({{}});
  std::vector<std::string> warnings;
  const auto backend = open_any(warnings);
  const auto launches_for = [&](const auto& problem) {
    machine().gpus[0].traffic = {};
    Scanner(problem, backend).scan({0});
    return machine().gpus[0].traffic.launches;
  };
  CHECK(launches_for(complexes) == 0);
  CHECK(launches_for(analysed(complexes)) == 0);
  CHECK(launches_for(fit) == 0);
  CHECK(launches_for(sums) == 0);
  CHECK_FALSE(machine().gpus[0].touched);
  CHECK_THAT(backend->description(), mentions("too little work for a GPU"));
  ScoredProblem of_a_screen = sums;
  of_a_screen.is_one_of_many = true;
  CHECK(launches_for(of_a_screen) > 0);
  DensityProblem fine = fit;
  fine.rotations = rotation_set(5);
  CHECK(launches_for(fine) > 0);
  CHECK(launches_for(fit) == 0);
  CHECK(backend->description() == "cuda (device 0, Stand-in)");
  CHECK(warnings.empty());
}

TEST_CASE("if the choice was left open, a missing or unusable GPU is one warning") {
  std::vector<std::string> warnings;
  ScoredProblem of_a_screen = sums;
  of_a_screen.is_one_of_many = true;
  const bool is_listed = GENERATE(false, true);
  install(std::vector<stand_in::Gpu>(is_listed ? 1 : 0, {.transform_gain = 1.01F}));
  const auto backend = open_any(warnings);
  CHECK(warnings.empty() == is_listed);
  for (int i = 0; i < 2; ++i) CHECK(gpu::agree(scan(of_a_screen, backend), scan(sums)));
  REQUIRE(warnings.size() == 1);
  CHECK_THAT(warnings[0], mentions("NO USABLE GPU") && mentions("it was not built"));
  if (is_listed) CHECK_THAT(warnings[0], mentions("is wrong"));
  CHECK(backend->description() == open_backend("cpu")->description());
}

TEST_CASE("the device is not left idle until a scan ends") {
  const auto check = [](const auto& problem) {
    const stand_in::Traffic traffic = traffic_of(problem, "batch=0");
    CHECK(traffic.waits <= 4);  // For the results.
    CHECK(traffic.stalls <= 1);
  };
  check(complexes);
  check(analysed(complexes));
  check(fit);
  check(sums);
}

TEST_CASE("setting up copies the bodies to the device, and no box") {
  install({{}});
  const auto backend = open_cuda();
  stand_in::Gpu& gpu = machine().gpus[0];
  gpu.traffic = {};
  const auto plan = backend->plan(complexes);
  plan->worker(0);
  const std::size_t bodies = complexes.core.grid.values.size() +
                             complexes.reach.grid.values.size() +
                             complexes.ligand.grid.values.size();
  CHECK(gpu.traffic.copied < bodies + 8192);  // With tables that are as long as a box's sides.
}

TEST_CASE("a batch stays in half the cache with all its buffers") {
  const auto check = [](const auto& problem) {
    std::vector<std::size_t> allocated;
    for (const int mebibytes : {32, 64}) {
      install({{.cache = mebibytes << 20}});
      const Scanner scanner(problem, open_cuda());
      scanner.scan({});
      // The stand-in's work area is as large as the largest transform, but need not be cached.
      allocated.push_back(machine().gpus[0].allocated - machine().gpus[0].largest_work_area);
    }
    CHECK(allocated[0] < allocated[1]);
    CHECK(allocated[1] < (32 + 2) << 20);  // The spectra and results take less than 2 MiB.
  };
  check(complexes);
  check(fit);
}

TEST_CASE("a fault of cuFFT is reported as one, with the versions") {
  const auto check_fault = [](const std::string& action, const auto& call) {
    const std::string driver = "driver for CUDA " + std::to_string(CUDART_VERSION / 1000) + ".9";
    CHECK_THROWS_WITH(call(), mentions("device 0, Stand-in: cuFFT could not " + action +
                                       ": CUFFT_INTERNAL_ERROR") &&
                                  mentions(driver) && mentions("cuFFT 11.2.3"));
    CHECK(error_kind(call) == Error::Kind::device);
  };
  const auto check = [&](const auto& problem) {
    install({{}});
    machine().driver_version = CUDART_VERSION / 1000 * 1000 + 90;
    const auto backend = open_cuda();
    machine().gpus[0].planning = CUFFT_INTERNAL_ERROR;
    check_fault("plan a transform", [&] { scan(problem, backend); });
    check_fault("plan a transform", [] { open_cuda(); });

    machine().gpus[0].planning = CUFFT_SUCCESS;
    const Scanner scanner(problem, backend);
    scanner.scan({});
    machine().gpus[0].execution = CUFFT_INTERNAL_ERROR;
    machine().gpus[0].memory = machine().gpus[0].allocated;
    check_fault("run a transform", [&] { scanner.scan({0}); });
  };
  check(complexes);
  check(analysed(complexes));
  check(fit);
}

TEST_CASE("a plan that fails on a full GPU is a lack of memory") {
  install({{}});
  const auto backend = open_cuda();
  SECTION("where cuFFT says so") {
    machine().gpus[0].planning = CUFFT_ALLOC_FAILED;
  }
  SECTION("and where it does not") {
    machine().gpus[0].planning = CUFFT_INTERNAL_ERROR;
    machine().gpus[0].memory = 20 << 20;
  }
  CHECK_THROWS_WITH(scan(fit, backend), mentions("too little free") && mentions("CUFFT_"));
  CHECK(error_kind([&] { scan(fit, backend); }) == Error::Kind::memory);
}

TEST_CASE("short of memory, the batch shrinks, and then the search is refused") {
  install({{}});
  std::shared_ptr<const Backend> backend;
  // Anew each time, since a back end keeps what it has allocated.
  const auto open_with = [&](std::size_t bytes) {
    backend.reset();
    machine().gpus[0].memory = bytes;
    backend = open_cuda("batch=168");
  };
  const InteractionPartial expected = scan(complexes);
  std::vector<int> batches;
  for (const std::size_t mebibytes : {400, 30, 8, 4}) {
    open_with(mebibytes << 20);
    CHECK(scan(complexes, backend) == expected);
    batches.push_back(machine().gpus[0].planned_batches.back());
  }
  CHECK(std::is_sorted(batches.rbegin(), batches.rend()));
  CHECK(batches.front() == 168);
  CHECK(batches.end()[-2] == 4);
  CHECK(batches.back() == 1);
  CHECK(scan(analysed(complexes), backend) == scan(analysed(complexes)));
  open_with(3400 << 10);
  CHECK(gpu::agree(scan(fit, backend), scan(fit)));
  CHECK(machine().gpus[0].planned_batches.back() == 2);
  open_with(1 << 20);
  CHECK_THROWS_WITH(scan(complexes, backend),
                    mentions("too little free") && mentions("voxel_size"));
  CHECK_THROWS_WITH(scan(fit, backend), mentions("too little free") && mentions("resampling_rate"));
  CHECK(error_kind([&] { scan(fit, backend); }) == Error::Kind::memory);
  backend.reset();
  machine().gpus[0].memory = 1 << 10;
  CHECK(error_kind([] { open_cuda(); }) == Error::Kind::memory);
  CHECK(machine().live_objects == 0);
}

TEST_CASE("an allocation that fails although memory seemed free halves the batch") {
  install({{}});
  const auto backend = open_cuda("batch=168");
  DensityProblem bulky = fit;  // Its model is on the device too, and takes over half of it.
  bulky.pattern = {{}, Grid<float>({128, 128, 128})};
  bulky.weights = bulky.pattern;
  machine().gpus[0].memory = 24 << 20;
  scan(bulky, backend);
  CHECK(machine().gpus[0].planned_batches.back() == 6 * 1);  // After 5 and 2 slots.
}

TEST_CASE("whichever call fails, the error is reported and nothing leaks") {
  int failures = 0;
  for (int call = 1;; ++call) {
    install({{}});
    machine().calls_until_failure = call;
    try {
      open_cuda();  // This runs a search of each kind.
      REQUIRE(machine().calls_until_failure > 0);
      break;
    } catch (const Error& error) {
      REQUIRE_THAT(error.what(), mentions("could not"));
      REQUIRE(error.kind != Error::Kind::input);
      ++failures;
    }
  }
  CHECK(failures > 100);
}

TEST_CASE("a thousand searches leave nothing behind") {
  install({{}});
  auto backend = open_cuda();
  auto small_complexes = gpu::sample_interaction_problem(CheckSize::tiny);
  auto small_fit = gpu::sample_density_problem(CheckSize::tiny);
  small_complexes.rotations.orbit_size = small_fit.rotations.orbit_size = 1;
  const auto search = [&](int times) {
    for (int i = 0; i < times; i += 2) {
      scan(small_complexes, backend);
      scan(small_fit, backend);
    }
    return std::pair(machine().live_objects, machine().gpus[0].allocated);
  };
  const auto after_a_few = search(20);
  CHECK(search(980) == after_a_few);
  backend.reset();
  CHECK(machine().live_objects == 0);
  CHECK(machine().gpus[0].allocated == 0);
}
