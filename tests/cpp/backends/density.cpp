// The density fit on every back end. Scores must be within 1e-4 of the oracle's.
#include "backends/oracle.hpp"
#include "backends/suite.hpp"
#include "sixdock/density/result.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/detail/text.hpp"

using namespace sixdock;
using namespace sixdock::testing;

namespace {

constexpr double tolerance = 1e-4;

/// Noise against noise: no rotation or translation stands out, so every one has its turn as best.
DensityProblem noise_problem(const Int3& shape, const Int3& low = {-2, -1, -2},
                             const Int3& template_shape = {5, 4, 4}, int heaviest = 3) {
  Random random(volume(shape));
  DensityProblem problem{random.orbits(2), Grid<float>(shape)};
  const double share = std::min(0.8, 300.0 / static_cast<double>(volume(shape)));
  for (std::uint32_t i = 0; i < volume(shape); ++i) {
    problem.target.values[i] = static_cast<float>(random.between(-0.7, 1));
    const bool corner = i == 0 || i + 1 == volume(shape);
    if (corner || random.between(0, 1) < share) problem.candidates.push_back(i);
  }
  problem.pattern = problem.weights = {low, Grid<float>(template_shape)};
  for (std::size_t i = 0; i < volume(template_shape); ++i) {
    if (i % 7 == 3) continue;
    const int weight = 1 + random.below(heaviest);
    problem.weights.grid.values[i] = static_cast<float>(weight);
    problem.pattern.grid.values[i] = static_cast<float>(weight * random.between(-1, 1));
    problem.mask_size += 1;
  }
  problem.mask_size *= 1.5;  // Keeps the variance well above 0 even where the target is flat.
  problem.least_variance = 1e-3;
  return problem;
}

DensityProblem usual_problem() {
  return noise_problem({14, 12, 10});
}

DensityProblem lobes_on_a_blob(Random& random, const Int3& shape, const DensityOptions& options) {
  Structure lobes = random_molecule(random, 15, {3, 3, 3}, {-22, 0, 0});
  for (const Atom& atom : random_molecule(random, 15, {3, 3, 3}, {22, 0, 0}).atoms) {
    lobes.atoms.push_back(atom);
  }
  Map map{Grid<float>(shape), {{}, 2}};
  detail::for_each_point({18, 19, 18}, {27, 28, 21}, [&](const Int3& t) {
    map.grid[t] = static_cast<float>(random.between(1, 2));
  });
  return density_problem(target_map(map, 8, {.trim = false}), lobes, options);
}

double distance(double score, const oracle::ScoreRange& range) {
  return std::isnan(score) ? INFINITY : std::max({range.least - score, score - range.most, 0.0});
}

/// Returns how many candidates have a score above 0.
std::size_t check_against_oracle(const DensityProblem& problem) {
  std::vector<std::vector<oracle::ScoreRange>> scores;
  std::vector<oracle::ScoreRange> best(problem.candidates.size());
  for (std::size_t r = 0; r < problem.rotations.size(); ++r) {
    scores.push_back(oracle::scores(problem, problem.rotations.matrix(r)));
    for (std::size_t i = 0; i < best.size(); ++i) {
      best[i] = {std::max(best[i].least, scores[r][i].least),
                 std::max(best[i].most, scores[r][i].most)};
    }
  }
  on_each_backend([&](const auto& backend) {
    const DensityPartial found = scan(problem, backend);
    REQUIRE(found.best.size() == best.size());
    double from_best = 0;
    double from_named_rotation = 0;
    for (std::size_t i = 0; i < best.size(); ++i) {
      const double score = std::sqrt(found.best[i].squared_score);
      from_best = std::max(from_best, distance(score, best[i]));
      from_named_rotation =
          std::max(from_named_rotation, distance(score, scores.at(found.best[i].rotation)[i]));
    }
    CHECK(from_best < tolerance);
    CHECK(from_named_rotation < tolerance);
    CHECK(found.units == all_units(problem));
  });
  return std::count_if(best.begin(), best.end(), [](const auto& one) { return one.least > 0; });
}

/// A model, and a map that holds it turned by one of the set's rotations.
struct Planted {
  static constexpr double resolution = 8;
  DensityOptions options{36};
  Structure model;
  Structure placed;
  Map map;

  explicit Planted(unsigned seed) {
    Random random(seed);
    model = random_molecule(random, 60, {8, 5, 3}, {50, -20, 5});
    const Lattice lattice{{-10, 3, 7.5}, 2};
    const Mat3 rotation = rotation_set(options.angle).matrix(random.below(216));
    placed = moved(model, {rotation, lattice.position({11, 9, 12}) - rotation * centre(model)});
    map = simulated_map(placed, resolution, {22, 20, 24}, lattice);
  }
  DensityProblem problem() const { return density_problem(map, resolution, model, options); }
  DensityResult fit(const std::shared_ptr<const Backend>& backend) const {
    const DensityProblem made = problem();
    return density_result(made, scan(made, backend));
  }
  double error_of_best(const DensityResult& result) const {
    const Structure fitted = moved(model, result.solutions.at(0).motion);
    double worst = 0;
    for (std::size_t i = 0; i < fitted.atoms.size(); ++i) {
      worst = std::max(worst, length(fitted.atoms[i].position - placed.atoms[i].position));
    }
    return worst;
  }
};

}  // namespace

TEST_CASE("scores are right for each kind of rotation set", "[essential]") {
  DensityProblem problem = usual_problem();
  Random random(1);
  SECTION("orbits of the cube") {
    problem.rotations = random.orbits(3);
  }
  SECTION("the cube alone") {
    problem.rotations = rotation_set(62.8);
  }
  SECTION("the 600-cell, where points tie") {
    problem.rotations = rotation_set(44.48);
  }
  SECTION("the 600-cell with its centres") {
    problem.rotations = rotation_set(27.78);
  }
  SECTION("a user's own") {
    problem.rotations = random.rotations(7);
  }
  SECTION("mirror images") {
    problem.rotations.bases[1] = -problem.rotations.bases[1];
  }
  SECTION("the identity") {
    problem.rotations = rotation_set(360);
  }
  CHECK(check_against_oracle(problem) > 0);
}

TEST_CASE("scores are right in a box of any shape") {
  const Int3 shape =
      GENERATE(Int3{1, 1, 1}, Int3{2, 3, 1}, Int3{1, 9, 7}, Int3{7, 1, 5}, Int3{7, 7, 7},
               Int3{49, 7, 3}, Int3{5, 25, 21}, Int3{9, 8, 49}, Int3{16, 16, 16}, Int3{15, 15, 8},
               Int3{10, 27, 10}, Int3{70, 4, 5}, Int3{135, 3, 2}, Int3{3, 128, 4}, Int3{6, 5, 81},
               Int3{175, 2, 3}, Int3{3, 150, 2}, Int3{18, 5, 18}, Int3{28, 28, 3});
  INFO(detail::shape_text(shape));
  DensityProblem problem = noise_problem(shape);
  SECTION("with orbits") {}
  SECTION("with single rotations") {
    problem.rotations = Random(5).rotations(9);
  }
  check_against_oracle(problem);
}

TEST_CASE("scores are right for any template", "[essential]") {
  const Int3 box{14, 12, 10};
  DensityProblem problem;
  SECTION("without core weights") {
    problem = noise_problem(box, {-2, -1, -2}, {5, 4, 4}, 1);
  }
  SECTION("off its centre") {
    problem = noise_problem(box, {1, -5, 2}, {4, 3, 3});
  }
  SECTION("wrapping onto itself") {
    problem = noise_problem(box, {-12, -1, -1}, {23, 3, 2});
  }
  SECTION("wrapping onto itself, without core weights") {
    problem = noise_problem(box, {-12, -1, -1}, {23, 3, 2}, 1);
  }
  SECTION("of one point") {
    problem = noise_problem(box, {0, 0, 0}, {1, 1, 1});
    // Its variance is one voxel's square, and so comes as near 0 as the noise does. Single
    // precision has a variance to about 1e-6 of the map's usual one, which here is 1.
    problem.least_variance = 0.02;
  }
  CHECK(check_against_oracle(problem) > 0);
}

TEST_CASE("only the candidates are scored", "[essential]") {
  DensityProblem problem = usual_problem();
  SECTION("none") {
    problem.candidates.clear();
  }
  SECTION("one") {
    problem.candidates = {777};
  }
  SECTION("all") {
    problem.candidates.resize(problem.target.values.size());
    std::iota(problem.candidates.begin(), problem.candidates.end(), 0);
  }
  CHECK(check_against_oracle(problem) == problem.candidates.size());
}

TEST_CASE("where the variance is too low the score is 0", "[essential]") {
  DensityProblem problem = usual_problem();
  SECTION("in a map that is mostly zeros") {
    std::fill(problem.target.values.begin() + 42, problem.target.values.end(), 0.0F);
    problem.least_variance = 20;
  }
  SECTION("under a high threshold") {
    problem.least_variance = 14'000;
  }
  const std::size_t scored = check_against_oracle(problem);
  CHECK(scored > 0);
  CHECK(scored < problem.candidates.size());
}

TEST_CASE("of rotations that score alike the first is kept", "[essential]") {
  DensityProblem problem = usual_problem();
  const Mat3 rotation = Random(6).rotation();
  problem.rotations = rotation_set(std::vector<Mat3>(5, rotation));
  problem.rotations.orbit_size = GENERATE(1, 24);
  on_each_backend([&](const auto& backend) {
    const auto best = scan(problem, backend, {2}).best;
    CHECK(std::all_of(best.begin(), best.end(), [&](const BestScore& one) {
      return static_cast<int>(one.rotation) < problem.rotations.orbit_size;
    }));
  });
}

TEST_CASE("any split of a density fit merges to the same result", "[essential][threads]") {
  DensityProblem problem = usual_problem();
  problem.rotations = GENERATE(Random(2).orbits(5), Random(3).rotations(13));
  check_any_split_merges_alike(problem);
}

TEST_CASE("ties within an orbit do not depend on the split", "[threads]") {
  // Every rotation leaves a template of one point as it is.
  DensityProblem problem = noise_problem({6, 16, 6}, {}, {1, 1, 1});
  problem.rotations = Random(2).orbits(3);
  check_any_split_merges_alike(problem);
}

TEST_CASE("a density fit reports progress and can be stopped", "[essential][threads]") {
  check_progress_and_cancelling(usual_problem());
}

TEST_CASE("a problem made from a map and a model is scored right") {
  Planted planted(1);
  planted.options.laplace = GENERATE(true, false);
  planted.options.core_weighted = GENERATE(true, false);
  DensityProblem problem = planted.problem();
  problem.rotations = Random(7).orbits(1);
  CHECK(check_against_oracle(problem) > 0);
}

TEST_CASE("a hollow model gets no score from rounding where its mask covers only zeros") {
  Random random(GENERATE(1, 2, 3));
  DensityProblem problem = lobes_on_a_blob(random, {45, 48, 40}, {.angle = 36});
  problem.rotations = random.orbits(3);
  check_against_oracle(problem);
}

TEST_CASE("rounding stays below half the least variance in a large box that is mostly empty") {
  Random random(1);
  DensityProblem problem =
      lobes_on_a_blob(random, {144, 150, 162}, {.angle = 36, .laplace = false});
  problem.rotations = random.rotations(2);
  problem.least_variance /= 2;
  problem.candidates.clear();
  detail::for_each_point(problem.target.shape, [&](const Int3& t) {
    const bool is_near = std::max({t.x, t.y, t.z}) < 50;
    const bool wraps_near = t.x > 135 || t.y > 140 || t.z > 150;
    if (!is_near && !wraps_near) problem.candidates.push_back(problem.target.index(t));
  });
  on_each_backend([&](const auto& backend) {
    CHECK(std::ranges::count(scan(problem, backend).best, BestScore{}) ==
          std::ssize(problem.candidates));
  });
}

TEST_CASE("a model is fitted back into its map, wherever the two lie") {
  const Planted before(GENERATE(2, 3));
  Planted after = before;
  const Motion shift{identity_matrix, {103.7, -58.1, 0.33}};
  after.map.lattice.origin = shift(before.map.lattice.origin);
  after.placed = moved(before.placed, shift);
  after.model = moved(before.model, {detail::cube_rotations[17](identity_matrix), {5, 6, 7}});
  on_each_backend([&](const auto& backend) {
    const DensityResult first = before.fit(backend);
    const DensityResult second = after.fit(backend);
    CHECK(before.error_of_best(first) < 1e-9);
    CHECK(after.error_of_best(second) < 1e-9);
    const auto& a = first.lcc.grid.values;
    const auto& b = second.lcc.grid.values;
    CHECK(std::equal(a.begin(), a.end(), b.begin(), b.end(),
                     [](float x, float y) { return std::abs(x - y) < tolerance; }));
  });
}
