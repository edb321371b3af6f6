// Buffers, launches and transforms on a CUDA stream.
#pragma once

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <numeric>
#include <string>
#include <type_traits>

#include "gpu/device.hpp"
#include "kernels.hpp"

namespace sixdock::cuda {

inline void check(cudaError_t status, const std::string& action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or a later call could report it again.
  const std::string message = "CUDA could not " + action + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) plugin::fail(message, Error::Kind::memory);
  plugin::fail(message);
}

inline void check(cufftResult status, const std::string& action) {
  if (status == CUFFT_SUCCESS) return;
  const std::string message = "cuFFT could not " + action + ": error " + std::to_string(status);
  // Planning without memory is also reported as an internal error.
  if (status == CUFFT_ALLOC_FAILED || status == CUFFT_INTERNAL_ERROR) {
    plugin::fail(message, Error::Kind::memory);
  }
  plugin::fail(message);
}

template <auto release>
struct Release {
  void operator()(auto* handle) const { release(handle); }
};

template <class Handle, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<release>>;

/// The current device belongs to a thread, and a stream may change threads. So each use selects it.
class Stream {
 public:
  explicit Stream(int device) : device_(device) {
    check(cudaSetDevice(device_), "select the device");
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "make a stream");
  }
  Stream(const Stream&) = delete;
  ~Stream() {
    drain();
    cudaStreamDestroy(stream_);
  }

  cudaStream_t select() const {
    check(cudaSetDevice(device_), "select the device");
    return stream_;
  }
  void wait() const { check(cudaStreamSynchronize(select()), "finish its work"); }
  /// For destructors.
  void drain() const noexcept {
    cudaSetDevice(device_);
    cudaStreamSynchronize(stream_);
  }

 private:
  int device_;
  cudaStream_t stream_ = nullptr;
};

class Buffer final : public gpu::Buffer {
 public:
  Buffer(const Stream& stream, std::size_t bytes) : stream_(stream), bytes_(bytes) {
    stream.select();
    check(cudaMalloc(&memory_, bytes), "allocate " + std::to_string((bytes >> 20) + 1) + " MiB");
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() override {
    stream_.drain();
    cudaFree(memory_);
  }

  static const Buffer& of(const gpu::Buffer& buffer) { return static_cast<const Buffer&>(buffer); }
  gpu::Bytes argument() const override { return std::as_bytes(std::span(&memory_, 1)); }
  void* at(std::size_t offset) const { return static_cast<std::byte*>(memory_) + offset; }
  std::size_t size() const { return bytes_; }

 private:
  const Stream& stream_;
  std::size_t bytes_;
  void* memory_ = nullptr;
};

class Transform final : public gpu::Transform {
 public:
  Transform(const Stream& stream, std::vector<int> lengths, int batch) : Transform(stream) {
    const int points = std::accumulate(lengths.begin(), lengths.end(), 1, std::multiplies{});
    std::size_t work_bytes = 0;
    // Allocating the work area here makes a lack of memory plain to tell.
    check(cufftSetAutoAllocation(plan_, 0), "set up a plan");
    check(cufftMakePlanMany(plan_, static_cast<int>(lengths.size()), lengths.data(), nullptr, 1,
                            points, nullptr, 1, points, CUFFT_C2C, batch, &work_bytes),
          "plan a transform");
    work_ = std::make_unique<Buffer>(stream, std::max<std::size_t>(work_bytes, 1));
    check(cufftSetWorkArea(plan_, work_->at(0)), "set up a plan");
    check(cufftSetStream(plan_, stream.select()), "set up a plan");
  }
  Transform(const Transform&) = delete;
  ~Transform() override {
    stream_.drain();
    cufftDestroy(plan_);
  }

  void run(gpu::Buffer& boxes) override {
    auto* data = static_cast<cufftComplex*>(Buffer::of(boxes).at(0));
    stream_.select();
    check(cufftExecC2C(plan_, data, data, CUFFT_FORWARD), "run a transform");
  }

 private:
  /// Once this has run, the destructor will, even if planning throws.
  explicit Transform(const Stream& stream) : stream_(stream) {
    stream.select();
    check(cufftCreate(&plan_), "start");
  }

  const Stream& stream_;
  cufftHandle plan_ = 0;
  std::unique_ptr<Buffer> work_;
};

class Queue final : public gpu::Queue {
 public:
  explicit Queue(int device) : stream_(device) {}
  ~Queue() override { stream_.drain(); }

  std::size_t free_memory() override {
    std::size_t free = 0;
    std::size_t total = 0;
    stream_.select();
    check(cudaMemGetInfo(&free, &total), "tell its free memory");
    return free;
  }

  std::unique_ptr<gpu::Buffer> allocate(std::size_t bytes) override {
    return std::make_unique<Buffer>(stream_, bytes);
  }

  std::unique_ptr<gpu::Transform> plan(const std::vector<int>& lengths, int batch) override {
    return std::make_unique<Transform>(stream_, lengths, batch);
  }

  void write(gpu::Buffer& to, std::size_t offset, gpu::Bytes from) override {
    copy(Buffer::of(to).at(offset), from.data(), from.size(), cudaMemcpyHostToDevice);
    stream_.wait();
  }

  void read(const gpu::Buffer& from, std::size_t offset, std::span<std::byte> to) override {
    copy(to.data(), Buffer::of(from).at(offset), to.size(), cudaMemcpyDeviceToHost);
    stream_.wait();
  }

  void clear(gpu::Buffer& buffer) override {
    const Buffer& own = Buffer::of(buffer);
    check(cudaMemsetAsync(own.at(0), 0, own.size(), stream_.select()), "clear a buffer");
  }

  void send(gpu::Buffer& to, gpu::Bytes from) override {
    stream_.select();
    Parcel& parcel = parcels_[sent_++ % parcels_.size()];
    parcel.reserve(from.size());
    std::memcpy(parcel.memory.get(), from.data(), from.size());
    copy(Buffer::of(to).at(0), parcel.memory.get(), from.size(), cudaMemcpyHostToDevice);
    check(cudaEventRecord(parcel.arrived.get(), stream_.select()), "record an event");
  }

  void launch(gpu::Kernel kernel, std::size_t items, int layers,
              std::span<const gpu::Bytes> arguments) override {
    constexpr unsigned threads = 4 * gpu::kernels::row_lanes;
    constexpr std::size_t most_blocks = 65535;
    const dim3 blocks(std::min((items + threads - 1) / threads, most_blocks), layers);
    std::vector<void*> values;
    for (const gpu::Bytes argument : arguments) {
      values.push_back(const_cast<std::byte*>(argument.data()));
    }
    check(cudaLaunchKernel(kernel_address(static_cast<std::size_t>(kernel)), blocks, dim3(threads),
                           values.data(), 0, stream_.select()),
          "launch a kernel");
  }

 private:
  /// Pinned host memory: only from there does a copy never wait for the stream.
  struct Parcel {
    Owned<void*, cudaFreeHost> memory;
    std::size_t size = 0;
    Owned<cudaEvent_t, cudaEventDestroy> arrived;

    /// Waits until its last content has arrived.
    void reserve(std::size_t bytes) {
      if (!arrived) {
        cudaEvent_t event = nullptr;
        check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming | cudaEventBlockingSync),
              "make an event");
        arrived.reset(event);
      }
      check(cudaEventSynchronize(arrived.get()), "finish its work");
      if (bytes <= size) return;
      void* pinned = nullptr;
      check(cudaMallocHost(&pinned, bytes), "pin host memory");
      memory.reset(pinned);
      size = bytes;
    }
  };

  void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) {
    check(cudaMemcpyAsync(to, from, bytes, direction, stream_.select()), "copy data");
  }

  Stream stream_;
  std::array<Parcel, most_pending> parcels_;
  std::size_t sent_ = 0;
};

}  // namespace sixdock::cuda
