// The analyses on every back end, against sums over the oracle's complexes, one by one.
#include <map>
#include <numeric>
#include <set>

#include "backends/oracle.hpp"
#include "backends/suite.hpp"
#include "interaction/counting/sample.hpp"
#include "sixdock/interaction/setup.hpp"

using namespace sixdock;
using namespace sixdock::testing;
using detail::FoundComplex;

namespace {

using Members = std::vector<std::uint16_t>;

struct Complex : FoundComplex {
  Int3 t;
  Members met;
};

/// Every complex, in the order of their hashes.
std::vector<Complex> all_complexes(const InteractionProblem& problem) {
  std::vector<Complex> all;
  for (std::uint32_t r = 0; r < problem.rotations.size(); ++r) {
    const Mat3 rotation = problem.rotations.matrix(r);
    const Grid<int> clash = oracle::overlaps(problem, problem.core, rotation);
    const Grid<int> contact = oracle::overlaps(problem, problem.reach, rotation);
    const auto shells = detail::shells(problem, r);
    detail::for_each_point(problem.shape, [&](const Int3& t) {
      if (clash[t] > problem.max_clash || contact[t] < problem.min_contact) return;
      const std::vector<bool> met = oracle::restraints_met(problem, rotation, shells, t);
      Complex& complex = all.emplace_back(Complex{{clash.index(t), r}, t});
      for (std::size_t i = 0; i < met.size(); ++i) {
        if (met[i]) complex.met.push_back(i);
      }
      complex.level = complex.met.size();
    });
  }
  std::sort(all.begin(), all.end(), [](const Complex& a, const Complex& b) {
    return analysis::hash_of(a) < analysis::hash_of(b);
  });
  return all;
}

Vec3 placed(const InteractionProblem& problem, const Complex& complex, const Vec3& atom) {
  return problem.rotations.matrix(complex.rotation) * (atom - problem.ligand_centre) +
         problem.lattice.position(complex.t);
}

struct Search {
  Random random{5};
  Structure receptor;
  Structure ligand;

  explicit Search(const Vec3& half = {7, 4, 3})
      : receptor(random_molecule(random, 70, half, {10, -5, 30})),
        ligand(random_molecule(random, 9, {3.5, 2.5, 2}, {-40, 8, 1})) {}

  InteractionProblem problem(const std::vector<Restraint>& links,
                             const std::optional<Analyses>& analyses, double least_contact = 40) {
    InteractionProblem problem =
        interaction_problem(receptor, ligand, links, {360, 1.7, 3, 25, least_contact, analyses});
    problem.rotations = random.orbits(1);
    return problem;
  }
  std::vector<Restraint> links(int count) { return random_links(random, count, receptor, ligand); }
};

std::vector<std::size_t> first_atoms(std::size_t count) {
  std::vector<std::size_t> atoms(count);
  std::iota(atoms.begin(), atoms.end(), 0);
  return atoms;
}

std::vector<Grid<std::uint64_t>> occupancy(const InteractionProblem& problem,
                                           const std::vector<Complex>& all) {
  std::vector<std::vector<Int3>> ligands(problem.rotations.size());
  for (std::size_t r = 0; r < ligands.size(); ++r) {
    oracle::for_each_turned_point(problem.ligand, problem.rotations.matrix(r),
                                  [&](const Int3& u, const Vec3& source) {
                                    if (problem.ligand.at(oracle::rounded(source)) != 0)
                                      ligands[r].push_back(u);
                                  });
  }
  auto grids = InteractionPartial(problem).analyses.occupancy;
  for (const Complex& complex : all) {
    const int j = static_cast<int>(complex.level) - *problem.analyses->cutoff;
    if (j < 0) continue;
    if (grids[j].values.empty()) grids[j] = Grid<std::uint64_t>(problem.shape);
    for (const Int3& u : ligands[complex.rotation]) {
      if (!grids[j].contains(complex.t + u)) continue;
      grids[j][complex.t + u] += problem.rotations.weight(complex.rotation);
    }
  }
  return grids;
}

/// Every atom is selected.
std::vector<WeightSum> contacts(const InteractionProblem& problem, const std::vector<Complex>& all,
                                double distance) {
  const auto& receptor = problem.analyses->receptor.atoms;
  const auto& ligand = problem.analyses->ligand.atoms;
  auto sums = InteractionPartial(problem).analyses.contacts;
  for (const Complex& complex : all) {
    const int j = static_cast<int>(complex.level) - *problem.analyses->cutoff;
    for (std::size_t b = 0; j >= 0 && b < ligand.size(); ++b) {
      const Vec3 position = placed(problem, complex, ligand[b].position);
      WeightSum* const row = &sums[j * (receptor.size() + ligand.size())];
      for (std::size_t a = 0; a < receptor.size(); ++a) {
        if (length(receptor[a].position - position) > distance) continue;
        row[a] += problem.rotations.weight(complex.rotation);
        row[receptor.size() + b] += problem.rotations.weight(complex.rotation);
      }
    }
  }
  return sums;
}

double miss(const InteractionProblem& problem, const Complex& complex, const Restraint& restraint) {
  double least = 1e9;
  for (const AtomPair& pair : restraint.pairs) {
    const double d = length(placed(problem, complex, pair.ligand) - pair.receptor);
    least =
        std::min(least, std::max({d - restraint.max_distance, restraint.min_distance - d, 0.0}));
  }
  return least;
}

void check_details(const InteractionProblem& problem, const detail::SetTally& set,
                   const std::vector<const Complex*>& complexes) {
  REQUIRE(set.sample.size() == std::min<std::size_t>(complexes.size(), 128));
  CHECK(std::equal(set.sample.begin(), set.sample.end(), complexes.begin(),
                   [](const FoundComplex& a, const FoundComplex* b) { return a == *b; }));
  double error = 0;
  for (std::size_t i = 0; i < problem.restraints.size(); ++i) {
    double least = 1e9;
    for (const Complex* complex : complexes) {
      least = std::min(least, miss(problem, *complex, problem.restraints[i]));
    }
    error = std::max(error, std::abs(set.misses.at(i) - least));
  }
  CHECK(error < 1e-4);
}

/// Returns how many sets the bound left out.
std::size_t check_sets(const InteractionProblem& problem, const std::vector<Complex>& all,
                       const std::vector<detail::SetTally>& sets, std::size_t per_restraint) {
  std::map<std::pair<int, Members>, std::vector<const Complex*>> ranked;
  for (const Complex& complex : all) {
    if (complex.level > 0)
      ranked[{-static_cast<int>(complex.level), complex.met}].push_back(&complex);
  }
  std::vector<std::size_t> seen(problem.restraints.size());
  std::vector<Members> maximal;
  auto set = sets.begin();
  for (const auto& [rank, complexes] : ranked) {
    const Members& members = rank.second;
    bool kept = false;
    for (const int i : members) kept |= ++seen[i] <= per_restraint;
    if (!kept) continue;
    REQUIRE((set != sets.end() && set->members == members));
    WeightSum weight = 0;
    for (const Complex* complex : complexes) weight += problem.rotations.weight(complex->rotation);
    CHECK((set->weight == weight));
    if (std::ranges::any_of(maximal, [&](auto& m) { return std::ranges::includes(m, members); })) {
      CHECK((set->sample.empty() && set->misses.empty()));
    } else {
      maximal.push_back(members);
      check_details(problem, *set, complexes);
    }
    ++set;
  }
  CHECK((set == sets.end()));
  return ranked.size() - sets.size();
}

void check_counts(const InteractionPartial& found, const InteractionPartial& expected) {
  CHECK((found.count == expected.count));
  CHECK((found.met == expected.met));
  CHECK((found.space == expected.space));
}

}  // namespace

TEST_CASE("occupancy, contacts and sets equal the direct sums", "[analyses][essential]") {
  // The second has rows of two words, and complexes whose ligands stick out of the grid.
  const bool long_rows = GENERATE(false, true);
  Search search(long_rows ? Vec3{50, 1, 1} : Vec3{7, 4, 3});
  const Analyses analyses{true, ResidueSelection{first_atoms(70), first_atoms(9)}, 1};
  auto links = search.links(6);
  links[0].max_distance = long_rows ? 70 : 9;
  InteractionProblem problem = search.problem(links, analyses, long_rows ? 0 : 40);
  if (long_rows) problem.rotations = search.random.rotations(3);
  const std::vector<Complex> all = all_complexes(problem);
  const InteractionPartial counts = oracle::interaction_space(problem);
  const auto grids = occupancy(problem, all);
  REQUIRE_FALSE(grids[1].values.empty());
  const auto fewest = contacts(problem, all, 10 - 2e-5);  // The precision of a shell.
  const auto most = contacts(problem, all, 10 + 2e-5);
  on_each_backend([&](const auto& backend) {
    const InteractionPartial found = scan(problem, backend);
    check_counts(found, counts);
    CHECK(found.analyses.rotations == problem.rotations.size());
    CHECK((found.analyses.occupancy == grids));
    CHECK(std::ranges::equal(found.analyses.contacts, fewest, std::greater_equal{}));
    CHECK(std::ranges::equal(found.analyses.contacts, most, std::less_equal{}));
    CHECK(check_sets(problem, all, found.analyses.sets, 4096) == 0);
  });
}

TEST_CASE("of a long list's sets, each restraint keeps its largest", "[analyses]") {
  Search search;
  InteractionProblem problem = search.problem(search.links(300), Analyses{});
  problem.rotations = search.random.rotations(5);
  const std::vector<Complex> all = all_complexes(problem);
  const InteractionPartial found = scan(problem, open_backend(backend_names().front()));
  check_counts(found, oracle::interaction_space(problem));
  CHECK(check_sets(problem, all, found.analyses.sets, 16384 / 300) > 1000);
  check_any_split_merges_alike(problem);
}

TEST_CASE("the listed complexes are those of lowest hash", "[analyses]") {
  const auto listing = GENERATE(ComplexListing{75, 0}, ComplexListing{40, 90},
                                ComplexListing{100, 3}, ComplexListing{0, 2000});
  Search search;
  InteractionProblem problem = search.problem(search.links(8), Analyses{.listing = listing});
  problem.rotations = search.random.rotations(6);
  std::vector<Complex> all = all_complexes(problem);
  std::vector<std::uint64_t> listable(9);
  for (const Complex& complex : all) ++listable[complex.level];
  const double best = std::ranges::max(all, {}, &Complex::level).level;
  std::erase_if(all, [&](const Complex& c) { return 100 * c.level < listing.percent * best; });
  REQUIRE(all.size() > listing.most);
  if (listing.most > 0) all.resize(listing.most);
  on_each_backend([&](const auto& backend) {
    const detail::ListingTally found = scan(problem, backend).analyses.listing;
    CHECK(found.count == listable);
    REQUIRE(found.complexes.size() >= all.size());
    CHECK(
        std::equal(all.begin(), all.end(), found.complexes.begin(), std::equal_to<FoundComplex>{}));
  });
}

TEST_CASE("analyses merge alike however the work is shared out", "[analyses]") {
  Search search;
  InteractionProblem problem = search.problem(
      search.links(7),
      Analyses{true, ResidueSelection{{1, 5, 66}, {0, 8}}, {}, ComplexListing{50, 200}});
  problem.rotations = search.random.orbits(4);
  check_any_split_merges_alike(problem);
}

TEST_CASE("ambiguous restraints are met by any of their pairs", "[analyses][essential]") {
  Search search;
  std::vector<Restraint> links{{{}, 0, 3.9}, {{}, 0, 11}, {{}, 12.5, 13}, {{}, 3, 4}};
  for (Restraint& link : links) {
    for (const Restraint& one : search.links(150)) {
      if (one.pairs[0].receptor.x < 9) link.pairs.push_back(one.pairs[0]);
    }
  }
  InteractionProblem problem = search.problem(links, {});
  const InteractionPartial expected = oracle::interaction_space(problem);
  REQUIRE((expected.count[1] > 0 && expected.count[4] > 0));
  on_each_backend([&](const auto& backend) { check_counts(scan(problem, backend), expected); });
}
