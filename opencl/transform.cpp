#include "transform.hpp"

#include <clocale>
#include <cstring>

#include "plan_memory.hpp"

namespace sixdock::opencl {
namespace {

void check(VkFFTResult status, const std::string& action) {
  if (status == VKFFT_SUCCESS) return;
  const std::string message = "VkFFT could not " + action + ": " + getVkFFTErrorString(status);
  // Drivers allocate VkFFT's own buffers late, so a launch is where they run out.
  if (status == VKFFT_ERROR_FAILED_TO_ALLOCATE || status == VKFFT_ERROR_FAILED_TO_LAUNCH_KERNEL) {
    plugin::fail(message, Error::Kind::memory);
  }
  plugin::fail(message);
}

/// VkFFT prints its kernels' constants with sprintf, so this thread must not use decimal commas.
VkFFTResult initialise_in_c_locale(VkFFTApplication& plan, const VkFFTConfiguration& settings) {
  const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const locale_t before = uselocale(plain);
  const VkFFTResult status = initializeVkFFT(&plan, settings);
  uselocale(before);
  freelocale(plain);
  return status;
}

/// VkFFT keeps pointers to the handles and the size, so they are members.
class Transform final : public gpu::Transform {
 public:
  Transform(cl_device_id device, cl_context context, cl_command_queue queue,
            const std::vector<int>& lengths, int batch)
      : device_(device), context_(context), queue_(queue), bytes_(2 * sizeof(float) * batch) {
    VkFFTConfiguration settings{};
    settings.FFTdim = lengths.size();
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
      settings.size[axis] = lengths[lengths.size() - 1 - axis];
      bytes_ *= settings.size[axis];
    }
    settings.numberBatches = batch;
    settings.device = &device_;
    settings.context = &context_;
    settings.buffer = &boxes_;
    settings.bufferSize = &bytes_;
    settings.makeForwardPlanOnly = 1;
    settings.useLUT = 1;  // Or sines come from the device's fast and coarse instructions.
    settings.disableSetLocale = 1;
    memory_.select();
    check(initialise_in_c_locale(plan_, settings), "plan a transform");
  }
  Transform(const Transform&) = delete;
  ~Transform() override {
    clFinish(queue_);
    memory_.select();
    deleteVkFFT(&plan_);
  }

  void run(gpu::Buffer& boxes) override {
    std::memcpy(&boxes_, boxes.argument().data(), boxes.argument().size());
    VkFFTLaunchParams launch{};
    launch.commandQueue = &queue_;
    launch.buffer = &boxes_;
    constexpr int forward = -1;
    memory_.select();
    check(VkFFTAppend(&plan_, forward, &launch), "run a transform");
  }

 private:
  cl_device_id device_;
  cl_context context_;
  cl_command_queue queue_;
  cl_mem boxes_ = nullptr;
  std::uint64_t bytes_;
  PlanMemory memory_;
  VkFFTApplication plan_{};
};

}  // namespace

std::unique_ptr<gpu::Transform> plan_transform(cl_device_id device, cl_context context,
                                               cl_command_queue queue,
                                               const std::vector<int>& lengths, int batch) {
  return std::make_unique<Transform>(device, context, queue, lengths, batch);
}

}  // namespace sixdock::opencl
