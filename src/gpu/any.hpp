// The back end of a bare -g: the CPU for small scans, and a GPU that the first large one opens.
#pragma once

#include <functional>

#include "gpu/backend.hpp"

namespace sixdock::gpu {

/// Gives the driver of "cuda" or "opencl", or throws.
using Drivers = std::function<const Driver&(const std::string& name)>;

/// `open_any_gpu`, with these drivers.
std::shared_ptr<const Backend> open_any(Drivers drivers, Settings settings, Log log);

}  // namespace sixdock::gpu
