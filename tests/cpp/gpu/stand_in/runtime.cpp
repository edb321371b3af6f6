#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <memory>

#include "machine.hpp"

struct CUstream_st {
  int device;
  std::deque<stand_in::Work> pending;
};

struct CUevent_st {
  int device;
  cudaStream_t stream = nullptr;
  std::shared_ptr<bool> reached = std::make_shared<bool>(true);
};

namespace stand_in {
namespace {

constexpr int host = -1;

struct Allocation {
  int device;
  std::size_t bytes;
};

std::map<const std::byte*, Allocation> allocations;
thread_local int device_of_thread = 0;

bool lies_in(int device, const void* start, std::size_t bytes) {
  const auto* first = static_cast<const std::byte*>(start);
  auto found = allocations.upper_bound(first);
  if (found == allocations.begin()) return false;
  const auto& [base, allocation] = *--found;
  return allocation.device == device && first + bytes <= base + allocation.bytes;
}

void* allocate(int device, std::size_t bytes) {
  auto* memory = new std::byte[bytes];
  std::memset(memory, 0xff, bytes);
  allocations[memory] = {device, bytes};
  ++machine().live_objects;
  return memory;
}

std::size_t release(int device, void* memory) {
  const auto found = allocations.find(static_cast<std::byte*>(memory));
  require(found != allocations.end() && found->second.device == device, "free what you allocated");
  const std::size_t bytes = found->second.bytes;
  allocations.erase(found);
  delete[] static_cast<std::byte*>(memory);
  --machine().live_objects;
  return bytes;
}

void run_next(cudaStream_t stream) {
  const Work work = std::move(stream->pending.front());
  stream->pending.pop_front();
  work();
}

Gpu& current_gpu() {
  Gpu& gpu = machine().gpus.at(current_device());
  gpu.touched = true;
  return gpu;
}

/// Runs a call that may be chosen to fail.
template <class Call>
cudaError_t fallible(Call call) {
  const auto held = lock();
  if (fails_now()) return cudaErrorUnknown;
  call();
  return cudaSuccess;
}

}  // namespace

Machine& machine() {
  static Machine one;
  return one;
}

std::unique_lock<std::recursive_mutex> lock() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

void require(bool rule_kept, const char* rule) {
  if (rule_kept) return;
  std::fprintf(stderr, "a rule of CUDA was broken: %s\n", rule);
  std::abort();
}

bool fails_now() {
  return machine().calls_until_failure > 0 && --machine().calls_until_failure == 0;
}

int current_device() {
  return device_of_thread;
}

bool on_device(const void* start, std::size_t bytes) {
  return lies_in(current_device(), start, bytes);
}

std::size_t allocation_size(const void* start) {
  require(on_device(start, 1), "a kernel's pointers must be to its own device");
  return allocations.at(static_cast<const std::byte*>(start)).bytes;
}

Traffic& traffic(int device) {
  return machine().gpus.at(device).traffic;
}

void enqueue(cudaStream_t stream, Work work) {
  require(stream != nullptr, "the default stream is not ordered with a non-blocking one");
  require(stream->device == current_device(), "a stream's device must be the current one");
  stream->pending.push_back(std::move(work));
}

}  // namespace stand_in

using namespace stand_in;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "unknown error";
}

cudaError_t cudaGetLastError() {
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = machine().driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (machine().driver_version / 1000 < CUDART_VERSION / 1000) return cudaErrorInsufficientDriver;
  if (machine().gpus.empty()) return cudaErrorNoDevice;
  return fallible([&] { *count = static_cast<int>(machine().gpus.size()); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return fallible([&] {
    std::strcpy(properties->name, "Stand-in");
    properties->totalGlobalMem = machine().gpus.at(device).memory;
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const std::map<cudaDeviceAttr, int> values{
      {cudaDevAttrClockRate, 1'500'000},
      {cudaDevAttrL2CacheSize, machine().gpus.at(device).cache},
      {cudaDevAttrComputeCapabilityMajor, 3},
      {cudaDevAttrComputeCapabilityMinor, 7}};
  return fallible([&] { *value = values.at(attribute); });
}

cudaError_t cudaSetDevice(int device) {
  const auto held = lock();
  device_of_thread = device;
  return current_gpu().kind == Kind::busy ? cudaErrorDevicesUnavailable : cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, const void* /*kernel*/) {
  const auto held = lock();
  return current_gpu().kind == Kind::too_old ? cudaErrorNoKernelImageForDevice : cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return fallible([&] {
    *total = current_gpu().memory;
    *free = *total - current_gpu().allocated;
  });
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  const auto held = lock();
  if (bytes > current_gpu().memory - current_gpu().allocated) return cudaErrorMemoryAllocation;
  return fallible([&] {
    *memory = allocate(current_device(), bytes);
    current_gpu().allocated += bytes;
    ++current_gpu().allocations;
  });
}

cudaError_t cudaFree(void* memory) {
  const auto held = lock();
  if (memory != nullptr) current_gpu().allocated -= release(current_device(), memory);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  return fallible([&] { *memory = allocate(host, bytes); });
}

cudaError_t cudaFreeHost(void* memory) {
  const auto held = lock();
  release(host, memory);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return fallible([&] {
    current_gpu();
    *stream = new CUstream_st{current_device(), {}};
    ++machine().live_objects;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const auto held = lock();
  ++traffic(stream->device).waits;
  while (!stream->pending.empty()) run_next(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const auto held = lock();
  require(stream->pending.empty(), "queued work must not outlive its buffers");
  delete stream;
  --machine().live_objects;
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return fallible([&] {
    *event = new CUevent_st{current_device()};
    ++machine().live_objects;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return fallible([&] {
    require(event->device == stream->device, "an event and its stream must share a device");
    event->stream = stream;
    event->reached = std::make_shared<bool>(false);
    enqueue(stream, [reached = event->reached] { *reached = true; });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return fallible([&] {
    if (*event->reached) return;
    while (!*event->reached) run_next(event->stream);
    if (event->stream->pending.empty()) ++traffic(event->device).stalls;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const auto held = lock();
  delete event;
  --machine().live_objects;
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction,
                            cudaStream_t stream) {
  return fallible([&] {
    const bool up = direction == cudaMemcpyHostToDevice;
    require(on_device(up ? to : from, bytes), "a copy must lie within an allocation");
    require(!on_device(up ? from : to, 1), "a copy's direction must match its pointers");
    traffic(stream->device).bytes += bytes;
    traffic(stream->device).copied += bytes;
    enqueue(stream, [=] { std::memcpy(to, from, bytes); });
  });
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  return fallible([&] {
    require(on_device(memory, bytes), "a fill must lie within an allocation");
    traffic(stream->device).bytes += bytes;
    ++traffic(stream->device).launches;
    enqueue(stream, [=] { std::memset(memory, value, bytes); });
  });
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                             std::size_t /*shared_bytes*/, cudaStream_t stream) {
  return fallible([&] {
    require(blocks.x > 0 && blocks.y > 0 && blocks.y <= 65535 && blocks.z == 1, "a grid's limits");
    require(threads.x > 0 && threads.x <= 1024 && threads.y * threads.z == 1, "a block's limits");
    ++traffic(stream->device).launches;
    enqueue(stream, bind_kernel(kernel, blocks, threads, arguments));
  });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
