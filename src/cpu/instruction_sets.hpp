// The builds of the kernels that this processor can run.
#pragma once

#include <string>
#include <vector>

#include "cpu/kernels/map_kernels.hpp"

namespace sixdock::cpu {

struct InstructionSet {
  std::string name;
  const Kernels* kernels;
  const MapKernels* map_kernels;
};

/// The fastest first.
inline std::vector<InstructionSet> runnable_sets() {
  std::vector<InstructionSet> sets;
#if defined(__x86_64__)
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  if (avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")) {
    sets.push_back({"avx512", &avx512_kernels, &avx512_map_kernels});
  }
  if (avx2) sets.push_back({"avx2", &avx2_kernels, &avx2_map_kernels});
#endif
  sets.push_back({"portable", &portable_kernels, &portable_map_kernels});
  return sets;
}

}  // namespace sixdock::cpu
