// Refined and guided fits, screens and assemblies, on maps simulated from known poses.
#include <numbers>

#include "fit/constraints.hpp"
#include "fit/score.hpp"
#include "judge/fit_limits.hpp"
#include "library/helpers.hpp"
#include "molecules.hpp"
#include "rigid/bfgs.hpp"
#include "sixdock/density/setup.hpp"
#include "sixdock/density/target.hpp"
#include "sixdock/fit/assemble.hpp"
#include "sixdock/fit/links.hpp"
#include "sixdock/fit/screen.hpp"
#include "sixdock/map_tools.hpp"

using namespace sixdock;
using namespace sixdock::testing;

namespace {

constexpr double resolution = 5;  // Enough detail for so small a model to be sure.

/// A chain that wanders within a ball about zero, and so has a shape of its own and no symmetry.
Structure coil(unsigned seed, int atoms = 120) {
  Random random(seed);
  std::vector<Vec3> trace{{}};
  Vec3 heading{1, 0, 0};
  while (std::ssize(trace) < atoms) {
    heading = heading + random.within({0.9, 0.9, 0.9}) - trace.back() / 40;
    heading = heading / length(heading);
    trace.push_back(trace.back() + heading * 1.5);
  }
  const Structure model = molecule_at(trace);
  return moved(model, {identity_matrix, -centre(model)});
}

Structure turned_to(const Structure& model, const Vec3& place, unsigned seed) {
  return moved(model, {Random(seed).rotation(), place});
}

Structure joined(const std::vector<Structure>& parts) {
  Structure all;
  for (const Structure& one : parts)
    all.atoms.insert(all.atoms.end(), one.atoms.begin(), one.atoms.end());
  return all;
}

Map map_of(const std::vector<Structure>& parts) {
  return simulated_map(joined(parts), resolution);
}

/// The farthest that a solution leaves an atom from its true place.
double miss(const Solution& solution, const Structure& model, const Structure& truth) {
  double worst = 0;
  for (std::size_t i = 0; i < model.atoms.size(); ++i) {
    worst =
        std::max(worst, length(solution.motion(model.atoms[i].position) - truth.atoms[i].position));
  }
  return worst;
}

FitResult fit(const Map& map, const Structure& model, const SearchOptions& options = {},
              const Constraints& constraints = {}) {
  return search_and_refine(PreparedMap(map, resolution), model, options, constraints);
}

Restraint link(std::size_t first, const Vec3& a, std::size_t second, const Vec3& b,
               double longest) {
  return {{{RestraintEnd(a, first), RestraintEnd(b, second)}}, 0, longest};
}

/// Two copies of a model, on either side of a fixed subunit.
struct Trio {
  Structure model = coil(1);
  Structure left = turned_to(model, {-29.3, 0.4, 1.1}, 5);
  Structure right = turned_to(model, {30.2, -0.7, 0.6}, 6);
  Structure middle = coil(2);
  Map map = map_of({left, middle, right});
};

}  // namespace

TEST_CASE("on the grid, a model scores where it stands as it does in a scan") {
  const Structure model = coil(1);
  const Map map = map_of({turned_to(coil(2), {2, 1, 0}, 3), model});
  const bool laplace = GENERATE(true, false);
  const DensityProblem problem = density_problem(target_map(map, resolution, {.trim = false}),
                                                 model, {.angle = 360, .laplace = laplace});
  const Map lcc = density_result(problem, scan(problem)).lcc;
  const Int3 voxel =
      detail::to_int3(-lcc.lattice.origin / lcc.lattice.spacing + Vec3{0.5, 0.5, 0.5});
  REQUIRE(lcc.grid[voxel] > 0.3);
  const PreparedMap whole = PreparedMap::for_full_scan(map, resolution, {.trim = false});
  CHECK(score_in_place(whole, model, {.laplace = laplace}).cc ==
        Approx(lcc.grid[voxel]).margin(1e-4));
}

TEST_CASE("refinement finds each copy off the grid, on any number of threads") {
  const Trio trio;
  const PreparedMap map(trio.map, resolution);
  const FitSearch search(map, trio.model, {.threads = 1});
  const ScoredPartial partial = scan(search.problem());
  const FitResult result = search.result(partial);
  for (const Structure* truth : {&trio.left, &trio.right}) {
    CHECK(std::min(miss(result.solutions.at(0), trio.model, *truth),
                   miss(result.solutions.at(1), trio.model, *truth)) < 0.2);
  }
  CHECK(result.confidence.copies == 2);
  CHECK(result.solutions[1].llg > 2 * result.solutions.at(2).llg);
  CHECK(result.confidence.probability > judging::sure_probability);

  const FitResult threaded = FitSearch(map, trio.model, {.threads = 3}).result(partial);
  CHECK(std::ranges::equal(result.solutions, threaded.solutions, {}, &Solution::position,
                           &Solution::position));
}

TEST_CASE("a refined fit obeys the angle and the filter of its options") {
  const Structure model = coil(1);
  const Map map = map_of({turned_to(model, {1, 2, 3}, 4)});
  CHECK(FitSearch(PreparedMap(map, resolution), model, {.angle = 36}).problem().rotations.angle ==
        36.47);
  const double filtered = fit(map, model).solutions.at(1).cc;
  CHECK(fit(map, model, {.angle = 36, .laplace = false}).solutions.at(1).cc > filtered);
}

TEST_CASE("a ring is found, and is no rival to itself") {
  std::vector<Structure> chains;
  for (int i = 0; i < 3; ++i) {
    const double half = std::numbers::pi * i / 3;
    const Mat3 turn = detail::to_matrix({std::cos(half), {0, 0, std::sin(half)}});
    chains.push_back(moved(coil(3, 100), {turn, turn * Vec3{22, 0, 0}}));
  }
  const Structure ring = joined(chains);
  const Vec3 place{0.3, 0.8, -0.5};
  const Map map = map_of({turned_to(ring, place, 4)});
  REQUIRE(fitting::nearest_value(map.grid, map.lattice, place) < 0.01 * detail::maximum(map.grid));
  const FitResult on_grid = fit_on_grid(target_map(map, resolution), ring, {.angle = 20});
  CHECK(length(on_grid.solutions.at(0).position - place) < 0.5);
  const DensityProblem problem = density_problem(map, resolution, ring);
  CHECK(length(density_result(problem, scan(problem)).solutions.at(0).position - place) <
        2 * map.lattice.spacing);
  const FitResult result = fit(map, ring);
  CHECK(length(result.solutions.at(0).position - place) < 0.1);
  CHECK(result.solutions[0].cc > 0.95);
  CHECK(result.confidence.copies == 1);
  CHECK(result.confidence.probability > judging::sure_probability);
}

TEST_CASE("a region or a mask keeps the search to its part of the map") {
  const Trio trio;
  Constraints constraints;
  SECTION("a region") {
    constraints.region = {{28, 0, 0}, 6};
  }
  SECTION("a mask on a grid of its own") {
    constraints.mask = simulated_map(trio.right, 20);
  }
  const FitResult result = fit(trio.map, trio.model, {}, constraints);
  CHECK(miss(result.solutions.at(0), trio.model, trio.right) < 0.2);
  for (const Solution& one : result.solutions) CHECK(one.position.x > 10);
  CHECK(result.lcc.grid.shape.x < trio.map.grid.shape.x);
  constraints.region = {{500, 0, 0}, 6};
  CHECK_THROWS_WITH(fit(trio.map, trio.model, {}, constraints), mentions("no place to try"));
}

TEST_CASE("the hand of a map is found") {
  const Structure model = coil(1);
  const Structure truth = turned_to(model, {3.1, -8.2, 12.5}, 2);
  const Map map = map_of({truth, turned_to(coil(2, 20), {0, 0, 35}, 1)});
  const bool wrong_hand = GENERATE(false, true);
  const FitResult result = fit(wrong_hand ? flipped(map) : map, model, {.flip_hand = true});
  CHECK(result.map->calibration().flipped == wrong_hand);
  CHECK(result.other_hand < 1 - judging::sure_probability);
  CHECK(miss(result.solutions.at(0), model, truth) < 0.2);
  const Grid<float>& lcc = result.lcc.grid;
  const Int3 peak = lcc.point(std::ranges::max_element(lcc.values) - lcc.values.begin());
  CHECK(length(result.lcc.lattice.position(peak) - centre(truth)) <
        1.5 * result.lcc.lattice.spacing);
}

TEST_CASE("a prepared map is mirrored and rescaled as the map that was given is") {
  const Structure model = coil(1);
  const Structure truth = turned_to(model, {23.1, -8.2, 42.5}, 2);
  Map map = map_of({truth, turned_to(coil(2, 20), {20, 0, 65}, 1)});
  map.is_placed_by_index = GENERATE(false, true);
  const double size = map.lattice.spacing;
  const Map spoiled = calibrated(map, {.flipped = true, .voxel_size = 1.05 * size});
  CHECK((spoiled.lattice.origin == map.lattice.origin) != map.is_placed_by_index);

  const PreparedMap resized = PreparedMap(spoiled, resolution).with_voxel_size(size);
  const Assembly found = assemble(resized, {{model}}, {.flip_hand = true});
  CHECK(found.assessment.tone == Tone::sure);
  CHECK(miss(found.placements.at(0).solution.value(), model, truth) < 0.2);
  const Map mended = calibrated(spoiled, found.map->calibration());
  CHECK(mended.grid == map.grid);
  CHECK(length(mended.lattice.origin - map.lattice.origin) < 1e-9);
}

TEST_CASE("a fit is written in the shape that it found for the model") {
  const Structure model = coil(1);
  FitResult result = fit(map_of({model}), model);
  CHECK(result.assessment.tone == Tone::sure);
  result.pieces = {{0, 50, {}}, {60, 120, {identity_matrix, {5, 0, 0}}}};
  const Folder folder;
  write_results(folder.path(), result, model, 1);
  const Structure written = read_structure(folder.path() / "fit_1.pdb");
  REQUIRE(written.atoms.size() == 110);
  CHECK(length(written.atoms[50].position - model.atoms[60].position - Vec3{5, 0, 0}) < 0.2);
  CHECK(folder.names().contains("residues.csv"));
}

TEST_CASE("a fixed subunit's place is taken") {
  const Trio trio;
  Constraints constraints;
  constraints.fixed = {trio.left, trio.middle};
  const FitResult result = fit(trio.map, trio.model, {}, constraints);
  CHECK(miss(result.solutions.at(0), trio.model, trio.right) < 0.3);
  for (const Solution& one : result.solutions) CHECK(one.position.x > 10);
  constraints.fixed = {turned_to(trio.model, {0, 300, 0}, 1)};
  CHECK_THROWS_WITH(fit(trio.map, trio.model, {}, constraints),
                    mentions("outside the map's density"));
}

TEST_CASE("links choose between equal sites, although one is false") {
  const Trio trio;
  Constraints constraints;
  constraints.fixed = {trio.middle};
  const auto true_link = [&](std::size_t atom) {
    return link(0, trio.model.atoms[atom].position, 1,
                trio.right.atoms[atom].position + Vec3{-9, 0, 0}, 12);
  };
  constraints.links = {true_link(10), true_link(60), link(0, {}, 1, {-40, 0, 0}, 15), Restraint{}};
  const FitResult result = fit(trio.map, trio.model, {}, constraints);
  CHECK(miss(result.solutions.at(0), trio.model, trio.right) < 0.3);
  CHECK(result.links == 3);
  CHECK(result.links_met == 2);
  // The other site is a copy all the same, unless the links must hold.
  CHECK(result.confidence.copies == 2);
  constraints.link_fraction = 0.6;
  CHECK(fit(trio.map, trio.model, {}, constraints).confidence.copies == 1);
  constraints.link_fraction = 1;
  CHECK_THROWS_WITH(fit(trio.map, trio.model, {}, constraints), mentions("no place to try"));
}

TEST_CASE("links are read for each model that has the chain") {
  const Folder folder;
  folder.write("links.txt", "A 1 CA B 2 CA 0 20\nA 1 CA Z 2 CA 0 20\nA 1 CA A 2 CA 0 20\n");
  const std::vector<Structure> models{coil(1), with_chain_ids(coil(2), {"B"}), coil(3)};
  const std::vector<Restraint> links = read_restraints(folder.path() / "links.txt", models);
  REQUIRE(links.size() == 3);
  REQUIRE(links[0].pairs.size() == 2);
  CHECK(links[0].pairs[1].receptor.model == 2);
  CHECK(Vec3(links[0].pairs[1].ligand) == models[1].atoms[1].position);
  CHECK(links[1].pairs.empty());
  CHECK(holds_within_a_model(links[2]));
  folder.write("links.txt", "A 1 CA B 999 CA 0 20\nA 1 CA B 2 CA 0 20\n");
  CHECK_THROWS_WITH(read_restraints(folder.path() / "links.txt", models), mentions("skip_missing"));
}

TEST_CASE("an assembly has every copy that the map shows, and no other") {
  const Trio trio;
  std::vector<AssemblyModel> models{
      {trio.model, 2}, {turned_to(trio.middle, {}, 9), 1}, {coil(7), 1}};
  models[0].structure.source = "models/a.pdb.gz";
  models[1].structure.source = "b.mmCIF";
  models[2].structure.source = "=c,d";
  Constraints constraints;
  constraints.links = {link(0, {}, 1, {}, 35), link(0, {}, 1, {}, 5)};
  constraints.link_fraction = 0.5;
  const Assembly assembly = assemble(PreparedMap(trio.map, resolution), models, {}, constraints);
  const std::vector<Placement>& rows = assembly.placements;
  REQUIRE(rows.size() == 4);
  const auto best_miss = [&](std::size_t model, const Structure& truth) {
    double least = INFINITY;
    for (const Placement& row : rows) {
      if (row.model != model || !row.solution) continue;
      least = std::min(least, miss(*row.solution, models[model].structure, truth));
    }
    return least;
  };
  CHECK(best_miss(0, trio.left) < 0.3);
  CHECK(best_miss(0, trio.right) < 0.3);
  CHECK(best_miss(1, trio.middle) < 0.3);
  CHECK(rows[0].links == 2);
  CHECK(rows[0].links_met == 1);
  CHECK(rows[3].model == 2);
  CHECK_FALSE(rows[3].solution);
  CHECK(assembly.missed_links == std::vector<std::size_t>{1});
  CHECK(assembly.assessment.tone == Tone::doubt);
  CHECK(assembly.assessment.doubts.at(0).subject == "=c,d.pdb");

  const Folder folder;
  write_together(folder.path(), "assemble",
                 [&](ResultFiles& files) { add_results(files, assembly, models); });
  for (const char* name : {"a_1.pdb", "a_2.pdb", "b.cif", "assembly.pdb", "clashes.csv"}) {
    CHECK(folder.names().contains(name));
  }
  CHECK_THAT(folder.read("assembly.csv"), mentions("\n\"'=c,d.pdb\",no,"));
  const Structure whole = read_structure(folder.path() / "assembly.pdb");
  for (const char* chain : {"A", "B", "C"})
    CHECK(select_chains(whole, {chain}).atoms.size() == 120);
}

TEST_CASE("a restraint's ends name their model and atom, and it keeps its label and line") {
  const std::vector<Structure> models{coil(1), with_chain_ids(coil(2), {"B"}), coil(3)};
  const FileContent text("rows", "# a comment\nA 5 CA B 2 CA 0 20\n");
  const Restraint among = read_restraints(text, models).at(0);
  CHECK(among.line == 2);
  CHECK(among.label == "A ALA 5 CA - B ALA 2 CA");
  const auto& [first, second] = among.pairs.at(1);
  CHECK(std::tuple(first.model, first.atom, second.model, second.atom) == std::tuple(2, 4, 1, 1));
  CHECK(Vec3(first) == models[2].atoms[4].position);
  const RestraintEnd ligand = read_restraints(text, models[0], models[1]).at(0).pairs.at(0).ligand;
  CHECK(std::pair(ligand.model, ligand.atom) == std::pair(1U, 1U));
}

TEST_CASE("one set of constraints serves a fit, a screen and an assembly") {
  const Trio trio;
  const PreparedMap map(trio.map, resolution);
  Constraints constraints;
  SECTION("fixed subunits") {
    constraints.fixed = {trio.left, trio.middle};
  }
  SECTION("a region") {
    constraints.region = {{28, 0, 0}, 6};
  }
  const FitResult fitted = search_and_refine(map, trio.model, {}, constraints);
  CHECK(miss(fitted.solutions.at(0), trio.model, trio.right) < 0.3);
  const Screened screened = Screener(map, {}, constraints).fit(trio.model);
  CHECK(miss(screened.best, trio.model, trio.right) < 0.3);
  const Placement placed = assemble(map, {{trio.model}}, {}, constraints).placements.at(0);
  CHECK(miss(placed.solution.value(), trio.model, trio.right) < 0.3);
}

TEST_CASE("given poses are refined without a search") {
  const Trio trio;
  const Mat3 turn = fitting::stepped({}, {}, {0.1, -0.1, 0.05}).rotation;
  const Motion nearby = motion_to(centre(trio.left), centre(trio.left) + Vec3{1, -1, 1}, turn);
  const FitResult result = refine_poses(PreparedMap(trio.map, resolution), trio.left, {nearby});
  CHECK(miss(result.solutions.at(0), trio.left, trio.left) < 0.2);
}

TEST_CASE("BFGS finds the maximum of a function whose curvatures differ") {
  using fitting::bfgs::Vector;
  const auto evaluate = [](const Vector& x) {
    fitting::bfgs::Evaluation at;
    for (int i = 0; i < std::ssize(x); ++i) {
      at.value -= (i + 1) * std::pow(x[i] - 0.1 * i, 2);
      at.gradient[i] = -2 * (i + 1) * (x[i] - 0.1 * i);
    }
    return at;
  };
  const auto move = [](Vector x, const Vector& step) {
    std::ranges::transform(x, step, x.begin(), std::plus{});
    return x;
  };
  const Vector best = fitting::bfgs::maximise(Vector{}, evaluate, move, {1, 1e-6}).first;
  for (int i = 0; i < 6; ++i) CHECK(best[i] == Approx(0.1 * i).margin(1e-4));
}

TEST_CASE("an assembly places no model that the map lacks") {
  const Assembly assembly =
      assemble(PreparedMap(map_of({coil(1)}), resolution), {{coil(7), 1}, {coil(8), 1}});
  const std::vector<Placement>& rows = assembly.placements;
  REQUIRE(rows.size() == 2);
  for (const Placement& row : rows) CHECK_FALSE(row.solution);
}

TEST_CASE("blurring a simulated map gives the map of the lower resolution") {
  const Structure model = coil(1, 30);
  const Map fine = testing::simulated_map(model, 5, {56, 56, 56}, {{-28, -28, -28}, 1});
  const Map low = at_resolution(fine, 5, 12);
  CHECK(low.lattice.spacing == Approx(3));
  const double shrink = std::pow(5.0 / 12, 3);  // Blurring keeps the sum, not the height.
  double worst = 0;
  detail::for_each_point(low.grid.shape, [&](const Int3& t) {
    const double expected = shrink * density_at(model, 12, low.lattice.position(t));
    worst = std::max(worst, std::abs(low.grid[t] - expected));
  });
  CHECK(worst < 0.01 * detail::maximum(low.grid));
  CHECK_THROWS_WITH(at_resolution(fine, 5, 4), mentions("finer"));
}

TEST_CASE("a map keeps its place in every format") {
  const Folder folder;
  const auto format = GENERATE(MapFormat::mrc, MapFormat::ccp4, MapFormat::xplor);
  const double offset = GENERATE(0.0, 0.4);
  const Structure model = coil(1, 30);
  const Map map = testing::simulated_map(model, 16, {25, 26, 27}, {{-24 + offset, -26, -28}, 2});
  Transcript said;
  write_map(folder.path() / "map", map, format, said.log());
  const bool exact = format == MapFormat::mrc || offset == 0;
  CHECK(said.warnings.empty() == exact);
  const Map read = read_map(folder.path() / "map");
  REQUIRE(read.grid.shape == map.grid.shape);
  double worst = 0;
  detail::for_each_point(read.grid.shape, [&](const Int3& t) {
    worst =
        std::max(worst, std::abs(read.grid[t] - density_at(model, 16, read.lattice.position(t))));
  });
  CHECK(worst < (exact ? 1e-3 : 0.025) * detail::maximum(map.grid));
}
