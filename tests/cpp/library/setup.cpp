// Both problems, against their definitions worked out point by point.
#include "sixdock/density/setup.hpp"
#include "library/helpers.hpp"
#include "molecules.hpp"
#include "sixdock/density/template.hpp"
#include "sixdock/detail/laplace.hpp"
#include "sixdock/interaction/setup.hpp"

using namespace sixdock;
using namespace sixdock::testing;
using detail::for_each_point;

namespace {

constexpr Int3 around{16, 16, 16};  // Holds every body here.

template <class Radius>
bool covers(const Structure& structure, const Vec3& point, Radius radius) {
  return std::any_of(structure.atoms.begin(), structure.atoms.end(), [&](const Atom& atom) {
    return length(atom.position - point) <= radius(atom);
  });
}

auto atom_radius_plus(double extra) {
  return [extra](const Atom& atom) { return van_der_waals_radius(atom.atomic_number) + extra; };
}

template <class Value>
double sum_around(const Int3& middle, Value value) {
  double sum = 0;
  for_each_point(middle - around, middle + around, [&](const Int3& u) { sum += value(u); });
  return sum;
}

template <class Value>
double sum_of_neighbours(const Int3& u, Value value) {
  double sum = 0;
  for (const Int3 step : {Int3{1, 0, 0}, Int3{0, 1, 0}, Int3{0, 0, 1}}) {
    sum += value(u + step) + value(u - step);
  }
  return sum;
}

detail::Patch<int> weights_by_erosion(const Structure& model, const Lattice& lattice,
                                      const DensityOptions& options) {
  detail::Patch<int> left{-around, Grid<int>(around * 2 + Int3{1, 1, 1})};
  for_each_point(-around, around, [&](const Int3& u) {
    left.grid[u + around] = covers(model, lattice.position(u), [](const Atom&) { return 5; });
  });
  detail::Patch<int> weights = left;
  for (int erosion = 0; erosion < 10 && options.core_weighted; ++erosion) {
    const detail::Patch<int> before = left;
    for_each_point(-around, around, [&](const Int3& u) {
      bool survives = before.at(u) != 0 &&
                      sum_of_neighbours(u, [&](const Int3& v) { return before.at(v); }) == 6;
      for (int a = 0; a < 3 && options.legacy_weights; ++a) survives &= u[a] != 0 && u[a] != -1;
      left.grid[u + around] = survives;
      weights.grid[u + around] += survives;
    });
  }
  return weights;
}

Map one_bright_voxel(const Int3& shape, const Int3& where) {
  Map map{Grid<float>(shape), {{1, 2, 3}, 2}};
  map.grid[where] = 8;
  return map;
}

}  // namespace

TEST_CASE("the interaction grid and shapes are as defined") {
  Random random(1);
  const Structure receptor = random_molecule(random, 25, {6, 4, 3}, {10, -5, 30});
  const Structure ligand = random_molecule(random, 9, {4, 3, 2}, {-40, 8, 1});
  const auto problem = interaction_problem(
      receptor, ligand, random_links(random, 2, receptor, ligand), {20, 1.1, 2.5, 200, 300});
  const auto misplaced = [&](const auto& body, const Structure& molecule, double extra) {
    const bool moving = &molecule == &ligand;
    const Lattice lattice = moving ? Lattice{centre(ligand), 1.1} : problem.lattice;
    return sum_around(moving ? Int3{} : Int3{15, 14, 13}, [&](const Int3& u) {
      return (body.at(u) != 0) != covers(molecule, lattice.position(u), atom_radius_plus(extra));
    });
  };
  CHECK(misplaced(problem.core, receptor, 0) == 0);
  CHECK(misplaced(problem.reach, receptor, 2.5) == 0);
  CHECK(misplaced(problem.ligand, ligand, 0) == 0);
  CHECK(problem.max_clash == 150);    // 200 / 1.331 = 150.3
  CHECK(problem.min_contact == 226);  // 300 / 1.331 = 225.4
  CHECK(problem.rotations.size() == 648);
}

TEST_CASE("the grid is padded, and then lengthened to a smooth size") {
  const Structure receptor = molecule_at({{0, 0, 0}, {8, 1, 0}, {0, 0, -20}});  // N, O and C
  const Structure ligand = molecule_at({{50, 0, 0}, {50, 4, 0}});
  const std::vector<Restraint> links{{{{{0, 0, 0}, {50, 0, 0}}}, 0, 10}};
  const auto problem = interaction_problem(receptor, ligand, links);
  CHECK(length(problem.lattice.origin - Vec3{-6.7, -6.7, -26.7}) < 1e-6);
  CHECK((problem.shape == Int3{24, 15, 36}));  // From 22, 15 and 34.

  const auto fine = interaction_problem(ligand, molecule_at({{}}), {{{{{50, 0, 0}, {}}}, 0, 1}},
                                        {360, 0.1, 0, 1, 1});
  CHECK(fine.max_clash == 1000);
  CHECK(fine.min_contact == 1000);
}

TEST_CASE("a bad interaction input is refused by name") {
  const Structure atom = molecule_at({{0, 0, 0}});
  const Structure rod = molecule_at({{0, 0, 0}, {60, 0, 0}});
  const Restraint link{{AtomPair{}}, 0, 10};
  const auto with = [&](double InteractionOptions::*field, double value) {
    InteractionOptions options;
    options.*field = value;
    return interaction_problem(rod, atom, {link}, options);
  };
  for (const double bad : {-1.0, std::nan(""), HUGE_VAL}) {
    CHECK_THROWS_WITH(with(&InteractionOptions::angle, bad), mentions("the angle"));
    CHECK_THROWS_WITH(with(&InteractionOptions::voxel_spacing, bad), mentions("(voxel_size)"));
    CHECK_THROWS_WITH(with(&InteractionOptions::interaction_radius, bad),
                      mentions("(interaction_radius)"));
    CHECK_THROWS_WITH(with(&InteractionOptions::max_clash, bad), mentions("(max_clash)"));
    CHECK_THROWS_WITH(with(&InteractionOptions::min_interaction, bad),
                      mentions("(min_interaction)"));
  }
  CHECK_THROWS_WITH(with(&InteractionOptions::voxel_spacing, 0.01), mentions("larger voxel_size"));
  CHECK(with(&InteractionOptions::max_clash, 1e300).max_clash == std::numeric_limits<int>::max());
  CHECK(with(&InteractionOptions::voxel_spacing, 1e300).core.grid.values.size() <= 1);
  CHECK_THROWS_WITH(interaction_problem({}, atom, {link}), mentions("receptor has no atoms"));
  CHECK_THROWS_WITH(interaction_problem(rod, molecule_at({{NAN, 0, 0}}), {link}),
                    mentions("ligand has a coordinate"));
  CHECK_THROWS_WITH(interaction_problem(rod, atom, {}), mentions("no restraints"));
  CHECK_THROWS_WITH(interaction_problem(rod, atom, {link, {link.pairs, 9, 3}}),
                    mentions("restraint 2 can never be met"));
  CHECK_THROWS_WITH(interaction_problem(rod, atom, {{{}, 0, 3}}), mentions("no pair"));
  CHECK_THROWS_WITH(interaction_problem(rod, atom, {{{{{-1e9, 0, 0}, {}}}, 0, 3}}),
                    mentions("far from"));
}

TEST_CASE("the template is as defined") {
  Random random(2);
  const Structure model = random_molecule(random, 20, {6, 4, 3}, {10, -5, 30});
  const Lattice lattice{centre(model), 1.2};
  const DensityOptions options =
      GENERATE(DensityOptions{10, true, true, false}, DensityOptions{10, false, true, true},
               DensityOptions{10, false, false, false});
  const auto w = weights_by_erosion(model, lattice, options);
  const auto plain = [&](const Int3& u) { return density_at(model, 6, lattice.position(u)); };
  const auto v = [&](const Int3& u) {
    if (w.at(u) == 0) return 0.0;
    return w.at(u) * (options.laplace ? sum_of_neighbours(u, plain) - 6 * plain(u) : plain(u));
  };
  const double size = sum_around({}, [&](const Int3& u) { return w.at(u) > 0; });
  const double mean = sum_around({}, v) / size;
  const double spread =
      std::sqrt(sum_around({}, [&](const Int3& u) { return v(u) * v(u); }) / size - mean * mean);

  const detail::Template made = detail::make_template(model, lattice, 6, options);
  CHECK(made.mask_size == size);
  CHECK(made.squared_weights == sum_around({}, [&](const Int3& u) { return w.at(u) * w.at(u); }));
  CHECK(sum_around({}, [&](const Int3& u) { return made.weights.at(u) != w.at(u); }) == 0);
  CHECK(sum_around({}, [&](const Int3& u) {
          return std::abs(made.pattern.at(u) - (v(u) - mean) / spread * w.at(u)) > 1e-5;
        }) == 0);
  const double inside = sum_around(
      {}, [&](const Int3& u) { return covers(model, lattice.position(u), atom_radius_plus(0)); });
  CHECK(made.volume == Approx(inside * 1.2 * 1.2 * 1.2));
}

TEST_CASE("resampling keeps positions, and rounds half lengths to even") {
  Map map{Grid<float>({21, 23, 10}), {{1, 2, 3}, 1}};
  const auto ramp = [](const Vec3& p) { return p.x + 2 * p.y + 3 * p.z; };
  for_each_point(map.grid.shape,
                 [&](const Int3& t) { map.grid[t] = ramp(map.lattice.position(t)); });
  const MapOptions options{.trim = false};
  CHECK((target_map(map, 8, options).map.grid.shape == Int3{10, 12, 5}));
  CHECK(target_map(map, 4.4, options).map.grid.shape == map.grid.shape);
  const Map coarse = target_map(map, 5.2, options).map;
  CHECK(coarse.lattice.spacing == Approx(1.3));
  const Vec3 far_corner{21, 24, 12};
  for_each_point(coarse.grid.shape, [&](const Int3& t) {
    REQUIRE(coarse.grid[t] == Approx(ramp(min_each(coarse.lattice.position(t), far_corner))));
  });
}

TEST_CASE("a map is trimmed, padded to hold the model, scaled and filtered") {
  Map map = one_bright_voxel({30, 30, 30}, {1, 20, 29});
  map.grid[{8, 20, 29}] = 1;
  map.grid[{2, 20, 29}] = 0.3F;  // No candidate.
  map.grid[{25, 3, 3}] = 0.7F;   // Trimmed off.
  const auto problem = density_problem(map, 8, molecule_at({{0, 0, 0}}));
  CHECK((problem.lattice.origin == Vec3{1, 38, 57}));
  REQUIRE((problem.target.shape == Int3{12, 7, 7}));  // From 11, 5 and 3; the mask needs 7.
  const auto index = [&](int x) { return std::uint32_t(problem.target.index({x, 2, 2})); };
  CHECK(problem.candidates == std::vector{index(1), index(8)});
  CHECK(problem.target[{1, 2, 2}] == Approx(0.3 / 8 - 6));
  CHECK(problem.target[{1, 2, 3}] == 1);
  const auto squares = [](const std::vector<float>& values) {
    return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  };
  std::vector<float> squared = problem.target.values;
  for (float& value : squared) value *= value;
  CHECK(problem.least_variance == Approx(3e-6 * 81 * squares(problem.weights.grid.values) *
                                         std::sqrt(squares(squared) / (12 * 7 * 7))));
  CHECK(detail::laplacian(one_bright_voxel({4, 4, 4}, {}).grid)[{3, 0, 0}] == 8);
}

TEST_CASE("a resolution finer than the voxels gets a warning") {
  const Map map = one_bright_voxel({9, 9, 9}, {4, 4, 4});
  const auto warnings = [&](const Structure& model, double resolution) {
    Transcript transcript;
    density_problem(map, resolution, model, {}, transcript.log());
    return transcript.warnings;
  };
  CHECK_THAT(warnings(molecule_at({{}}), 3.9), mentions("finer than two voxels"));
  CHECK(warnings(molecule_at({{}}), 4).empty());
}

TEST_CASE("a bad density input is refused by name") {
  Map map = one_bright_voxel({9, 9, 9}, {4, 4, 4});
  const Structure model = molecule_at({{0, 0, 0}, {1.3, 0.4, 0.2}});
  const auto with = [&](auto field, double value) {
    DensityOptions options;
    options.*field = value;
    return density_problem(map, 8, model, options);
  };
  const auto prepared_with = [&](const MapOptions& options) { return target_map(map, 8, options); };
  for (const double bad : {0.0, -1.0, std::nan(""), HUGE_VAL}) {
    CHECK_THROWS_WITH(density_problem(map, bad, model), mentions("resolution"));
    CHECK_THROWS_WITH(with(&DensityOptions::angle, bad), mentions("the angle"));
    CHECK_THROWS_WITH(prepared_with({.resampling_rate = bad}), mentions("(resampling_rate)"));
  }
  CHECK_THROWS_WITH(prepared_with({.trimming_cutoff = 8}), mentions("(trimming_cutoff)"));
  CHECK_THROWS_WITH(prepared_with({.trimming_cutoff = NAN}), mentions("(trimming_cutoff)"));
  CHECK_THROWS_WITH(density_problem(map, 1e9, model), mentions("nothing is left"));
  CHECK_THROWS_WITH(density_problem(map, 1e-3, model), mentions("no shape"));
  CHECK_THROWS_WITH(density_problem(map, 8, {}), mentions("no atoms"));
  CHECK_THROWS_WITH(density_problem(map, 8, molecule_at({{}, {1e9, 0, 0}})), mentions("too large"));
  std::fill(map.grid.values.begin(), map.grid.values.end(), 1.0F);
  CHECK_THROWS_WITH(density_problem(map, 8, model), mentions("one value everywhere"));
  std::fill(map.grid.values.begin(), map.grid.values.end(), 0.0F);
  CHECK_THROWS_WITH(density_problem(map, 8, model), mentions("nothing above zero"));
  map.grid.values[5] = NAN;
  CHECK_THROWS_WITH(density_problem(map, 8, model), mentions("NaN"));
}
