// The guided scan against a full one, and the docking's field on each instruction set.
#include <cmath>

#include "backends/oracle.hpp"
#include "catch.hpp"
#include "interaction/guided/overlap.hpp"
#include "interaction/guided/scan.hpp"
#include "molecules.hpp"
#include "rigid/posed_reader.hpp"
#include "sixdock/scan.hpp"

using namespace sixdock;
using namespace sixdock::testing;

TEST_CASE("one placement is tested as a direct sum would test it") {
  Random random(3);
  const Structure receptor = random_molecule(random, 70, {7, 4, 3}, {10, -5, 30});
  const Structure ligand = random_molecule(random, 20, {7, 2.5, 2}, {-40, 8, 1});
  const InteractionProblem problem =
      interaction_problem(receptor, ligand, random_links(random, 1, receptor, ligand),
                          {.max_clash = 30, .min_interaction = 60, .rotations = random.orbits(1)});
  const analysis::ReceptorCubes cubes(problem);
  const analysis::LigandCubes base(problem.ligand, problem.rotations.bases[0]);
  analysis::OverlapTest test(problem, cubes);
  for (int turn = 0; turn < 24; ++turn) {
    const Mat3 rotation = problem.rotations.matrix(turn);
    const Grid<int> clash = oracle::overlaps(problem, problem.core, rotation);
    const Grid<int> contact = oracle::overlaps(problem, problem.reach, rotation);
    test.turn(base, turn);
    int complexes = 0;
    int wrong = 0;
    detail::for_each_point(problem.shape, [&](const Int3& t) {
      const bool is_complex = clash[t] <= problem.max_clash && contact[t] >= problem.min_contact;
      complexes += is_complex ? 1 : 0;
      wrong += test.is_complex(t) != is_complex ? 1 : 0;
    });
    CHECK(complexes > 100);
    CHECK(wrong == 0);
  }
}

TEST_CASE("a guided search gives the answer of a full one", "[threads]") {
  const unsigned seed = GENERATE(1, 2, 3, 4);
  Random random(seed);
  const Structure receptor = random_molecule(random, 400, {12, 10, 8}, {10, -5, 30});
  const Structure ligand = random_molecule(random, 60, {6, 5, 4}, {-40, 8, 1});
  std::vector<Restraint> links = random_links(random, 2 * static_cast<int>(seed), receptor, ligand);
  links[0].pairs.push_back(links[1].pairs[0]);
  links[0].pairs.back().ligand = ligand.atoms[0].position;
  const InteractionProblem problem =
      interaction_problem(receptor, ligand, links,
                          {.analyses = Analyses{.dock = true}, .rotations = random.orbits(12)});
  const InteractionResult full = interaction_result(problem, scan(problem));
  const auto guided = detail::guided_search(problem, {}, 2);
  REQUIRE(guided);
  CHECK(guided->verdicts == full.verdicts);
  CHECK(guided->most_met() == full.most_met());
  CHECK(guided->at_least[0] != full.at_least[0]);  // Or nothing was skipped.
  CHECK(std::abs(guided->at_least[0] / full.at_least[0] - 1) < 0.05);

  const CompatibleSet& kept = guided->findings->sets.at(0);
  const CompatibleSet& known = full.findings->sets.at(0);
  CHECK(std::abs(kept.count - known.count) <= (known.count < 4000 ? 0 : 0.05 * known.count));
  CHECK(kept.median_miss == known.median_miss);  // They are of the same sample.
  CHECK(kept.pose.shift == known.pose.shift);
}

TEST_CASE("the docking's field reads alike with and without AVX2") {
  Random random(8);
  Map map{Grid<float>({9, 12, 7}), {{-3, 2, 1}, 1.3}};
  for (float& value : map.grid.values) value = static_cast<float>(random.between(-1, 1));
  std::vector<rigid::Float4> offsets;
  for (int count = 1; count < 50; ++count) {
    const Vec3 v = random.within({12, 12, 12});  // Some are outside.
    offsets.push_back(rigid::Float4{static_cast<float>(v.x), static_cast<float>(v.y),
                                    static_cast<float>(v.z), 1});
    const rigid::Pose pose{random.rotation(), {2, 9, 5}};
    const auto fast = rigid::mean_over(offsets, rigid::InterpolatedMap(map), pose);
    const auto plain = rigid::mean_over(offsets, rigid::InterpolatedMap(map), pose, false);
    CHECK(fast.value == plain.value);
    CHECK(fast.force == plain.force);
    CHECK(fast.torque == plain.torque);
  }
}
