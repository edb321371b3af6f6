// Does one whole job on a back end, from opening it to the answer, for scripts/check-gpu. It prints
// the seconds, and a number that sums the answer up. The line before has the seconds of each stage.
//
//     time_gpu BACKEND selftest
//     time_gpu BACKEND SEARCH...   (see gpu_case.hpp)
//     time_gpu BACKEND dock RECEPTOR LIGAND RESTRAINTS ANGLE VOXEL
//     time_gpu BACKEND fit MAP RESOLUTION MODEL
//     time_gpu BACKEND screen MAP RESOLUTION MODEL...
#include <chrono>
#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "gpu_case.hpp"
#include "sixdock/devices.hpp"

using namespace sixdock;

namespace {

using Words = std::span<const std::string>;
using OpenBackend = std::shared_ptr<const Backend>;

using Clock = std::chrono::steady_clock;
const Clock::time_point start = Clock::now();

double seconds_so_far() {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void end_stage(const char* name) {
  static double before = 0;
  const double now = seconds_so_far();
  std::printf("%s%s %.2f", before > 0 ? ", " : "", name, now - before);
  before = now;
}

/// A scan of no units sets a device up, and a later scan finds it so.
template <class Problem>
auto scan_in_stages(const Problem& problem, const OpenBackend& backend) {
  end_stage("inputs");
  const Scanner scanner(problem, backend);
  scanner.scan({});
  end_stage("set-up");
  auto found = scanner.scan(all_units(problem));
  end_stage("scan");
  return found;
}

/// Whole numbers must be the same on every back end.
std::string answer_to(const InteractionProblem& problem, const OpenBackend& backend) {
  const InteractionResult result = interaction_result(problem, scan_in_stages(problem, backend));
  return std::to_string(std::llround(result.at_least.front()));
}

std::string answer_to(const DensityProblem& problem, const OpenBackend& backend) {
  return std::to_string(
      density_result(problem, scan_in_stages(problem, backend)).solutions.at(0).cc);
}

std::string docked(Words words, const OpenBackend& backend) {
  const Structure receptor = read_structure(words[1]);
  const Structure ligand = read_structure(words[2]);
  const InteractionProblem problem =
      interaction_problem(receptor, ligand, read_restraints(words[3], receptor, ligand),
                          {.angle = std::stod(words[4]),
                           .voxel_spacing = std::stod(words[5]),
                           .analyses = Analyses{.dock = true}});
  const InteractionResult result =
      interaction_result(problem, scan(problem, backend), {}, 0, backend);
  return std::to_string(result.findings.value_or(Findings()).poses.at(0).score);
}

std::string fitted(Words words, const OpenBackend& backend) {
  const PreparedMap map = PreparedMap(read_map(words[1]), std::stod(words[2])).with_symmetry({});
  if (words[0] == "fit") {
    const FitResult result = search_and_refine(map, read_structure(words[3]), {}, {}, backend);
    return std::to_string(result.solutions.at(0).llg);
  }
  const Library library = library_of({words.begin() + 3, words.end()});
  const ScreenResult result = screen(map, library, {}, {}, backend);
  return std::to_string(result.rows.at(0).fit.value_or(Screened()).best.llg);
}

std::string answer(const std::string& name, Words words) {
  const OpenBackend backend = open_backend(name);
  end_stage("opening");
  if (words[0] == "selftest") {
    self_test(name);
    return backend->description();
  }
  if (words[0] == "dock" && words.size() == 6) return docked(words, backend);
  if ((words[0] == "fit" || words[0] == "screen") && words.size() >= 4)
    return fitted(words, backend);
  return benchmarks::with_problem(words,
                                  [&](const auto& problem) { return answer_to(problem, backend); });
}

}  // namespace

int main(int count, char** arguments) try {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  if (words.size() < 2) throw Error("name a back end and a job");
  const std::string found = answer(words[0], Words(words).subspan(1));
  std::printf("\n%.2f %s\n", seconds_so_far(), found.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
