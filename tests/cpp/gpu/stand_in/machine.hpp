// A stand-in for NVIDIA GPUs, behind the CUDA runtime's and cuFFT's own headers. It is as awkward
// as their documentation allows: new memory holds NaNs, and queued work runs only when waited for.
// Breaking a rule aborts the program, since not every status is looked at.
#pragma once

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <cstddef>
#include <functional>
#include <mutex>
#include <vector>

namespace stand_in {

enum class Kind {
  sound,
  busy,     ///< In exclusive mode, and taken.
  too_old,  ///< The build has no code for it.
};

/// What a GPU has been asked to do. A transform is taken to be one launch for each axis, which
/// reads and writes the whole batch.
struct Traffic {
  std::size_t bytes = 0;  ///< Read from its memory, and written to it.
  std::size_t launches = 0;
  std::size_t transforms = 0;  ///< In boxes.
  std::size_t copied = 0;      ///< Those of the bytes that came from the host or went to it.
  int waits = 0;               ///< For a whole stream.
  int stalls = 0;              ///< Waits for an event that left its stream with nothing to do.
};

struct Gpu {
  Kind kind = Kind::sound;
  std::size_t memory = std::size_t{8} << 30;
  int cache = 6 << 20;
  float transform_gain = 1;              ///< Other than 1 for transforms that are wrong...
  int sound_up_to = 0;                   ///< ...where a box has more points than this.
  cufftResult planning = CUFFT_SUCCESS;  ///< What making a plan gives.
  cufftResult execution = CUFFT_SUCCESS;

  bool touched = false;
  std::size_t allocated = 0;
  int allocations = 0;  ///< So far, whether or not they were freed.
  Traffic traffic;
  std::size_t largest_work_area = 0;
  std::vector<int> planned_batches;
};

/// What tests set up and look at, while no search runs.
struct Machine {
  std::vector<Gpu> gpus{1};
  int driver_version = CUDART_VERSION;
  int calls_until_failure = -1;  ///< The call that brings this to 0 fails.
  int live_objects = 0;          ///< Allocations, streams, events and plans.
};

Machine& machine();

// The rest is for the stand-in's own files.

using Work = std::function<void()>;

/// Held through each call.
std::unique_lock<std::recursive_mutex> lock();
void require(bool rule_kept, const char* rule);
bool fails_now();
/// The calling thread's.
int current_device();
/// Whether these bytes lie within one allocation on the current device.
bool on_device(const void* start, std::size_t bytes);
/// Of the allocation on the current device that starts there.
std::size_t allocation_size(const void* start);
Traffic& traffic(int device);
void enqueue(cudaStream_t stream, Work work);
/// A launch on the current device, with a copy of its arguments.
Work bind_kernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments);

}  // namespace stand_in
