// The neighbour search, clashes, RMSD and the merging of poses, against brute force.
#include "structure/neighbours.hpp"

#include <set>

#include "catch.hpp"
#include "molecules.hpp"
#include "rigid/merging.hpp"
#include "structure/clashes.hpp"

using namespace sixdock;
using namespace sixdock::rigid;
using namespace sixdock::testing;

TEST_CASE("the neighbour search finds what a look at every point finds") {
  const double reach = GENERATE(0.5, 2.2, 4.0, 10.0);
  Random random(3);
  // Beside a flat cloud, there are others a whole period of the grid away, and a stray point.
  const double period = 128 * std::max(reach, 4.0);
  std::vector<Vec3> points{{-1e5, 1e5, 3}};
  for (const Vec3& middle : {Vec3{}, Vec3{period, 0, 0}, Vec3{0, -period, 2 * period}}) {
    for (int i = 0; i < 200; ++i) points.push_back(middle + random.within({25, 12, 3}));
  }
  points.push_back(points.back());
  const NeighbourSearch search(points, reach);
  std::size_t total = 0;
  for (const Vec3& point : points) {
    const Vec3 place = point + random.within({reach, reach, reach});
    std::multiset<std::size_t> found;
    search.for_each_near(place, [&](std::size_t i, const Vec3& offset) {
      found.insert(i);
      REQUIRE(offset == place - points[i]);
    });
    std::multiset<std::size_t> expected;
    double nearest = INFINITY;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (length(place - points[i]) < reach) expected.insert(i);
      nearest = std::min(nearest, length(place - points[i]));
    }
    REQUIRE(found == expected);
    REQUIRE(search.any_within(0.7 * reach, place) == (nearest < 0.7 * reach));
    total += found.size();
  }
  CHECK(total > points.size() / 3);
  CHECK_FALSE(search.any_within(reach, {1e9, 0, NAN}));
  CHECK_FALSE(NeighbourSearch({}, reach).any_within(reach, {}));
}

TEST_CASE("clashes are counted once for each pair of heavy atoms of two subunits") {
  Random random(5);
  std::vector<Structure> subunits;
  for (const double x : {0, 8, 16}) {
    subunits.push_back(random_molecule(random, 90, {9, 5, 5}, {x, 0, 0}));
    for (Atom& atom : subunits.back().atoms) {
      if (random.below(3) == 0) atom.name = "CB";
      if (random.below(5) == 0) atom.atomic_number = 1;
    }
  }
  const std::vector<Clash> found = clashes_among(subunits, 1);
  REQUIRE_FALSE(found.empty());
  for (const Clash& clash : found) {
    CHECK(clash.first == 0);
    Clash expected;
    for (const Atom* a : heavy_atoms(subunits[0].atoms)) {
      for (const Atom* b : heavy_atoms(subunits[clash.second].atoms)) {
        if (length(a->position - b->position) >= Clash::distance) continue;
        ++expected.pairs;
        if (a->name == "CA" && b->name == "CA") ++expected.backbone_pairs;
      }
    }
    CHECK(clash.pairs == expected.pairs);
    CHECK(clash.backbone_pairs == expected.backbone_pairs);
  }
  CHECK(clashes_among(subunits, 3).back().first == 1);
}

TEST_CASE("the RMSD of two poses is that of their atoms, also for a flat or a straight model") {
  Random random(7);
  const Vec3 half = GENERATE(Vec3{9, 5, 3}, Vec3{9, 5, 0}, Vec3{0, 5, 0});
  const Structure model = random_molecule(random, 50, half, {20, -4, 7});
  const Motion a{random.rotation(), {1, 2, 3}};
  const Motion b{random.rotation(), {-4, 0, 2}};
  double squares = 0;
  for (const Atom& atom : model.atoms) {
    squares += std::pow(length(a(atom.position) - b(atom.position)), 2) / 50;
  }
  const Shape shape(model);
  CHECK(shape.rmsd(shape.pose(a), shape.pose(b)) == Approx(std::sqrt(squares)));
  const RmsdSpace space(model);
  CHECK(RmsdSpace::squared_distance(space(a), space(b)) == Approx(squares));
}

TEST_CASE("each pose is merged into the best one within the tolerance") {
  constexpr double tolerance = 4;
  Random random(9);
  const Shape shape(random_molecule(random, 50, {9, 5, 3}, {}));
  std::vector<ScoredPose> poses;
  for (int i = 0; i < 300; ++i) {
    const Vec3 shift = random.within({12, 3, 3});
    poses.push_back({stepped({}, shift, random.within({0.4, 0.4, 0.4})), static_cast<double>(i)});
  }
  std::vector<PoseGroup> expected;
  for (std::size_t i = poses.size(); i-- > 0;) {
    const auto own = std::ranges::find_if(expected, [&](const PoseGroup& group) {
      return shape.rmsd(poses[i].pose, poses[group.best].pose) <= tolerance;
    });
    ++(own != expected.end() ? *own : expected.emplace_back(PoseGroup{i})).size;
  }
  const std::vector<PoseGroup> found = grouped(poses, within_rmsd(shape, tolerance));
  CHECK(std::ranges::equal(found, expected, {}, &PoseGroup::best, &PoseGroup::best));
  CHECK(std::ranges::equal(found, expected, {}, &PoseGroup::size, &PoseGroup::size));
  CHECK(merged(poses, within_rmsd(shape, tolerance), 5).back().score == expected.at(4).best);
}
