// The loops that read, blur and filter a map, against plain sums in double precision.
#include <complex>
#include <cstring>
#include <numbers>

#include "catch.hpp"
#include "cpu/instruction_sets.hpp"
#include "fit/low_pass.hpp"
#include "fit/spectrum.hpp"
#include "molecules.hpp"
#include "rigid/interpolated_map.hpp"
#include "sixdock/detail/resample.hpp"

using namespace sixdock;
using namespace sixdock::rigid;
using namespace sixdock::testing;

namespace {

Grid<float> noise(Random& random, const Int3& shape) {
  Grid<float> grid(shape);
  for (float& value : grid.values) value = static_cast<float>(random.between(-1, 1));
  return grid;
}

/// Some lie outside the maps of these tests.
WeightedPoints scattered(Random& random, int count) {
  WeightedPoints points;
  for (int i = 0; i < count; ++i) {
    points.add(random.within({12, 12, 12}), static_cast<float>(random.between(0, 1)));
  }
  return points;
}

double catmull_rom(double x) {
  x = std::abs(x);
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((2.5 - 0.5 * x) * x - 4) * x + 2 : 0;
}

double wave(const Int3& k, const Int3& t, const Int3& shape) {
  double turns = 0;
  for (int a = 0; a < 3; ++a) turns += static_cast<double>(k[a] * t[a]) / shape[a];
  return std::cos(2 * std::numbers::pi * turns + 0.4);
}

}  // namespace

TEST_CASE("a map is read between its voxels by the Catmull-Rom spline, and is zero outside") {
  Random random(8);
  const Map map{noise(random, {9, 12, 7}), {{-3, 2, 1}, 1.3}};
  const WeightedPoints points = scattered(random, GENERATE(1, 15, 16, 17, 100));
  const Pose pose{random.rotation(), {2, 9, 5}};
  const InterpolatedMap field(map);
  const std::vector<float> values = field.at(points, pose);
  REQUIRE(values.size() == points.size());
  double sum = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3 place = (pose(points.offset(i)) - map.lattice.origin) / map.lattice.spacing;
    double expected = 0;
    for_each_point(map.grid.shape, [&](const Int3& t) {
      const Vec3 off = place - to_vec3(t);
      expected += map.grid[t] * catmull_rom(off.x) * catmull_rom(off.y) * catmull_rom(off.z);
    });
    CHECK(values[i] == Approx(expected).margin(1e-5));
    sum += points.weight(i) * expected;
  }
  CHECK(field.sum(points, pose).value == Approx(sum).margin(1e-4));
}

TEST_CASE("two maps whose voxels alternate are each read trilinearly") {
  Random random(9);
  const Patch<float> first{{}, noise(random, {41, 42, 43})};
  const Patch<float> second{{}, noise(random, first.grid.shape)};
  std::vector<float> both;
  for (std::size_t i = 0; i < first.grid.values.size(); ++i) {
    both.insert(both.end(), {first.grid.values[i], second.grid.values[i]});
  }
  const WeightedPoints points = scattered(random, 37);
  const Pose pose{random.rotation(), {26, 26, 26}};
  std::array<cpu::Moments, 2> sums{};
  map_kernels().sum_two(points.posed(pose, {{}, 1.3}, first.grid.shape), both.data(), sums.data());
  Vec3 expected;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3 place = pose(points.offset(i)) / 1.3;
    expected = expected +
               Vec3{interpolate(first, place), interpolate(second, place), 0} * points.weight(i);
  }
  CHECK(sums[0].value == Approx(expected.x).margin(1e-4));
  CHECK(sums[1].value == Approx(expected.y).margin(1e-4));
}

TEST_CASE("every instruction set reads and mixes a map to the same bits") {
  Random random(10);
  const Grid<float> voxels = noise(random, {64, 19, 17});
  const WeightedPoints points = scattered(random, GENERATE(3, 32, 75));
  const Pose pose{random.rotation(), {9, 9, 9}};
  cpu::PosedPoints posed = points.posed(pose, {{}, 1.1}, {16, 19, 17});
  posed.channels = voxels.values.data();
  const auto results = [&](const cpu::MapKernels& kernels) {
    std::array<cpu::Moments, 4> sums{};
    kernels.sum_two(posed, voxels.values.data(), sums.data());
    kernels.sum_cubic(posed, voxels.values.data(), &sums[2]);
    kernels.sum_channels(posed, voxels.values.data(), &sums[3]);
    std::vector<float> values(5 * posed.count + sizeof sums / sizeof(float));
    kernels.read_cubic(posed, voxels.values.data(), values.data(), true);
    kernels.mix_rows({points.weights().data(), 3, voxels.values.data(), 100, 0.3F,
                      &values[4 * posed.count], static_cast<cpu::Offset>(points.size())});
    std::memcpy(&values[5 * posed.count], sums.data(), sizeof sums);
    std::vector<std::uint32_t> numbers(2 * posed.count);
    kernels.find_nearest(posed, numbers.data());
    kernels.find_distances(posed, &numbers[posed.count]);
    return std::pair(values, numbers);
  };
  const auto expected = results(cpu::portable16_map_kernels);
  for (const cpu::InstructionSet& set : cpu::runnable_sets()) {
    INFO(set.name);
    CHECK(results(*set.map_kernels) == expected);
  }
}

TEST_CASE("a blur is the sum of a Gaussian over the voxels, in a grid of any shape") {
  Random random(11);
  const Grid<float> grid = noise(random, GENERATE(Int3{1, 2, 3}, Int3{19, 5, 6}, Int3{4, 21, 1}));
  constexpr double sigma = 1.2;
  const auto bell = [](int step) {
    return std::abs(step) > 4 ? 0 : std::exp(-step * step / (2 * sigma * sigma));
  };
  double total = 0;
  for (int step = -4; step <= 4; ++step) total += bell(step);
  const Grid<float> blurred = fitting::blurred(grid, sigma);
  for_each_point(grid.shape, [&](const Int3& t) {
    double sum = 0;
    for_each_point(grid.shape, [&](const Int3& u) {
      sum += grid[u] * bell(t.x - u.x) * bell(t.y - u.y) * bell(t.z - u.z);
    });
    CHECK(blurred[t] == Approx(sum / std::pow(total, 3)).margin(1e-6));
  });
}

TEST_CASE("a spectrum has a wave in its own shell, and a filter scales it by that shell's factor") {
  const Int3 shape =
      GENERATE(Int3{16, 32, 48}, Int3{25, 25, 25}, Int3{54, 27, 27}, Int3{18, 36, 18});
  const int side = std::min({shape.x, shape.y, shape.z});
  const Int3 steps{shape.x / side, shape.y / side, shape.z / side};
  const Int3 kept{3 * steps.x, -4 * steps.y, 0};              // In shell 5.
  const Int3 halved{-2 * steps.x, 3 * steps.y, 6 * steps.z};  // In shell 7.
  Grid<float> grid(shape);
  for_each_point(shape, [&](const Int3& t) {
    grid[t] = static_cast<float>(wave(kept, t, shape) + wave(halved, t, shape) + 2);
  });
  const fitting::Spectrum spectrum(grid, 1.5);
  const fitting::Shells power = spectrum.power();
  const fitting::Shells sizes = spectrum.sizes();
  for (std::size_t i = 0; i < power.size(); ++i) {
    const double variance = power[i] * sizes[i] / static_cast<double>(volume(shape));
    CHECK(variance == Approx(i == 0 ? 4 : i == 5 || i == 7 ? 0.5 : 0).margin(1e-5));
  }
  fitting::Shells factors(power.size());
  factors[5] = 1;
  factors[7] = 0.5;
  const Grid<float> filtered = spectrum.filtered(factors);
  double worst = 0;
  for_each_point(shape, [&](const Int3& t) {
    worst =
        std::max(worst, std::abs(filtered[t] - wave(kept, t, shape) - wave(halved, t, shape) / 2));
  });
  CHECK(worst < 1e-5);
}

TEST_CASE("a transform and its way back give the grid again, whatever the padding") {
  Random random(12);
  const Grid<float> grid = noise(random, GENERATE(Int3{1, 1, 1}, Int3{7, 13, 5}, Int3{22, 15, 9}));
  const cpu::RealTransform terms(grid, {27, 15, 10});
  const auto ones = [&](int, int, float* factors) {
    std::fill_n(factors, 27 * terms.lanes(), 1.0F);
  };
  const Grid<float> again = terms.filtered(ones, grid.shape);
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    REQUIRE(again.values[i] == Approx(grid.values[i]).margin(1e-5));
  }
}
