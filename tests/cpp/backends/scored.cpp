// The scored scan on every back end. Scores, which are of size 1, must be within 1e-4 of the
// oracle's.
#include "backends/oracle.hpp"
#include "backends/suite.hpp"

using namespace sixdock;
using namespace sixdock::testing;

namespace {

/// Noise against noise: no rotation or place stands out, so every one has its turn as best.
ScoredProblem noise_problem(const Int3& shape = {14, 12, 10}, int channels = 2,
                            const Vec3& half = {5, 3, 4}) {
  Random random(volume(shape));
  ScoredProblem problem{.rotations = random.orbits(2), .lattice = {{-7, 30, 2.5}, 1.5}};
  for (int c = 0; c < channels; ++c) {
    auto& [field, points] = problem.channels.emplace_back();
    field = Grid<float>(shape);
    for (float& value : field.values) value = static_cast<float>(random.between(-1, 1));
    for (int i = 0; i < 9 + 3 * c; ++i) {
      points.push_back({random.within(half), static_cast<float>(random.between(-0.5, 1))});
    }
  }
  const double share = std::min(0.8, 200.0 / static_cast<double>(volume(shape)));
  for (std::uint32_t i = 0; i < volume(shape); ++i) {
    if (i != 0 && i + 1 != volume(shape) && random.between(0, 1) > share) continue;
    problem.places.push_back(i);
    problem.scales.push_back(static_cast<float>(random.between(-0.5, 2)));
    problem.offsets.push_back(static_cast<float>(random.between(-4, 1)));
  }
  return problem;
}

/// With from none to three pairs each, and every kind of lower limit.
void add_links(ScoredProblem& problem, int count) {
  Random random(count);
  const Vec3 half = to_vec3(problem.shape()) * (problem.lattice.spacing / 2);
  for (int i = 0; i < count; ++i) {
    ScoredProblem::Link& link = problem.links.emplace_back();
    link = {{}, 1.5 * (i % 3), random.between(4, 8), random.between(1, 3), random.between(0.5, 2)};
    for (int pair = 0; pair < (i + 1) % 4; ++pair) {
      link.pairs.push_back(
          {problem.lattice.origin + half + random.within(half * 0.7), random.within({7, 7, 7})});
    }
  }
}

double distance(double score, const oracle::ScoreRange& range) {
  return std::isnan(score) ? INFINITY : std::max({range.least - score, score - range.most, 0.0});
}

/// Returns how many places have a score.
std::size_t check_against_oracle(const ScoredProblem& problem) {
  std::vector<std::vector<oracle::ScoreRange>> scores;
  std::vector<oracle::ScoreRange> best(problem.places.size(), {Peak::no_score, Peak::no_score});
  for (std::size_t r = 0; r < problem.rotations.size(); ++r) {
    scores.push_back(oracle::scores(problem, problem.rotations.matrix(r)));
    for (std::size_t i = 0; i < best.size(); ++i) {
      best[i] = {std::max(best[i].least, scores[r][i].least),
                 std::max(best[i].most, scores[r][i].most)};
    }
  }
  on_each_backend([&](const auto& backend) {
    const ScoredPartial found = scan(problem, backend, {1});
    REQUIRE(found.peaks.size() == best.size());
    double from_best = 0;
    double from_named_rotation = 0;
    for (std::size_t i = 0; i < best.size(); ++i) {
      const auto& [score, rotation] = found.peaks[i];
      from_best = std::max(from_best, distance(score, best[i]));
      from_named_rotation = std::max(from_named_rotation, distance(score, scores.at(rotation)[i]));
    }
    CHECK(from_best < 1e-4);
    CHECK(from_named_rotation < 1e-4);
    CHECK(found.units == all_units(problem));
  });
  return std::ranges::count_if(best, [](const auto& one) { return one.least > Peak::no_score; });
}

}  // namespace

TEST_CASE("peaks are right for each kind of rotation set", "[essential][scored]") {
  ScoredProblem problem = noise_problem();
  add_links(problem, 3);
  SECTION("orbits of the cube") {}
  SECTION("the cube alone") {
    problem.rotations = rotation_set(62.8);
  }
  SECTION("a user's own") {
    problem.rotations = Random(1).rotations(7);
  }
  SECTION("mirror images") {
    problem.rotations.bases[1] = -problem.rotations.bases[1];
  }
  CHECK(check_against_oracle(problem) == problem.places.size());
}

TEST_CASE("peaks are right for any number of channels", "[essential][scored]") {
  ScoredProblem problem = noise_problem({12, 12, 12}, GENERATE(1, 2, 3, 5));
  SECTION("with a term for each place") {}
  SECTION("without") {
    problem.scales.clear();
    problem.offsets.clear();
  }
  SECTION("one of them empty") {
    problem.channels.back().points.clear();
  }
  check_against_oracle(problem);
}

TEST_CASE("peaks are right in boxes of every shape", "[scored]") {
  const Int3 shape = GENERATE(Int3{1, 1, 1}, Int3{7, 1, 5}, Int3{9, 9, 20}, Int3{20, 9, 9},
                              Int3{15, 35, 15}, Int3{3, 2, 49}, Int3{36, 40, 18});
  INFO(shape.x << " x " << shape.y << " x " << shape.z);
  ScoredProblem problem = noise_problem(shape, GENERATE(1, 3));
  add_links(problem, 2);
  check_against_oracle(problem);
}

TEST_CASE("a body wider than the box wraps round, and one off its centre is turned whole",
          "[essential][scored]") {
  ScoredProblem problem = noise_problem({14, 12, 10}, 2, {25, 20, 30});
  check_against_oracle(problem);
  problem = noise_problem();
  for (auto& point : problem.channels[0].points) point.offset = point.offset + Vec3{9, 0, -6};
  check_against_oracle(problem);
}

TEST_CASE("poses whose links gain too little have no score", "[essential][scored]") {
  ScoredProblem problem = noise_problem(GENERATE(Int3{14, 12, 10}, Int3{12, 12, 12}));
  add_links(problem, 6);
  double all = 0;
  for (const auto& link : problem.links) all += link.pairs.empty() ? 0 : link.gain;
  std::size_t before = problem.places.size() + 1;
  for (const double share : {0.0, 0.6, 0.8}) {
    problem.least_link_gain = share * all;
    const std::size_t scored = check_against_oracle(problem);
    CHECK(scored > 0);
    CHECK(scored < before);
    before = scored;
  }
  problem.least_link_gain = 1.01 * all;
  CHECK(check_against_oracle(problem) == 0);
  problem.links.clear();
  CHECK(check_against_oracle(problem) == 0);
}

TEST_CASE("a scored scan may have no places", "[essential][scored]") {
  ScoredProblem problem = noise_problem();
  problem.places.clear();
  CHECK(check_against_oracle(problem) == 0);
}

TEST_CASE("equal peaks go to the lowest rotation", "[essential][scored]") {
  ScoredProblem problem = noise_problem();
  std::ranges::fill(problem.scales, 0);
  on_each_backend([&](const auto& backend) {
    const ScoredPartial found = scan(problem, backend);
    for (std::size_t i = 0; i < found.peaks.size(); ++i) {
      CHECK((found.peaks[i] == Peak{problem.offsets[i], 0}));
    }
  });
}

TEST_CASE("any split of a scored scan merges alike", "[essential][scored]") {
  ScoredProblem problem = noise_problem(GENERATE(Int3{14, 12, 10}, Int3{12, 12, 12}));
  problem.rotations = Random(2).orbits(5);
  add_links(problem, 6);
  problem.least_link_gain = 3;
  check_any_split_merges_alike(problem);
}

TEST_CASE("a scored scan reports progress and can be cancelled", "[essential][scored]") {
  check_progress_and_cancelling(noise_problem());
}

TEST_CASE("the best peak is a planted pose", "[essential][scored]") {
  ScoredProblem problem = noise_problem({14, 12, 10}, 1);
  problem.scales.clear();
  problem.offsets.clear();
  auto& [field, points] = problem.channels[0];
  problem.places.resize(field.values.size());
  std::iota(problem.places.begin(), problem.places.end(), 0);
  const Motion planted{problem.rotations.matrix(31), problem.lattice.position({6, 5, 4})};
  for (auto& [offset, weight] : points) {
    weight = 1;
    const Int3 t = oracle::rounded((planted(offset) - problem.lattice.origin) / 1.5);
    field[detail::wrap(t, field.shape)] += 20;
  }
  on_each_backend([&](const auto& backend) {
    const std::vector<RankedPeak> best = best_peaks(problem, scan(problem, backend), 3, 4);
    REQUIRE(best.size() == 7);
    CHECK(std::ranges::count(best, true, &RankedPeak::is_summit) == 3);
    CHECK(std::ranges::is_sorted(best, std::greater{}, &RankedPeak::score));
    CHECK((best[0].pose.rotation == planted.rotation && best[0].pose.shift == planted.shift));
  });
}

TEST_CASE("a quick box holds what was asked for, and little more", "[scored]") {
  detail::for_each_point({8, 30, 61}, {70, 50, 70}, [](const Int3& least) {
    const Int3 box = scored_box(least);
    for (int a = 0; a < 3; ++a) {
      REQUIRE((box[a] >= least[a] && box[a] < 1.35 * least[a]));
      REQUIRE(detail::next_smooth(box[a], 7) == box[a]);
    }
  });
}
