// Does one whole job on a back end, from opening it to the answer, for scripts/check-gpu. It prints
// the seconds, and a number that sums the answer up.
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

/// Whole numbers must be the same on every back end.
std::string answer_to(const InteractionProblem& problem, const OpenBackend& backend) {
  const InteractionResult result = interaction_result(problem, scan(problem, backend));
  return std::to_string(std::llround(result.at_least.front()));
}

std::string answer_to(const DensityProblem& problem, const OpenBackend& backend) {
  return std::to_string(density_result(problem, scan(problem, backend)).solutions.at(0).cc);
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
  const auto start = std::chrono::steady_clock::now();
  const std::string found = answer(words[0], Words(words).subspan(1));
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.2f %s\n", taken.count(), found.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
