// Rotation sets and their rounding; the machine's limits; finding back ends.
#include <numeric>

#include "library/helpers.hpp"
#include "molecules.hpp"
#include "os/cgroups.hpp"
#include "plugin.hpp"
#include "rotations/orientation_sets.hpp"
#include "sixdock/detail/resample.hpp"
#include "sixdock/devices.hpp"
#include "sixdock/resources.hpp"

using namespace sixdock;
using namespace sixdock::testing;

TEST_CASE("each rotation set has Karney's size, and weights that average 1") {
  const std::vector<std::pair<double, std::size_t>> sizes{
      {360, 1},       {62.80, 24},     {44.48, 60},     {36.47, 216},   {27.78, 360},
      {20.83, 648},   {16.29, 1992},   {12.29, 4344},   {9.72, 7416},   {8.17, 12648},
      {7.40, 19560},  {6.60, 27672},   {6.48, 28824},   {5.75, 39384},  {5.27, 53256},
      {4.71, 70728},  {4.37, 89592},   {4.00, 113976},  {3.74, 141096}, {3.53, 170664},
      {3.26, 207576}, {2.903, 294024}, {2.497, 460344}, {2.024, 860424}};
  for (const auto& [angle, size] : sizes) {
    const RotationSet set = rotation_set(angle);
    CHECK(set.angle == angle);
    CHECK(set.size() == size);
    CHECK_NOTHROW(rotation_set(set.bases));  // It refuses a matrix that is no rotation.
    const double sum = std::accumulate(set.weights.begin(), set.weights.end(), 0.0);
    CHECK(std::abs(sum / set.weights.size() - RotationSet::weight_unit) <= 0.5);
    CHECK(*std::min_element(set.weights.begin(), set.weights.end()) > 260'000);
    CHECK(*std::max_element(set.weights.begin(), set.weights.end()) < 1'670'000);
  }
}

TEST_CASE("a set's angle is its covering radius") {
  for (const detail::CubeSetRecipe& recipe : detail::cube_set_recipes) {
    double radius = 0;
    for (const auto& cell : detail::base_cells(recipe, detail::base_points(recipe))) {
      radius = std::max(radius, cell.radius);
    }
    CHECK(radius == Approx(recipe.angle).margin(0.0051));  // 6.595 is listed as 6.60.
  }
}

TEST_CASE("the 600-cell's weights are those of its Voronoi cells") {
  auto all = detail::vertices_of_600_cell();
  const auto centres = detail::centres_of_600_cell(all);
  const auto cell = [&](const detail::Quaternion& q) {
    auto one_sign = all;
    std::erase_if(one_sign, [](const auto& other) { return !detail::leads(other); });
    return detail::voronoi_cell(q, one_sign, 0.8);
  };
  CHECK(cell(all[0]).radius == Approx(44.48).margin(0.005));
  all.insert(all.end(), centres.begin(), centres.end());
  const RotationSet set = rotation_set(27.78);
  CHECK(cell(all.front()).share * 360e6 == Approx(set.weights.front()).epsilon(5e-6));
  CHECK(cell(all.back()).share * 360e6 == Approx(set.weights.back()).epsilon(5e-6));
  CHECK(cell(all.back()).radius == Approx(27.78).margin(0.005));
}

TEST_CASE("the nearest set is picked, and the coarser on a tie") {
  CHECK(rotation_set(15).angle == 16.29);
  CHECK(rotation_set(10).angle == 9.72);
  CHECK(rotation_set(7).angle == 7.40);
  CHECK(rotation_set(6.54).angle == 6.60);
  CHECK(rotation_set(1e300).size() == 1);
  CHECK_THROWS_WITH(rotation_set(0), mentions("the angle"));
}

TEST_CASE("rotations keep their numbers, which stored results hold") {
  const auto is = [](double angle, std::size_t number, const detail::Quaternion& q) {
    const Mat3 a = rotation_set(angle).matrix(number);
    const Mat3 b = detail::to_matrix(detail::normalised(q));
    return length(a.x - b.x) + length(a.y - b.y) < 1e-12;
  };
  CHECK(is(20.83, 0, {1, {0, -0.33582, -0.33582}}));
  CHECK(is(20.83, 24, {1, {-0.33582, 0, -0.33582}}));
  CHECK(is(62.8, 4, {1, {-1, -1, -1}}));
  CHECK(is(44.48, 0, {}));
  CHECK(is(44.48, 12, {std::numbers::phi, {1, 0, 1 / std::numbers::phi}}));
}

TEST_CASE("a user's own rotations are checked") {
  const RotationSet set = Random(1).rotations(3);
  CHECK(set.size() == 3);
  CHECK(set.weight(2) == RotationSet::weight_unit);
  CHECK_THROWS_AS(rotation_set(std::vector<Mat3>{}), Error);
  for (const double bad : {-1.0, 1.001, std::nan("")}) {
    const Mat3 matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, bad}};
    CHECK_THROWS_WITH(rotation_set({identity_matrix, matrix}), mentions("index 1"));
  }
}

TEST_CASE("halves, and what is within 1e-6 of one, round away from zero") {
  const auto round = [](double x) {
    return detail::NearestPoint::round(std::llround(x * detail::NearestPoint::one));
  };
  for (const int sign : {1, -1}) {
    CHECK(round(sign * 0.5) == sign);
    CHECK(round(sign * 2.4999991) == sign * 3);
    CHECK(round(sign * 2.4999989) == sign * 2);
  }
}

TEST_CASE("a cgroup's limits include its parents'") {
  const Folder folder;
  const std::string root = folder.path().string();
  const cgroups::Process process{folder.path() / "cgroup", folder.path() / "mountinfo"};
  CHECK(cgroups::memory_limit(process) == cgroups::unlimited);
  SECTION("version 2") {
    folder.write("cgroup", "0::/job/step\n");
    folder.write("mountinfo", "30 20 0:2 / " + root + " rw shared:4 - cgroup2 cgroup2 rw\n");
    folder.write("job/cpu.max", "250000 100000\n");
    folder.write("job/memory.max", "9000\n");
    folder.write("job/step/cpu.max", "max 100000\n");
    folder.write("job/step/memory.max", "5000\n");
  }
  SECTION("version 1, in a container") {
    folder.write("cgroup", "5:cpuset:/other\n4:memory:/box/job\n3:cpu,cpuacct:/box/job\n");
    folder.write("mountinfo", "3 2 0:2 /box " + root + "/c rw - cgroup cgroup rw,cpu,cpuacct\n" +
                                  "4 2 0:3 /box " + root + "/m rw - cgroup cgroup rw,memory\n");
    folder.write("c/cpu.cfs_quota_us", "-1\n");
    folder.write("c/cpu.cfs_period_us", "100000\n");
    folder.write("c/job/cpu.cfs_quota_us", "125000\n");
    folder.write("c/job/cpu.cfs_period_us", "50000\n");
    folder.write("m/memory.limit_in_bytes", "5000\n");
    folder.write("m/job/memory.limit_in_bytes", "9223372036854771712\n");
  }
  CHECK(cgroups::cpu_quota(process) == 2.5);
  CHECK(cgroups::memory_limit(process) == 5000);
}

TEST_CASE("work that is too large for memory is refused with its remedy") {
  CHECK(available_cores() >= 1);
  CHECK_NOTHROW(detail::require_memory(detail::spare_memory() / 2, ""));
  CHECK_THROWS_WITH(detail::require_memory(available_memory() + 1, "use less"),
                    mentions("; use less"));
  CHECK(error_kind([] { detail::require_memory(available_memory() + 1, ""); }) ==
        Error::Kind::memory);
}

TEST_CASE("a back end that can't be had says why") {
  CHECK_THROWS_WITH(open_backend("../fast"), mentions("cpu, fftw, cuda or opencl"));
  CHECK(error_kind([] { open_backend("../fast"); }) == Error::Kind::input);
  CHECK(error_kind([] { open_backend("cpu:avx4096"); }) == Error::Kind::device);

  const Folder folder;
  folder.write("libsixdock_cuda.so", "not a library");
  setenv("SIXDOCK_PLUGIN_DIR", folder.path().c_str(), 1);
  CHECK_THROWS_WITH(open_backend("cuda"), mentions("install the CUDA Toolkit"));
  CHECK_THROWS_WITH(open_backend("cuda:1"), mentions(folder.path() / "libsixdock_cuda.so"));
  CHECK(error_kind([] { open_backend("cuda"); }) == Error::Kind::device);
  CHECK(error_kind([] { list_devices("cuda"); }) == Error::Kind::device);
  unsetenv("SIXDOCK_PLUGIN_DIR");

  std::shared_ptr<const Backend> backend;
  const auto refuse = [](const std::string& argument) -> std::shared_ptr<const Backend> {
    throw Error("no device " + argument);
  };
  CHECK_THROWS_WITH(plugin::serve(version, "3", &backend, refuse), "no device 3");
  CHECK_THAT(plugin::serve("0.0.0", "", &backend, refuse), mentions("another version"));
#ifdef SIXDOCK_HAS_FFTW
  CHECK(open_backend("fftw")->description().starts_with("fftw"));
  CHECK_THROWS_WITH(open_backend("fftw:x"),
                    mentions("the fftw back end") && mentions("no variant 'x'"));
  CHECK(error_kind([] { open_backend("fftw:x"); }) == Error::Kind::input);
#endif
}
