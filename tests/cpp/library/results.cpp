// From partial results to answers and their files.
#include <sys/resource.h>

#include <csignal>

#include "library/helpers.hpp"
#include "molecules.hpp"
#include "sixdock/backbone.hpp"
#include "sixdock/density/files.hpp"
#include "sixdock/interaction/files.hpp"

using namespace sixdock;
using namespace sixdock::testing;

namespace {

struct Tally {
  InteractionProblem problem{rotation_set(360), {20, 20, 20}};
  InteractionPartial partial{problem};

  explicit Tally(int restraints) {
    for (int i = 0; i < restraints; ++i) {
      problem.restraints.push_back({{{Vec3{1, 0, 0} * i, {}}}, 0, 0, "a link"});
    }
    partial = InteractionPartial(problem);
    partial.units = {0};
  }
  void add(double complexes, const std::vector<int>& met) {
    const auto weight = static_cast<WeightSum>(complexes * RotationSet::weight_unit);
    partial.count[met.size()] += weight;
    for (const int i : met) partial.met[met.size() * problem.restraints.size() + i] += weight;
  }
  InteractionResult result() const { return interaction_result(problem, partial); }
};

Tally third_restraint_false() {
  Tally tally(3);
  tally.add(900.75, {});
  tally.add(50, {0});
  tally.add(25, {2});
  tally.add(25, {0, 1});
  return tally;
}

/// A box of two rows, in which every voxel is a candidate and has its own number as its rotation.
DensityResult result_of_scores(const std::vector<float>& scores) {
  DensityProblem problem{rotation_set(62.8), Grid<float>({int(scores.size()) / 2, 2, 1})};
  problem.lattice = {{10, 20, -30}, 2};
  problem.model_centre = {1, 2, 3};
  problem.resolution = 10;
  problem.model_volume = 1030;
  for (std::uint32_t i = 0; i < scores.size(); ++i) problem.candidates.push_back(i);
  DensityPartial partial(problem);
  partial.units = {0};
  for (const std::uint32_t i : problem.candidates) partial.best[i] = {scores[i] * scores[i], i};
  return density_result(problem, partial);
}

/// While it lives, files can't grow past a size: as on a disk that fills up.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit lower{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lower);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

}  // namespace

TEST_CASE("the interaction tables have DisVis's layout") {
  const Folder folder;
  write_results(folder.path(), third_restraint_false().result());
  CHECK(folder.read("accessible_complexes.out") ==
        "# consistent restraints | accessible complexes |relative | cumulative accessible "
        "complexes | relative\n"
        "  0   900 0.900075  1000 1.000000\n"
        "  1    75 0.074944   100 0.099925\n"
        "  2    25 0.024981    25 0.024981\n"
        "  3     0 0.000000     0 0.000000\n");
  CHECK(folder.read("violations.out") ==
        "# row represents the number of consistent restraints\n"
        "# column represents how often that restraint is violated\n"
        "          1       2       3\n"
        "1    0.2500  0.7500  0.7500\n"
        "2    0.0000  0.0000  1.0000\n"
        "3    0.0000  0.0000  0.0000\n");
  CHECK(folder.read("z-score.out") ==
        " 1  0.125  0.125 -1.069\n"
        " 2  0.375  0.375 -0.267\n"
        " 3  0.875  0.125  1.336\n");
  CHECK(folder.names().size() == 5);

  write_results(folder.path(), third_restraint_false().result(), ",");
  CHECK_THAT(folder.read("accessible_complexes.out"), mentions("cumulative_relative\n0,900,0.9"));
  CHECK(folder.read("violations.out").starts_with("consistent_restraints,1,2,3\n1,0.2500,"));
  CHECK(folder.read("z-score.out").starts_with("restraint,average_violation,std_violation,z_s"));
  CHECK_THROWS_WITH(write_results(folder.path(), Tally(1).result(), "."), mentions("delimiter"));
}

TEST_CASE(
    "without compatible sets, a link's probability is the weight of the complexes that meet it") {
  Tally tally(3);
  CHECK(tally.result().verdicts == std::vector(3, Verdict::untested));
  const std::vector<std::pair<double, std::vector<int>>> sets{
      {9e7, {}}, {3e6, {0}}, {2e6, {1}}, {4e6, {2}}, {9e5, {0, 1}}, {1e5, {0, 2}}};
  double share = 0;
  for (const auto& [complexes, met] : sets) {
    tally.add(complexes, met);
    share += complexes * static_cast<double>(met.size()) / 3e8;
  }
  double all = 0;
  std::array<double, 3> meeting{};
  for (const auto& [rate, prior] : {std::pair(0.15, 0.9), {0.5, 0.09}, {1, 0.01}}) {
    for (const auto& [complexes, met] : sets) {
      const auto k = static_cast<double>(met.size());
      const double weight =
          prior * complexes * std::pow(rate + (1 - rate) / share, k) * std::pow(rate, 3 - k);
      all += weight;
      for (const int i : met) meeting[i] += weight;
    }
  }
  const InteractionResult result = tally.result();
  for (int i = 0; i < 3; ++i)
    CHECK(std::abs(result.link_probabilities[i] - meeting[i] / all) < 1e-4);
  CHECK(result.verdicts == std::vector{Verdict::kept, Verdict::undecided, Verdict::undecided});
}

TEST_CASE("the nearest pair is the one that misses the bounds least, and then the shortest") {
  const auto nearest_x = [](double least, double most) {
    const Restraint restraint{{{{9, 0, 0}, {}}, {{3, 0, 0}, {}}, {{21, 0, 0}, {}}}, least, most};
    return nearest_pair(restraint, {.shift = {1, 0, 0}}).receptor.x;  // 8, 2 and 20 Å apart.
  };
  CHECK(nearest_x(0, 30) == 3);
  CHECK(nearest_x(5, 30) == 9);
  CHECK(nearest_x(13, 16) == 21);
  CHECK_THROWS_AS(nearest_pair({}, {}), Error);
}

TEST_CASE("a backbone's trace breaks at a gap and at a new chain, and leaves water out") {
  const auto atom = [](double x, int element, const char* residue, int number, const char* chain) {
    return Atom{{x, 0, 0}, element, element == 8 ? "O" : "CA", residue, number, ' ', chain};
  };
  const Structure model =
      make_structure("model", {atom(0, 6, "GLY", 1, "A"), atom(4, 6, "GLY", 2, "A"),
                               atom(12, 6, "GLY", 4, "A"), atom(16, 6, "GLY", 1, "B"),
                               atom(19, 20, "CA", 2, "B"), atom(22, 8, "HOH", 3, "B")});
  const std::vector<std::vector<Vec3>> expected{
      {{0, 0, 0}, {4, 0, 0}}, {{12, 0, 0}}, {{16, 0, 0}}, {{19, 0, 0}}};
  CHECK(backbone_traces(model) == expected);
}

TEST_CASE("the assessment names what the verdicts doubt, and goes by no z-score") {
  Tally tally(3);
  tally.add(1e7, {});
  tally.add(1e4, {2});
  tally.add(1e4, {0, 1});
  const Assessment made = tally.result().assessment;
  CHECK(made.tone == Tone::doubt);
  CHECK(made.headline == "Restraint 3 is suspect");
  CHECK_THAT(made.doubts.back().text, mentions("Suspect: restraint 3 (a link)"));
}

TEST_CASE("links vouch for each other if they hold together more often than by chance") {
  const auto probabilities = [](double meeting_both, double fdr = 0) {
    Tally tally(2);
    tally.problem.restraints[1].fdr = fdr;
    tally.add(800000, {});
    tally.add(100000, {0});
    tally.add(100000, {1});
    tally.add(meeting_both, {0, 1});
    return tally.result().link_probabilities;
  };
  // Each is met by a tenth of all complexes, so chance alone would leave 12,500.
  CHECK(probabilities(100000)[0] > 0.9);
  CHECK(std::abs(probabilities(12500)[0] - 0.83) < 0.01);
  CHECK(std::abs(probabilities(3)[0] - 0.45) < 0.03);
  // Of two that conflict, the one from the worse row gives way.
  CHECK(probabilities(3, 0.5)[0] > 2 * probabilities(3, 0.5)[1]);
}

TEST_CASE("a handful of complexes settles nothing") {
  const auto first_verdict = [](double complexes) {
    Tally tally(6);
    tally.add(1000 * complexes, {});
    tally.add(complexes, {0, 1, 2, 3, 4, 5});
    return tally.result().verdicts[0];
  };
  CHECK(first_verdict(1000) == Verdict::kept);
  CHECK(first_verdict(3) == Verdict::undecided);
}

TEST_CASE("no complex, or restraints that fare alike, give zeros") {
  Tally tally(GENERATE(1, 3));
  const Folder folder;
  const InteractionResult none = tally.result();
  write_results(folder.path(), none);
  CHECK(none.assessment.tone == Tone::bad);
  CHECK_THAT(none.assessment.doubts.back().text, mentions("min_interaction"));
  CHECK_THAT(folder.read("accessible_complexes.out"), mentions("  0  0 0.000000  0 0.000000\n"));
  CHECK(folder.read("z-score.out").starts_with(" 1  0.000  0.000  0.000\n"));
  for (int i = 0; i < std::ssize(tally.problem.restraints); ++i) tally.add(7, {i});
  CHECK(tally.result().z_score == std::vector<double>(tally.problem.restraints.size()));
}

TEST_CASE("partial results that don't belong together are refused") {
  Tally tally(2);
  CHECK_THROWS_WITH(merge(tally.partial, Tally(2).partial), mentions("both hold unit 0"));
  CHECK_THROWS_WITH(merge(tally.partial, Tally(3).partial), mentions("different problems"));
  CHECK_THROWS_WITH(interaction_result(tally.problem, Tally(3).partial), mentions("another"));
  tally.partial.units.clear();
  CHECK_THROWS_WITH(tally.result(), mentions("0 of 1 units"));

  DensityProblem problem{rotation_set(360)};
  DensityPartial partial(problem);
  CHECK_THROWS_WITH(density_result(problem, partial), mentions("not complete"));
  problem.candidates = {0};
  CHECK_THROWS_WITH(merge(partial, DensityPartial(problem)), mentions("different problems"));
  CHECK_THROWS_WITH(density_result(problem, partial), mentions("another"));
}

TEST_CASE("solutions are the peaks of regions at five cutoffs") {
  // 0.95 is joined to 1 at every cutoff, and 0.85 only below 0.8. 0.6 touches 0.85 by an edge
  // alone. 0.7 would touch 1 if the box were periodic. 0.4 is too low.
  const auto result = result_of_scores({1, 0.92, 0.95, 0.75, 0.85, 0.0, 0, 0.4, 0, 0.7,  //
                                        0, 0.00, 0.00, 0.00, 0.00, 0.6, 0, 0.0, 0, 0.0});
  std::vector<float> scores;
  for (const Solution& solution : result.solutions) scores.push_back(solution.cc);
  REQUIRE(scores == std::vector<float>{1, 0.85, 0.7, 0.6});
  CHECK(result.solutions[0].fish_z == Approx(std::atanh(0.9999)));
  const Solution& last = result.solutions[3];
  CHECK(last.rel_z == Approx(10 * std::atanh(0.6)));
  CHECK((last.position == Vec3{20, 22, -30}));
  CHECK((last.rotation == rotation_set(62.8).matrix(15)));
  CHECK((last.motion({1, 2, 3}) == last.position));
  CHECK(result_of_scores({0, 0, 0, 0}).solutions.empty());
}

TEST_CASE("the density files have PowerFit's layout, and no fit is left from before") {
  const Folder folder;
  const DensityResult result = result_of_scores({0, 0.5, 0, 0.4, 0, 0, 0, 0});
  const Structure model = molecule_at({{1, 2, 3}, {1, 2, 4}});
  write_together(folder.path(), "powerfit", [](const ResultFiles& files) {
    for (const char* name : {"fit_1.cif", "fit_3.pdb", "fit_best.pdb"})
      files.add_text(name, "earlier");
  });
  write_results(folder.path(), result, model);
  CHECK(folder.read("solutions.out")
            .starts_with("#rank      cc Fish-z  rel-z        x        y        z    a11    a12    "
                         "a13    a21    a22    a23    a31    a32    a33\n"
                         "1       0.500  0.549  5.493   12.000   20.000  -30.000  1.000  0.000  "
                         "0.000  0.000 -1.000  0.000  0.000  0.000 -1.000\n2 "));
  CHECK(folder.names() == std::set<std::string>{"solutions.out", "lcc.mrc", "fit_1.pdb",
                                                "fit_2.pdb", "fit_best.pdb", "old_fit_1.cif",
                                                "old_fit_3.pdb", ".sixdock.files"});
  CHECK((read_structure(folder.path() / "fit_1.pdb").atoms[1].position == Vec3{12, 20, -31}));
  CHECK((read_map(folder.path() / "lcc.mrc").grid == result.lcc.grid));

  Structure long_chain = model;
  long_chain.atoms[0].chain = "LONG";
  write_results(folder.path(), result, long_chain, 1, "\t");
  CHECK(folder.read("solutions.out").starts_with("rank\tcc\tFish-z\t"));
  CHECK(folder.names().contains("fit_1.cif"));
  CHECK_FALSE(folder.names().contains("fit_1.pdb"));
  CHECK_THROWS_WITH(write_results(folder.path(), result, model, -1), mentions("(num)"));
}

TEST_CASE("a failure to write leaves earlier results whole") {
  const Folder folder;
  folder.write("violations.out", "earlier");
  const auto fails = [&](const std::filesystem::path& directory, rlim_t room) {
    const FileSizeLimit limit(room);
    try {
      write_results(directory, third_restraint_false().result());
    } catch (const Error&) {
      return true;
    }
    return false;
  };
  CHECK(fails(folder.path(), 50));    // In a table.
  CHECK(fails(folder.path(), 5000));  // In the map, which is last.
  CHECK(fails(folder.path() / "violations.out" / "below", 1'000'000));
  CHECK(folder.names() == std::set<std::string>{"violations.out"});
  folder.write("z-score.out/inside", "");
  CHECK(fails(folder.path(), 1'000'000));
  CHECK(folder.read("violations.out") == "earlier");
  CHECK_FALSE(fails(folder.path() / "new" / "földer one", 1'000'000));
}
