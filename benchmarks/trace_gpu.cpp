// Runs some units of a search on the stand-in for CUDA, and prints what the device was asked to do.
//
//     trace_gpu UNITS SEARCH...   (see gpu_case.hpp)
//     trace_gpu screen MAP RESOLUTION MODEL...   a row for each model's glance
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "gpu/backend.hpp"
#include "gpu_case.hpp"
#include "machine.hpp"

using namespace sixdock;

namespace {

/// An H100's, since they decide the size of a batch.
const stand_in::Gpu traced_gpu{.memory = std::size_t{80} << 30, .cache = 50 << 20};

std::shared_ptr<const Backend> open_traced() {
  stand_in::machine().gpus = {traced_gpu};
  return gpu::open("cuda", *sixdock_gpu_driver_v2(version), {});
}

void report_screen(const std::vector<std::string>& words) {
  const Screener screener(PreparedMap(read_map(words[1]), std::stod(words[2])));
  const std::shared_ptr<const Backend> backend = open_traced();
  stand_in::Gpu& gpu = stand_in::machine().gpus.front();
  std::puts("MB moved  MB copied  launches  plans  buffers  model");
  for (const std::string& model : std::span(words).subspan(3)) {
    gpu.traffic = {};
    gpu.planned_batches.clear();
    gpu.allocations = 0;
    screener.glance(read_structure(model), backend);
    std::printf("%8.0f %10.2f %9zu %6zu %8d  %s\n", gpu.traffic.bytes / 1e6,
                gpu.traffic.copied / 1e6, gpu.traffic.launches, gpu.planned_batches.size(),
                gpu.allocations, model.c_str());
  }
}

template <class Problem>
void report(const Problem& problem, std::size_t count) {
  const Scanner scanner(problem, open_traced());
  stand_in::Gpu& gpu = stand_in::machine().gpus.front();
  const auto trace = [&](const Units& units) {
    gpu.traffic = {};
    scanner.scan(units);
    return gpu.traffic;
  };
  const stand_in::Traffic first = trace({});
  const stand_in::Traffic ending = trace({});  // Fetching the results, once in any scan.
  const Units units = benchmarks::sample(problem.rotations, count);
  const stand_in::Traffic scan = trace(units);

  const std::size_t rotations = units.size() * problem.rotations.orbit_size;
  const auto each = [&](std::size_t stand_in::Traffic::*what) {
    return static_cast<double>(scan.*what - ending.*what) / static_cast<double>(rotations);
  };
  std::printf("%zu of %zu rotations traced\n", rotations, problem.rotations.size());
  std::printf("a rotation: %.1f MB moved, %.2f launches, %.2f transforms\n",
              each(&stand_in::Traffic::bytes) / 1e6, each(&stand_in::Traffic::launches),
              each(&stand_in::Traffic::transforms));
  std::printf("set-up: %.1f MB copied to and from the host, %.0f MB allocated\n",
              (first.copied - ending.copied) / 1e6, gpu.allocated / 1e6);
}

}  // namespace

int main(int count, char** arguments) {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  try {
    if (words.size() > 3 && words[0] == "screen") {
      report_screen(words);
      return 0;
    }
    if (words.empty() || std::atoi(words[0].c_str()) < 1)
      throw Error("give a number of units first");
    benchmarks::with_problem(std::span(words).subspan(1),
                             [&](const auto& problem) { report(problem, std::stoul(words[0])); });
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
