#include "gpu/self_check.hpp"

#include <cmath>
#include <numeric>
#include <random>

#include "sixdock/devices.hpp"
#include "sixdock/scan.hpp"

namespace sixdock {
namespace gpu {
namespace {

struct Sizes {
  int orbits;
  int body_radius;
  Int3 reach;
  Int3 map;
};

/// The tiny problems all come to a box of 16 x 16 x 16, so they share one compiled transform.
/// The reach is long enough to fill both halves of a folded box.
Sizes sizes_of(CheckSize size) {
  if (size == CheckSize::tiny) return {1, 2, {20, 5, 4}, {16, 16, 16}};
  return {7, 6, {37, 27, 19}, {45, 28, 30}};
}

RotationSet slanted_rotations(int orbits) {
  RotationSet set{.orbit_size = 24};
  for (int i = 1; i <= orbits; ++i) {
    const double c = std::cos(0.4 * i);
    const double s = std::sin(0.4 * i);
    set.bases.push_back({{c, -s, 0}, {0.8 * s, 0.8 * c, -0.6}, {0.6 * s, 0.6 * c, 0.8}});
    set.weights.push_back(RotationSet::weight_unit + i);
  }
  return set;
}

/// Whole numbers from `least` to `most`, the same on every call.
template <class T>
detail::Patch<T> noise(const Int3& low, const Int3& shape, int least, int most) {
  std::minstd_rand random;
  detail::Patch<T> patch{low, Grid<T>(shape)};
  for (T& value : patch.grid.values) {
    value = static_cast<T>(least + static_cast<int>(random() / 16 % (most - least + 1)));
  }
  return patch;
}

template <class T>
detail::Patch<T> noisy_body(int radius, int least, int most) {
  return noise<T>({-radius, -radius, 1 - radius}, {2 * radius + 1, 2 * radius, 2 * radius - 1},
                  least, most);
}

}  // namespace

InteractionProblem sample_interaction_problem(CheckSize size) {
  const Sizes sizes = sizes_of(size);
  const int r = sizes.body_radius;
  const Int3 pad{r + 1, r + 1, r + 1};
  InteractionProblem problem;
  problem.rotations = slanted_rotations(sizes.orbits);
  problem.shape = sizes.reach + pad * 2;
  problem.reach = noise<std::uint8_t>(pad, sizes.reach, 1, 1);
  problem.core = noise<std::uint8_t>(pad + Int3{1, 1, 1}, sizes.reach - Int3{2, 2, 2}, 0, 1);
  problem.ligand = noisy_body<std::uint8_t>(r, 0, 1);
  problem.max_clash = r * r;
  problem.min_contact = r * r;
  for (int i = 1; i <= 3; ++i) {
    const AtomPair pair{to_vec3(problem.shape) * (0.25 * i), {0.5 * r, 1.0 - i, 0.3}};
    problem.restraints.push_back({{pair}, 1.5, 0.4 * problem.shape.x, ""});
  }
  return problem;
}

DensityProblem sample_density_problem(CheckSize size) {
  const Sizes sizes = sizes_of(size);
  DensityProblem problem;
  problem.rotations = slanted_rotations(sizes.orbits);
  problem.target = noise<float>({}, sizes.map, -4, 5).grid;
  problem.candidates.resize(volume(sizes.map));
  std::iota(problem.candidates.begin(), problem.candidates.end(), 0);
  problem.pattern = noisy_body<float>(sizes.body_radius, -3, 3);
  problem.weights = noisy_body<float>(sizes.body_radius, 1, 2);
  problem.mask_size = static_cast<double>(problem.weights.grid.values.size());
  problem.least_variance = 1;
  return problem;
}

ScoredProblem sample_scored_problem(CheckSize size) {
  const Sizes sizes = sizes_of(size);
  ScoredProblem problem{slanted_rotations(sizes.orbits)};
  for (int c = 1; c <= 2; ++c) {
    auto& [field, points] = problem.channels.emplace_back();
    field = noise<float>({}, sizes.map, -3 - c, 4).grid;
    for (int i = 0; i < 9; ++i) {
      const Vec3 offset{std::sin(i * c), std::cos(2.0 * i), 0.2 * i - 0.7};
      points.push_back({offset * sizes.body_radius, static_cast<float>(i - 3) / 50});
    }
    problem.links.push_back({{{to_vec3(sizes.map) * (0.3 * c), points[1].offset}}, 2, 7, 1.5, 0.4});
  }
  for (std::uint32_t i = 0; i < volume(sizes.map); i += 3) {
    problem.places.push_back(i);
    problem.scales.push_back(static_cast<float>(i % 5 + 1) / 4);
    problem.offsets.push_back(static_cast<float>(i % 2) - 1);
  }
  return problem;
}

bool agree(const InteractionPartial& a, const InteractionPartial& b) {
  return a == b;
}

bool agree(const DensityPartial& a, const DensityPartial& b) {
  return std::ranges::equal(a.best, b.best, [](const BestScore& x, const BestScore& y) {
    return std::abs(std::sqrt(x.squared_score) - std::sqrt(y.squared_score)) <= 1e-4;
  });
}

bool agree(const ScoredPartial& a, const ScoredPartial& b) {
  return std::ranges::equal(a.peaks, b.peaks, [](const Peak& x, const Peak& y) {
    return std::abs(x.score - y.score) <= 1e-4;
  });
}

void check_against_cpu(const std::shared_ptr<const Backend>& backend, CheckSize size) {
  const auto cpu = open_backend("cpu");
  const ScanOptions one_thread{.threads = 1};
  const InteractionProblem complexes = sample_interaction_problem(size);
  if (!agree(scan(complexes, backend, one_thread), scan(complexes, cpu, one_thread))) {
    throw Error(Error::Kind::device,
                "it counts other complexes than the CPU does in a test search");
  }
  const DensityProblem fit = sample_density_problem(size);
  if (!agree(scan(fit, backend, one_thread), scan(fit, cpu, one_thread))) {
    throw Error(Error::Kind::device, "it gives other scores than the CPU does in a test fit");
  }
  const ScoredProblem sums = sample_scored_problem(size);
  if (!agree(scan(sums, backend, one_thread), scan(sums, cpu, one_thread))) {
    throw Error(Error::Kind::device, "it finds other peaks than the CPU does in a test scan");
  }
}

}  // namespace gpu

void self_test(const std::string& backend) {
  gpu::check_against_cpu(open_backend(backend), gpu::CheckSize::thorough);
}

}  // namespace sixdock
