// Checking a back end against `cpu` before trusting it: some GPUs are fast and wrong.
#pragma once

#include <memory>

#include "sixdock/backend.hpp"

namespace sixdock::gpu {

enum class CheckSize {
  tiny,     ///< Quick enough to run before every search.
  thorough  ///< Boxes with every prime factor that a search uses, and several batches.
};

InteractionProblem sample_interaction_problem(CheckSize size);
DensityProblem sample_density_problem(CheckSize size);
ScoredProblem sample_scored_problem(CheckSize size);

/// As closely as any two back ends must.
bool agree(const InteractionPartial& a, const InteractionPartial& b);
bool agree(const DensityPartial& a, const DensityPartial& b);
bool agree(const ScoredPartial& a, const ScoredPartial& b);

/// Scans the samples on both back ends, and throws if the results differ.
void check_against_cpu(const std::shared_ptr<const Backend>& backend, CheckSize size);

}  // namespace sixdock::gpu
