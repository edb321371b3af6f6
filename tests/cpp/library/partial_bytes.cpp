// Partial results as bytes, and scans that pause.
#include <string>

#include "catch.hpp"
#include "molecules.hpp"
#include "sixdock/interaction/setup.hpp"
#include "sixdock/partial_bytes.hpp"
#include "sixdock/scan.hpp"
#include "tiny_problems.hpp"

namespace sixdock::testing {
namespace {

using namespace std::string_literals;

// Written out from the documented layout. Users have stored such bytes, so these never change.
std::string stored_density() {
  return "\2\110\3\2\1"             // The search, 72 rotations, the box.
         "\2\0\2"                   // Units.
         "\3\1\0\0"                 // Three voxels, the first without a score.
         "\1\200\200\200\364\3\61"  // 0.25 at rotation 49.
         "\3\200\200\200\374\3\7"s;
}

std::string stored_interaction() {
  return "\1\110\3\2\1\1\1"
         "\3\0\1\200\200\200\200\200\200\200\200\200\2\1\5\1"  // Counts, one of them 2^64.
         "\6\0\4\5\2"
         "\6\0\5\2\1"
         "\30"                                                       // Rotations analysed.
         "\2\2\0\1\5\1\5\36\2\0\200\200\200\200\200\200\200\374\77"  // A set with its details,
         "\1\1\7\0"                                                  // and one without.
         "\2\0\1\6\11\6"                                             // Occupancy.
         "\4\3\4"
         "\3\0\2\1\1"
         "\1\5\36\2"s;
}

TEST_CASE("a stored density result is read whole, and written alike") {
  const DensityProblem problem = tiny_density();
  DensityPartial expected(problem);
  expected.units = {0, 2};
  expected.best = {{}, {0.25F, 49}, {1, 7}};
  CHECK(from_bytes(problem, stored_density()) == expected);
  CHECK(to_bytes(problem, expected) == stored_density());
}

TEST_CASE("a stored scored result is read whole, and written alike") {
  const std::string stored =
      "\3\110\3\2\1\2\0\2"
      "\3\1\377\377\377\373\17\0"  // No score is the lowest float.
      "\1\200\200\200\364\13\61"   // -0.25 at rotation 49.
      "\3\200\200\200\374\3\7"s;
  const ScoredProblem problem = tiny_scored();
  ScoredPartial expected(problem);
  expected.units = {0, 2};
  expected.peaks = {{}, {-0.25F, 49}, {1, 7}};
  CHECK(from_bytes(problem, stored) == expected);
  CHECK(to_bytes(problem, expected) == stored);
  CHECK_THROWS_AS(from_bytes(problem, stored_density()), Error);
}

TEST_CASE("a stored interaction result is read whole, and written alike") {
  const InteractionProblem problem = tiny_interaction();
  InteractionPartial expected(problem);
  expected.units = {1};
  expected.count = {0, WeightSum{1} << 64, 5};
  expected.met = {0, 0, 0, 0, 5, 5};
  expected.space.values.back() = 2;
  detail::AnalysisPartial& analyses = expected.analyses;
  analyses.rotations = 24;
  analyses.sets = {{{0, 1}, 5, {{5, 30, 2}}, {0, 1.5}}, {{1}, 7}};
  analyses.occupancy[1] = Grid<std::uint64_t>(problem.shape);
  analyses.occupancy[1].values.assign(6, 9);
  analyses.contacts.assign(4, 3);
  analyses.listing.count = {0, 0, 1};
  analyses.listing.complexes = {{5, 30, 2}};
  CHECK(from_bytes(problem, stored_interaction()) == expected);
  CHECK(to_bytes(problem, expected) == stored_interaction());
}

TEST_CASE("scores keep their voxels where another machine has other candidates") {
  DensityProblem problem = tiny_density();
  problem.candidates = {0, 3, 5};
  CHECK(from_bytes(problem, stored_density()).best == std::vector<BestScore>{{}, {}, {1, 7}});
}

TEST_CASE("bytes that are cut short, go on, or belong to another search are refused") {
  const std::string bytes = stored_interaction();
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(from_bytes(tiny_interaction(), bytes.substr(0, size)), Error);
  }
  CHECK_THROWS_AS(from_bytes(tiny_interaction(), bytes + '\0'), Error);
  CHECK_THROWS_AS(from_bytes(tiny_density(), bytes), Error);
  InteractionProblem plain = tiny_interaction();
  plain.analyses.reset();
  CHECK_THROWS_AS(from_bytes(plain, bytes), Error);
}

TEST_CASE("a scan that pauses, is stored and goes on gives the result of a whole one") {
  Random random(3);
  const Structure receptor = random_molecule(random, 40, {6, 6, 6}, {});
  const Structure ligand = random_molecule(random, 15, {4, 4, 4}, {});
  InteractionOptions options{.angle = 20, .max_clash = 30, .min_interaction = 40};
  options.analyses = Analyses{true, ResidueSelection{{0, 3}, {1}}, 2, ComplexListing{50, 100}};
  const InteractionProblem problem =
      interaction_problem(receptor, ligand, random_links(random, 4, receptor, ligand), options);
  const Scanner scanner(problem, open_backend(), {.threads = 1});

  InteractionPartial total(problem);
  for (Units left = all_units(problem); !left.empty();) {
    const Units some(left.begin(), left.begin() + (std::ssize(left) + 1) / 2);
    const InteractionPartial part = scanner.scan(some, [] { return true; });
    merge(total, from_bytes(problem, to_bytes(problem, part)));
    left.erase(left.begin(), left.begin() + std::ssize(part.units));
  }
  CHECK(total.analyses.listing.complexes.size() >= 100);
  CHECK(total == scanner.scan(all_units(problem)));
}

}  // namespace
}  // namespace sixdock::testing
