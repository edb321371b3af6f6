#include "cpu/backend.hpp"

#include "cpu/plans.hpp"

namespace sixdock {
namespace cpu {
namespace {

struct InstructionSet {
  std::string name;
  const Kernels* kernels;
};

/// Those that this processor can run, the fastest first.
std::vector<InstructionSet> runnable() {
  std::vector<InstructionSet> sets;
#if defined(__x86_64__)
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  if (avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    sets.push_back({"avx512", &avx512_kernels});
  }
  if (avx2) sets.push_back({"avx2", &avx2_kernels});
#endif
  sets.push_back({"portable", &portable_kernels});
  return sets;
}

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
    return std::make_shared<CpuBackend>(InstructionSet{instruction_set, &portable16_kernels});
  }
#endif
  std::string choices;
  for (const InstructionSet& set : runnable()) {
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
  for (const cpu::InstructionSet& set : cpu::runnable()) names.push_back(set.name);
  return names;
}

}  // namespace sixdock
