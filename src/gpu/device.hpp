// What the pipeline needs of CUDA or OpenCL: buffers, launches and transforms. Each plug-in is an
// adapter to these classes. An Error is of the kind `memory` only if memory is known to be short,
// and a smaller batch may then succeed.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/kernels/records.h"
#include "plugin_errors.hpp"
#include "sixdock/devices.hpp"
#include "sixdock/version.hpp"

namespace sixdock::gpu {

#define SIXDOCK_ENUMERATOR(name) name,
enum class Kernel { SIXDOCK_KERNELS(SIXDOCK_ENUMERATOR) };
#undef SIXDOCK_ENUMERATOR

using Bytes = std::span<const std::byte>;

/// Device memory. It may be destroyed while queued work still uses it, but not after its queue.
class Buffer {
 public:
  virtual ~Buffer() = default;
  /// What a kernel takes for a pointer to it.
  virtual Bytes argument() const = 0;
};

/// A batch of unnormalised forward complex transforms, in place. Lives as a Buffer does.
class Transform {
 public:
  virtual ~Transform() = default;
  /// The buffer starts with the whole batch, packed.
  virtual void run(Buffer& boxes) = 0;

  bool is_checked = false;  ///< Set by the pipeline, once it has seen it give the right answer.
};

/// Host memory that the device writes to while the host goes on. Lives as a Buffer does.
class Mailbox {
 public:
  virtual ~Mailbox() = default;
  /// Queues a copy of a buffer's first bytes, and so is a use of the queue.
  virtual void fetch(const Buffer& from, std::size_t bytes) = 0;
  /// Waits for that copy, and for no later work. Another thread may use the queue meanwhile.
  virtual Bytes collect() = 0;
};

/// Work on one device, done in order. One thread at a time may use it, and any thread may be next.
class Queue {
 public:
  /// How many calls of `send` the device may lag behind, which also bounds the time to cancel.
  static constexpr std::size_t most_pending = 8;

  virtual ~Queue() = default;
  virtual std::size_t free_memory() = 0;
  /// Of a multiple of 4 bytes above 0, with any content.
  virtual std::unique_ptr<Buffer> allocate(std::size_t bytes) = 0;
  /// For one to three lengths above 1, the fastest-varying last.
  virtual std::unique_ptr<Transform> plan(const std::vector<int>& lengths, int batch) = 0;
  virtual std::unique_ptr<Mailbox> mailbox() = 0;

  // These wait for the device, and begin at the start of the buffer.
  virtual void write(Buffer& to, Bytes from) = 0;
  virtual void read(const Buffer& from, std::span<std::byte> to) = 0;

  // These do not.
  virtual void clear(Buffer& buffer) = 0;
  /// Writes a copy of a little data to the start of a buffer.
  virtual void send(Buffer& to, Bytes from) = 0;
  /// With at least one item and one layer; see kernels/language.h.
  virtual void launch(Kernel kernel, std::size_t items, int layers,
                      std::span<const Bytes> arguments) = 0;
};

/// An open device. It outlives its queues, and several threads may use it at once.
class Device {
 public:
  virtual ~Device() = default;
  /// Of the last level, in bytes.
  virtual std::size_t cache_size() const = 0;
  virtual std::unique_ptr<Queue> queue() const = 0;
};

class Driver {
 public:
  virtual ~Driver() = default;
  /// Never empty: throws with the reason instead.
  virtual std::vector<DeviceInfo> devices() const = 0;
  /// Of a device's driver and of the libraries that run on it, for the report of a fault.
  virtual std::string versions(std::size_t index) const = 0;
  /// By its place in devices(). Throws if it is busy or cannot run the kernels.
  virtual std::unique_ptr<Device> open(std::size_t index) const = 0;
};

}  // namespace sixdock::gpu

/// A GPU plug-in's entry point. Null if the plug-in is of another version of sixdock.
extern "C" [[gnu::visibility("default")]] const sixdock::gpu::Driver* sixdock_gpu_driver_v2(
    const char* library_version);
