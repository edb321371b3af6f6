// The docking's score against direct sums, and the places that its scan tries.
#include <cmath>

#include "catch.hpp"
#include "interaction/docking/scan_setup.hpp"
#include "molecules.hpp"
#include "sixdock/scan.hpp"
#include "sixdock/scored/partial.hpp"

using namespace sixdock;
using namespace sixdock::docking;
using namespace sixdock::testing;

namespace {

Molecule one_atom(const char* residue, const char* name) {
  return Molecule({"", {{{}, 6, name, residue, 1, ' ', "A"}}});
}

double score_at(double distance, const Molecule& receptor, const Molecule& ligand) {
  const Packing packing(receptor, ligand, free_shapes);
  return Packing::Reader(packing)({.shift = {distance, 0, 0}}).value;
}

}  // namespace

TEST_CASE("two atoms gain by touching, by opposite charges and by grease, and lose by overlap") {
  const Molecule plain = one_atom("GLY", "CA");
  const Molecule base = one_atom("LYS", "NZ");
  const Molecule acid = one_atom("GLU", "OE1");
  const Molecule grease = one_atom("ALA", "CB");
  const double touching = score_at(4, plain, plain);
  CHECK(std::abs(touching - free_shapes.contact_gain) < 1e-5);
  CHECK(score_at(7, plain, plain) == 0);
  CHECK(score_at(2, plain, plain) < -10 * touching);
  CHECK(score_at(4, grease, grease) > 4 * touching);
  CHECK(score_at(4, grease, base) < 0);
  // At 8 Å only the charges count, a quarter as much as in a salt bridge.
  CHECK(std::abs(score_at(8, base, base) + 1.25 / 4) < 1e-3);
  CHECK(std::abs(score_at(8, base, acid) - 1.25 / 8) < 1e-3);
}

TEST_CASE("it is all one which molecule is the receptor") {
  const std::array atoms{one_atom("GLY", "O"), one_atom("LYS", "NZ"), one_atom("LEU", "CD1")};
  for (const Molecule& a : atoms) {
    for (const Molecule& b : atoms) CHECK(std::abs(score_at(3, a, b) - score_at(3, b, a)) < 1e-6);
  }
}

TEST_CASE("the end of a side chain gives way unless it is buried") {
  Random random(2);
  Structure molecule = random_molecule(random, 400, {9, 9, 9}, {});
  molecule.atoms[0] = {{0, 0, 0}, 6, "CE", "LYS"};
  molecule.atoms[1] = {{14, 0, 0}, 6, "CE", "LYS"};
  molecule.atoms[2] = {{-14, 0, 0}, 6, "CB", "LYS"};
  const std::vector<AtomWeights> weights = atom_weights(molecule);
  CHECK(weights[0].firmness == 1);
  CHECK(weights[1].firmness == 0.4F);
  CHECK(weights[2].firmness == 1);
}

TEST_CASE("a scan tries the places that touch and that the links allow") {
  Random random(5);
  const Molecule receptor(random_molecule(random, 900, {16, 12, 10}, {30, -5, 8}));
  const Molecule ligand(random_molecule(random, 100, {6, 6, 6}, {}));
  const Vec3 end{46, -5, 8};
  const auto problem_with = [&](double least_gain) {
    return scored_problem(receptor, ligand, {{{{end, {5, 0, 0}}}, 0, 10, 1, 3}}, least_gain);
  };
  ScoredProblem problem = problem_with(2);
  CHECK(problem_with(4).places.empty());
  CHECK(problem_with(0).places.size() > 3 * problem.places.size());

  problem.rotations = random.orbits(1);
  const std::vector<RankedPeak> peaks = best_peaks(problem, scan(problem), 10000, 10000);
  REQUIRE(peaks.size() > 50);
  for (const RankedPeak& peak : peaks) CHECK(length(peak.pose.shift - end) <= 15.001);
  CHECK(peaks[0].score > 2);  // The link's gain, less what a rough surface costs.
}
