// OpenCL's statuses as exceptions, and its handles as values.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

#include "gpu/device.hpp"

namespace sixdock::opencl {

inline void check(cl_int status, const std::string& action) {
  if (status == CL_SUCCESS) return;
  const std::string message = "OpenCL could not " + action + ": error " + std::to_string(status);
  // A buffer above the device's limit for one is of an "invalid" size.
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
      status == CL_OUT_OF_HOST_MEMORY || status == CL_INVALID_BUFFER_SIZE) {
    plugin::fail(message, Error::Kind::memory);
  }
  plugin::fail(message);
}

template <class Handle, cl_int (*release)(Handle)>
struct Releaser {
  void operator()(Handle handle) const { release(handle); }
};

template <class Handle, cl_int (*release)(Handle)>
using Held = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Handle, release>>;

/// Calls a clCreate function, whose last parameter takes the status.
template <class Create, class... Arguments>
auto create(const std::string& action, Create function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = function(arguments..., &status);
  check(status, action);
  return handle;
}

template <class T>
T device_info(cl_device_id device, cl_device_info which) {
  T value{};
  check(clGetDeviceInfo(device, which, sizeof value, &value, nullptr), "describe the device");
  return value;
}

/// Calls a clGet...Info function for a text.
template <class Get, class... Arguments>
std::string text_info(Get function, Arguments... arguments) {
  std::size_t size = 0;
  check(function(arguments..., 0, nullptr, &size), "describe the device");
  std::string text(size, '\0');
  check(function(arguments..., size, text.data(), nullptr), "describe the device");
  return text.substr(0, text.find('\0'));
}

}  // namespace sixdock::opencl
