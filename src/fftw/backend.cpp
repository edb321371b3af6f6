// The `fftw` back end: the searches stated plainly. It is the one to read first, and the one to
// check the others against.
#include "fftw/density.hpp"
#include "fftw/interaction.hpp"
#include "fftw/scored.hpp"
#include "plugin.hpp"

namespace sixdock::fftw {
namespace {

/// A search shares the fixed spectra, and gives each thread five arrays and its tallies.
std::size_t scan_bytes(const Int3& box, std::size_t tally_bytes, int threads,
                       std::size_t spectra = 2) {
  const std::size_t array = Transform::array_bytes(box);
  return spectra * array + threads * (5 * array + tally_bytes);
}

class FftwBackend : public Backend {
 public:
  std::string description() const override { return "fftw (" + library_version() + ")"; }

  std::size_t memory_needed(const InteractionProblem& problem, int threads) const override {
    return scan_bytes(interaction_box(problem), analysis::analyser_bytes(problem), threads);
  }
  std::size_t memory_needed(const DensityProblem& problem, int threads) const override {
    return scan_bytes(problem.target.shape, problem.candidates.size() * sizeof(BestScore), threads);
  }
  std::size_t memory_needed(const ScoredProblem& problem, int threads) const override {
    return scan_bytes(problem.shape(), 3 * problem.places.size() * sizeof(Peak), threads,
                      problem.channels.size());
  }

  std::unique_ptr<detail::Plan<InteractionProblem>> plan(
      const InteractionProblem& problem) const override {
    return std::make_unique<InteractionPlan>(problem);
  }
  std::unique_ptr<detail::Plan<DensityProblem>> plan(const DensityProblem& problem) const override {
    return std::make_unique<DensityPlan>(problem);
  }
  std::unique_ptr<detail::Plan<ScoredProblem>> plan(const ScoredProblem& problem) const override {
    return std::make_unique<ScoredPlan>(problem);
  }
};

std::shared_ptr<const Backend> open(const std::string& argument) {
  if (!argument.empty()) {
    plugin::fail("it has no variant '" + argument + "'; use " + option("backend=\"fftw\""),
                 Error::Kind::input);
  }
  return std::make_shared<FftwBackend>();
}

}  // namespace
}  // namespace sixdock::fftw

const char* sixdock_open_backend_v2(const char* library_version, const char* argument,
                                    std::shared_ptr<const sixdock::Backend>* backend) {
  return sixdock::plugin::serve(library_version, argument, backend, sixdock::fftw::open);
}
