#include "cpu/backend.hpp"

#include "cpu/instruction_sets.hpp"
#include "cpu/plans.hpp"

namespace sixdock {
namespace cpu {
namespace {

class CpuBackend : public Backend {
 public:
  explicit CpuBackend(InstructionSet set) : set_(std::move(set)) {}

  std::string description() const override { return "cpu (" + set_.name + ")"; }

  std::size_t memory_needed(const InteractionProblem& problem, int threads) const override {
    return plan_memory(problem, set_.kernels->lanes, threads);
  }
  std::size_t memory_needed(const DensityProblem& problem, int threads) const override {
    return plan_memory(problem, set_.kernels->lanes, threads);
  }
  std::size_t memory_needed(const ScoredProblem& problem, int threads) const override {
    return plan_memory(problem, set_.kernels->lanes, threads);
  }

  std::unique_ptr<detail::Plan<InteractionProblem>> plan(
      const InteractionProblem& problem) const override {
    return make_plan(problem, *set_.kernels);
  }
  std::unique_ptr<detail::Plan<DensityProblem>> plan(const DensityProblem& problem) const override {
    return make_plan(problem, *set_.kernels);
  }
  std::unique_ptr<detail::Plan<ScoredProblem>> plan(const ScoredProblem& problem) const override {
    return make_plan(problem, *set_.kernels);
  }

 private:
  InstructionSet set_;
};

}  // namespace

std::shared_ptr<const Backend> open(const std::string& instruction_set) {
#ifdef SIXDOCK_HAS_PORTABLE16
  if (instruction_set == "portable16") {
    return std::make_shared<CpuBackend>(
        InstructionSet{instruction_set, &portable16_kernels, &portable16_map_kernels});
  }
#endif
  std::string choices;
  for (const InstructionSet& set : runnable_sets()) {
    if (instruction_set.empty() || instruction_set == set.name) {
      return std::make_shared<CpuBackend>(set);
    }
    choices += (choices.empty() ? "cpu:" : ", cpu:") + set.name;
  }
  throw Error(Error::Kind::device, "this processor has no instruction set '" + instruction_set +
                                       "'; it runs " + choices);
}

}  // namespace cpu

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const cpu::InstructionSet& set : cpu::runnable_sets()) names.push_back(set.name);
  return names;
}

}  // namespace sixdock
