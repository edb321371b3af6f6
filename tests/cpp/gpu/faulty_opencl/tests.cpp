// How the faults of an OpenCL driver are reported. It needs a device.
#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>

#include "catch.hpp"
#include "gpu/self_check.hpp"
#include "sixdock/devices.hpp"
#include "sixdock/scan.hpp"

using namespace sixdock;

namespace {

/// What each call gives in place of doing its work.
struct Faults {
  cl_int own_launch = CL_SUCCESS;
  cl_int vkfft_launch = CL_SUCCESS;
  cl_int fill = CL_SUCCESS;
  cl_int finish = CL_SUCCESS;
};

Faults faults;

template <class Function>
Function* from_driver(Function* /*ours*/, const char* name) {
  static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
  return reinterpret_cast<Function*>(dlsym(loader, name));
}

Error error_of_search(const Faults& chosen) {
  // Larger than the check on opening, whose buffers it would be given.
  const DensityProblem fit = gpu::sample_density_problem(gpu::CheckSize::thorough);
  faults = {};
  const auto backend = open_backend("opencl");
  faults = chosen;
  try {
    scan(fit, backend);
  } catch (const Error& error) {
    return error;
  }
  return Error("the search did not fail");
}

}  // namespace

// The plug-in's calls come here, since a program's own symbols are found first.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

[[gnu::visibility("default")]] cl_int clEnqueueNDRangeKernel(
    cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset, const size_t* all,
    const size_t* group, cl_uint count, const cl_event* before, cl_event* event) {
  if (const cl_int fault = axes == 3 ? faults.vkfft_launch : faults.own_launch) return fault;
  return from_driver(clEnqueueNDRangeKernel, __func__)(queue, kernel, axes, offset, all, group,
                                                       count, before, event);
}

[[gnu::visibility("default")]] cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer,
                                                          const void* pattern, size_t length,
                                                          size_t offset, size_t bytes,
                                                          cl_uint count, const cl_event* before,
                                                          cl_event* event) {
  if (faults.fill != CL_SUCCESS) return faults.fill;
  return from_driver(clEnqueueFillBuffer, __func__)(queue, buffer, pattern, length, offset, bytes,
                                                    count, before, event);
}

[[gnu::visibility("default")]] cl_int clFinish(cl_command_queue queue) {
  const cl_int status = from_driver(clFinish, __func__)(queue);
  return faults.finish != CL_SUCCESS ? faults.finish : status;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

TEST_CASE("a fault of the driver is reported as one, with the versions") {
  const auto [chosen, cause] = GENERATE(table<Faults, std::string>({
      {{.own_launch = CL_OUT_OF_RESOURCES}, "launch a kernel: CL_OUT_OF_RESOURCES"},
      {{.own_launch = CL_OUT_OF_HOST_MEMORY}, "launch a kernel: CL_OUT_OF_HOST_MEMORY"},
      {{.own_launch = -9999}, "launch a kernel: error -9999"},
      {{.vkfft_launch = CL_OUT_OF_RESOURCES}, "LAUNCH_KERNEL, after CL_OUT_OF_RESOURCES"},
      {{.vkfft_launch = CL_INVALID_WORK_GROUP_SIZE}, "after CL_INVALID_WORK_GROUP_SIZE"},
      {{.finish = CL_OUT_OF_RESOURCES}, "finish its work: CL_OUT_OF_RESOURCES"},
  }));
  const std::vector<DeviceInfo> devices = list_devices("opencl");
  const DeviceInfo& device = *std::ranges::find(devices, true, &DeviceInfo::preferred);
  const Error error = error_of_search(chosen);
  CHECK(error.kind == Error::Kind::device);
  CHECK_THAT(error.what(), mentions(cause) && !mentions("too little"));
  CHECK_THAT(error.what(),
             mentions(device.model) && mentions("driver " + device.driver) && mentions("VkFFT 1."));
}

TEST_CASE("a lack of memory is reported as one, wherever the driver notices it") {
  const Error error = error_of_search(GENERATE(
      Faults{.fill = CL_MEM_OBJECT_ALLOCATION_FAILURE}, Faults{.fill = CL_OUT_OF_RESOURCES},
      Faults{.vkfft_launch = CL_MEM_OBJECT_ALLOCATION_FAILURE}));
  CHECK(error.kind == Error::Kind::memory);
  CHECK_THAT(error.what(), mentions("too little free memory") && mentions("CL_"));
}
