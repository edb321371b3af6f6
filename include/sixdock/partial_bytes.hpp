// Partial results as bytes that any machine, and any later release, can read. The layout is in
// python/sixdock/_commands/cluster/partial_file.py.
#pragma once

#include <string>
#include <string_view>

#include "sixdock/density/partial.hpp"
#include "sixdock/interaction/partial.hpp"
#include "sixdock/scored/partial.hpp"

namespace sixdock {

std::string to_bytes(const InteractionProblem& problem, const InteractionPartial& partial);
std::string to_bytes(const DensityProblem& problem, const DensityPartial& partial);
std::string to_bytes(const ScoredProblem& problem, const ScoredPartial& partial);

/// Whatever the bytes hold, every size and index in the result is in range for the problem. That
/// they came from the same problem is for the caller to check, by a fingerprint of its inputs.
InteractionPartial from_bytes(const InteractionProblem& problem, std::string_view bytes);
DensityPartial from_bytes(const DensityProblem& problem, std::string_view bytes);
ScoredPartial from_bytes(const ScoredProblem& problem, std::string_view bytes);

}  // namespace sixdock
