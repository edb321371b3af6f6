// The searches on the `cpu` back end.
#pragma once

#include <memory>

#include "cpu/kernels/kernels.hpp"
#include "sixdock/backend.hpp"

namespace sixdock::cpu {

std::unique_ptr<detail::Plan<InteractionProblem>> make_plan(const InteractionProblem& problem,
                                                            const Kernels& kernels);
std::unique_ptr<detail::Plan<DensityProblem>> make_plan(const DensityProblem& problem,
                                                        const Kernels& kernels);
std::unique_ptr<detail::Plan<ScoredProblem>> make_plan(const ScoredProblem& problem,
                                                       const Kernels& kernels);

std::size_t plan_memory(const InteractionProblem& problem, int lanes, int threads);
std::size_t plan_memory(const DensityProblem& problem, int lanes, int threads);
std::size_t plan_memory(const ScoredProblem& problem, int lanes, int threads);

}  // namespace sixdock::cpu
