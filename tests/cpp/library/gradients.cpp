// Every analytic gradient by the pose, against central differences.
#include "catch.hpp"
#include "fit/constraints.hpp"
#include "fit/likelihood.hpp"
#include "fit/score.hpp"
#include "interaction/docking/packing.hpp"
#include "molecules.hpp"
#include "rigid/climb.hpp"
#include "rigid/springs.hpp"
#include "sixdock/map_tools.hpp"

using namespace sixdock;
using namespace sixdock::rigid;
using namespace sixdock::testing;

namespace {

constexpr double resolution = 7;

Structure globule(unsigned seed, const Vec3& middle = {}) {
  Random random(seed);
  return random_molecule(random, 200, {9, 7, 6}, middle);
}

template <class Objective>
void check_gradient_at(const Pose& pose, const Objective& objective) {
  constexpr double shift_step =
      0.01;  // Å. Maps are read in floats, so less would show their noise.
  constexpr double turn_step = 0.001;
  const ValueAndGradient slope = objective(pose);
  REQUIRE(length(slope.force) > 0);
  REQUIRE(length(slope.torque) > 0);
  const auto change = [&](const Vec3& shift, const Vec3& turn) {
    const double ahead = objective(stepped(pose, shift, turn)).value;
    return (ahead - objective(stepped(pose, -shift, -turn)).value) / 2;
  };
  Vec3 force;
  Vec3 torque;
  for (int a = 0; a < 3; ++a) {
    force[a] = change(identity_matrix[a] * shift_step, {}) / shift_step;
    torque[a] = change({}, identity_matrix[a] * turn_step) / turn_step;
  }
  CHECK(length(force - slope.force) < 0.01 * length(slope.force));
  CHECK(length(torque - slope.torque) < 0.01 * length(slope.torque));
}

/// Near the identity, where the bodies of these tests overlap, but off every axis and grid point.
template <class Objective>
void check_gradient(const Objective& objective) {
  Random random(1);
  for (int i = 0; i < 3; ++i) {
    const Vec3 shift = random.within({1, 1, 1});
    check_gradient_at(stepped({}, shift, random.within({0.2, 0.2, 0.2})), objective);
  }
}

/// One is too long, one too short, one has a choice of pairs, and one holds.
const std::vector<Restraint> links{{{{{30, 0, 0}, {4, 5, 6}}}, 0, 10},
                                   {{{{0, 9, 0}, {1, 6, 2}}}, 8, 20},
                                   {{{{0, 0, 50}, {1, 1, 1}}, {{0, -22, 3}, {-3, -2, 4}}}, 0, 12},
                                   {{{{5, 0, 0}, {0, 3, 0}}}, 0, 30}};

}  // namespace

TEST_CASE("the gradient of the fit's score") {
  const Structure model = globule(1);
  const Map map = simulated_map(model, resolution);
  const double spacing = map.lattice.spacing;
  DensityOptions options;
  options.laplace = GENERATE(false, true);
  options.core_weighted = GENERATE(false, true);
  const fitting::TemplatePoints points(make_template(model, {{}, spacing}, resolution, options),
                                       spacing);
  const InterpolatedMap field(map, options.laplace);
  check_gradient([&](const Pose& at) { return points.correlation_and_gradient(field, at); });
  const Pose pose = stepped({}, {1, 0.3, 0}, {0, 0.1, 0.2});
  CHECK(points.correlation_and_gradient(field, pose).value == points.correlation(field, pose));
}

TEST_CASE("the gradients of the likelihoods of density and of links") {
  const fitting::RigidBody body(globule(1));
  const PreparedMap map(simulated_map(globule(1, {1, -0.5, 0.5}), resolution), resolution);
  const fitting::Likelihood density(map.data().whitened(1), body, true);
  check_gradient([&](const Pose& at) { return density.at(at); });
  const fitting::PoseConstraints links{
      .links = {{{{{16, 0, 0}, {4, 5, 6}}}, 0, 10}, {{{{0, 9, 0}, {1, 6, 2}}}, 8, 20}},
      .link_weight = 1.5};
  check_gradient([&](const Pose& at) { return links.gain_of_links(at, resolution); });
}

TEST_CASE("the gradient of a map's correlation with itself, by which symmetry is found") {
  const Structure model = globule(1);
  const InterpolatedMap field(simulated_map(model, resolution), true);
  std::vector<Vec3> places;
  for (const Atom& atom : globule(2).atoms) places.push_back(atom.position);
  const fitting::TemplatePoints points(field, places, {0.5, -0.2, 0.1});
  check_gradient([&](const Pose& at) { return points.correlation_and_gradient(field, at); });
}

TEST_CASE("the gradient of a map's mean over points") {
  const InterpolatedMap field(simulated_map(globule(1, {4, 0, 2}), resolution));
  const Shape shape(globule(2));
  check_gradient([&](const Pose& at) { return field.sum(shape.atoms(), at); });
}

TEST_CASE("the gradients of clashes and links, alone and as a fit's penalty") {
  const Structure model = globule(1);
  Structure placed = globule(2, {9, 3, 0});
  for (Atom& atom : placed.atoms) atom.chain = "B";
  for (std::size_t i = 0; i < placed.atoms.size(); i += 2) placed.atoms[i].name = "CB";
  const Shape shape(model);
  const auto volume = std::make_shared<ExcludedVolume>(placed);
  const auto repulsion = std::make_shared<Repulsion>(model, shape.centre(), placed);
  fitting::PoseConstraints constraints;
  SECTION("the excluded volume") {
    constraints.placed = volume;
  }
  SECTION("pairs of atoms") {
    constraints.repulsion = repulsion;
  }
  SECTION("the links that are nearest to holding") {
    constraints.links = links;
    constraints.needed = 4;
  }
  SECTION("all") {
    constraints = {volume, repulsion, links, 3};
  }
  check_gradient(
      [&](const Pose& at) { return constraints.penalty(constraints.overlap(shape, at), at); });
}

TEST_CASE("the gradient of the packing") {
  const auto with_chemistry = [](Structure molecule) {
    const std::array<std::pair<const char*, const char*>, 4> kinds{
        {{"LYS", "NZ"}, {"GLU", "OE1"}, {"LEU", "CD1"}, {"GLY", "O"}}};
    for (std::size_t i = 0; i < molecule.atoms.size(); ++i) {
      std::tie(molecule.atoms[i].residue_name, molecule.atoms[i].name) = kinds[i % kinds.size()];
    }
    return docking::Molecule(molecule);
  };
  // The field has kinks between its cells, and one of many atoms would always be crossing one.
  const Structure few = molecule_at({{6, 1, 2}, {4, 4, -3}, {3, -2, 1}, {5, -4, -2}});
  const docking::Packing packing(with_chemistry(globule(1, {15, 2, 0})), with_chemistry(few),
                                 GENERATE(docking::free_shapes, docking::bound_shapes));
  docking::Packing::Reader reader(packing);
  check_gradient([&](const Pose& at) { return reader(at); });
}

TEST_CASE("a climb ends at the pose that three springs define") {
  const Pose truth = stepped({}, {3, -2, 1}, {0.3, 0.1, -0.4});
  const auto score = [&](const Pose& pose) {
    ValueAndGradient sum;
    for (int a = 0; a < 3; ++a) {
      const Vec3 offset = identity_matrix[a] * 10;
      sum.add(strain({{{truth(offset), offset}}, 0, 0}, pose, 0), -0.01);
    }
    return sum;
  };
  const Pose found = climb({}, score, 10, {2, 1e-4}).pose;
  CHECK(length(found({5, 6, 7}) - truth({5, 6, 7})) < 0.01);
}
