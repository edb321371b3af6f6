// The `cuda` plug-in: finding and opening devices. The runtime shows only those that are in
// CUDA_VISIBLE_DEVICES, and numbers them from 0.
#include <cstdlib>

#include "queue.hpp"

namespace sixdock::cuda {
namespace {

int driver_version() {
  int version = 0;
  check(cudaDriverGetVersion(&version), "tell the driver's version");
  return version;
}

int attribute(int device, cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "describe the device");
  return value;
}

int device_count() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    // The runtime says so too where there is no driver at all.
    if (driver_version() == 0) plugin::fail("this machine has no NVIDIA driver; use a GPU node");
    plugin::fail("the NVIDIA driver runs CUDA " + version_text(driver_version()) +
                 " at most, and sixdock was built with CUDA " + version_text(CUDART_VERSION) +
                 "; build it with an older toolkit, or use " + option("backend=\"opencl\""));
  }
  if (status != cudaErrorNoDevice) check(status, "list the GPUs [" + versions() + "]");
  if (status == cudaSuccess && count > 0) return count;
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (visible == nullptr) plugin::fail("this machine has no NVIDIA GPU; use a GPU node");
  plugin::fail("CUDA_VISIBLE_DEVICES is '" + std::string(visible) +
               "', which names no GPU; ask the scheduler for one");
}

class Device final : public gpu::Device {
 public:
  explicit Device(int device) : device_(device) {
    // CUDA 12 takes hold of the device in the first of these calls, and CUDA 11 in the second.
    cudaError_t status = cudaSetDevice(device);
    if (status == cudaSuccess) status = cudaFree(nullptr);
    if (status == cudaErrorDevicesUnavailable) {
      cudaGetLastError();
      plugin::fail("it is busy, and in exclusive mode");
    }
    check(status, "open it");
    require_kernels();
  }

  std::size_t cache_size() const override { return attribute(device_, cudaDevAttrL2CacheSize); }
  std::unique_ptr<gpu::Queue> queue() const override { return std::make_unique<Queue>(device_); }

 private:
  void require_kernels() const {
    cudaFuncAttributes ignored{};
    const cudaError_t status = cudaFuncGetAttributes(&ignored, kernel_address(0));
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
      cudaGetLastError();
      plugin::fail("this build has no code for sm_" +
                   std::to_string(attribute(device_, cudaDevAttrComputeCapabilityMajor)) +
                   std::to_string(attribute(device_, cudaDevAttrComputeCapabilityMinor)) +
                   "; build sixdock with a CUDA toolkit that has, or use " +
                   option("backend=\"opencl\""));
    }
    check(status, "load the kernels");
  }

  int device_;
};

class Driver final : public gpu::Driver {
 public:
  std::vector<DeviceInfo> devices() const override {
    std::vector<DeviceInfo> all;
    for (int i = 0, count = device_count(); i < count; ++i) {
      cudaDeviceProp properties{};
      check(cudaGetDeviceProperties(&properties, i), "describe the device");
      all.push_back({.id = std::to_string(i),
                     .type = "GPU",
                     .vendor = "NVIDIA",
                     .model = properties.name,
                     .driver = "CUDA " + version_text(driver_version()),
                     .memory = properties.totalGlobalMem,
                     .clock = attribute(i, cudaDevAttrClockRate) / 1000,
                     .preferred = true});
    }
    return all;
  }

  std::string versions(std::size_t /*index*/) const override { return cuda::versions(); }

  std::unique_ptr<gpu::Device> open(std::size_t index) const override {
    return std::make_unique<Device>(static_cast<int>(index));
  }
};

}  // namespace
}  // namespace sixdock::cuda

const sixdock::gpu::Driver* sixdock_gpu_driver_v2(const char* library_version) {
  static const sixdock::cuda::Driver driver;
  return std::string_view(library_version) == sixdock::version ? &driver : nullptr;
}
