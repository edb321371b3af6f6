// The devices of the GPU back ends: what is there, and whether it computes correctly.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sixdock/error.hpp"

namespace sixdock {

class Backend;

struct DeviceInfo {
  std::string id;    ///< What follows the colon in a back end's name to pick this device.
  std::string type;  ///< "GPU", "CPU" or "other".
  std::string vendor;
  std::string model;
  std::string driver;
  std::size_t memory = 0;  ///< Bytes.
  int clock = 0;           ///< MHz.
  bool preferred = false;  ///< Whether the back end takes it when no device is named.
};

/// Those that "cuda" or "opencl" can see; none of them is opened. If there is none, the error says
/// why.
std::vector<DeviceInfo> list_devices(const std::string& backend);

/// What a bare -g gives. Scans too small to pay for a GPU run on the CPU, and the first larger one
/// opens and checks CUDA's GPUs, or else OpenCL's. If none is listed, or later none can be opened,
/// `log` is warned and all runs on the CPU. It may be called from any thread that scans.
std::shared_ptr<const Backend> open_any_gpu(Log log, std::optional<int> batch_size = {});

/// Runs both searches on a back end such as "cuda:0" and on `cpu`, and throws if they disagree.
void self_test(const std::string& backend);

}  // namespace sixdock
