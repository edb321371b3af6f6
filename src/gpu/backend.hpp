// The `cuda` and `opencl` back ends: one pipeline over either plug-in's driver.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/device.hpp"
#include "sixdock/backend.hpp"

namespace sixdock::gpu {

struct Settings {
  std::vector<std::string> devices;  ///< By id. None for the driver's preferred ones.
  bool gpus_only = false;            ///< Whether preferred devices of other types are left out.
  std::optional<int> batch_size;     ///< In rotations.
  /// How many points a GPU transforms in the time that it takes to plan one transform.
  double plan_cost = 2e9;
};

/// Reads what follows the colon in the back end's name: device ids, "gpu" and "batch=N", with
/// commas between them.
Settings parse_settings(const std::string& text);

/// That of the "cuda" or the "opencl" plug-in. Defined with the loading of plug-ins.
const Driver& driver(const std::string& name);

/// The places in `all` of the devices that the settings ask for. Throws if there is none.
std::vector<std::size_t> choose(const std::vector<DeviceInfo>& all, const Settings& settings);

/// Opens the devices, and checks each against the `cpu` back end. One that was not named and is
/// busy or wrong is left out, and the back end's description says so.
std::shared_ptr<const Backend> open(const std::string& name, const Driver& driver,
                                    const Settings& settings);

}  // namespace sixdock::gpu
