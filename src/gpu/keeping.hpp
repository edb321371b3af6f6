// What one scan has made on a device, kept for the next.
#pragma once

#include <memory>

#include "gpu/device.hpp"

namespace sixdock::gpu {

/// The same device, whose queues only seem new: each brings the plans and the buffers that it made
/// before. What is idle is given up if memory runs short, and a queue that met an error is not
/// kept.
std::unique_ptr<Device> keeping(std::unique_ptr<Device> device);

}  // namespace sixdock::gpu
