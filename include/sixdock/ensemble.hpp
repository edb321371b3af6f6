// Telling an ensemble or a trajectory from the parts of a biological assembly.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sixdock/structure.hpp"

namespace sixdock {

/// For a reader that has just finished a model: whether that is the second, and lies on top of the
/// first. It then need not read the rest. `later_models` is as for make_structure().
bool is_ensemble(std::span<const Atom> atoms, const std::vector<std::size_t>& later_models);

}  // namespace sixdock
