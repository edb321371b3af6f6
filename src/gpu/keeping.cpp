#include "gpu/keeping.hpp"

#include <exception>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

namespace sixdock::gpu {
namespace {

// A queue that has more idle than this starts afresh.
constexpr std::size_t most_kept_bytes = std::size_t{2} << 30;
constexpr std::size_t most_kept_plans = 128;

struct KeptQueue {
  std::unique_ptr<Queue> queue;
  std::multimap<std::size_t, std::unique_ptr<Buffer>> idle_buffers;  ///< By their bytes.
  std::map<std::pair<std::vector<int>, int>, std::shared_ptr<Transform>> plans;

  std::size_t idle_bytes() const {
    std::size_t all = 0;
    for (const auto& one : idle_buffers) all += one.first;
    return all;
  }
};

/// A device's idle queues.
class QueueShelf {
 public:
  /// The one that was used last, or null.
  std::unique_ptr<KeptQueue> take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<KeptQueue> last = std::move(idle_.back());
    idle_.pop_back();
    return last;
  }
  void put(std::unique_ptr<KeptQueue> kept) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(kept));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<KeptQueue>> idle_;
};

class LentBuffer final : public Buffer {
 public:
  LentBuffer(KeptQueue& home, std::size_t bytes, std::unique_ptr<Buffer> own)
      : home_(home), bytes_(bytes), own_(std::move(own)) {}
  ~LentBuffer() override { home_.idle_buffers.emplace(bytes_, std::move(own_)); }

  static Buffer& inside(const Buffer& lent) { return *static_cast<const LentBuffer&>(lent).own_; }
  Bytes argument() const override { return own_->argument(); }

 private:
  KeptQueue& home_;
  std::size_t bytes_;
  std::unique_ptr<Buffer> own_;
};

class LentTransform final : public Transform {
 public:
  explicit LentTransform(std::shared_ptr<Transform> own) : own_(std::move(own)) {
    is_checked = own_->is_checked;
  }
  ~LentTransform() override { own_->is_checked = is_checked; }

  void run(Buffer& boxes) override { own_->run(LentBuffer::inside(boxes)); }

 private:
  std::shared_ptr<Transform> own_;
};

class LentMailbox final : public Mailbox {
 public:
  explicit LentMailbox(std::unique_ptr<Mailbox> own) : own_(std::move(own)) {}

  void fetch(const Buffer& from, std::size_t bytes) override {
    own_->fetch(LentBuffer::inside(from), bytes);
  }
  Bytes collect() override { return own_->collect(); }

 private:
  std::unique_ptr<Mailbox> own_;
};

class LentQueue final : public Queue {
 public:
  LentQueue(QueueShelf& shelf, std::unique_ptr<KeptQueue> kept)
      : shelf_(shelf), kept_(std::move(kept)), own_(*kept_->queue) {}
  ~LentQueue() override {
    const bool is_sound = std::uncaught_exceptions() == 0;
    if (is_sound && kept_->idle_bytes() <= most_kept_bytes &&
        kept_->plans.size() <= most_kept_plans) {
      shelf_.put(std::move(kept_));
    }
  }

  std::size_t free_memory() override { return own_.free_memory() + kept_->idle_bytes(); }

  // A new buffer takes the place of one that was a little too small, so that they do not pile up.
  std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
    constexpr std::size_t trifle = 64 << 10;
    auto& idle = kept_->idle_buffers;
    const auto fitting = idle.lower_bound(bytes);
    if (fitting != idle.end() && fitting->first <= 2 * bytes + trifle) {
      auto taken = idle.extract(fitting);
      return std::make_unique<LentBuffer>(*kept_, taken.key(), std::move(taken.mapped()));
    }
    if (fitting != idle.begin() && 2 * std::prev(fitting)->first >= bytes) {
      idle.erase(std::prev(fitting));
    }
    return std::make_unique<LentBuffer>(*kept_, bytes,
                                        making_room([&] { return own_.allocate(bytes); }));
  }

  std::unique_ptr<Transform> plan(const std::vector<int>& lengths, int batch) override {
    const std::pair key{lengths, batch};
    if (!kept_->plans.contains(key)) {
      kept_->plans.emplace(key, making_room([&] { return own_.plan(lengths, batch); }));
    }
    return std::make_unique<LentTransform>(kept_->plans.at(key));
  }

  std::unique_ptr<Mailbox> mailbox() override {
    return std::make_unique<LentMailbox>(own_.mailbox());
  }
  void write(Buffer& to, Bytes from) override { own_.write(LentBuffer::inside(to), from); }
  void read(const Buffer& from, std::span<std::byte> to) override {
    own_.read(LentBuffer::inside(from), to);
  }
  void clear(Buffer& buffer) override { own_.clear(LentBuffer::inside(buffer)); }
  void send(Buffer& to, Bytes from) override { own_.send(LentBuffer::inside(to), from); }
  void launch(Kernel kernel, std::size_t items, int layers,
              std::span<const Bytes> arguments) override {
    own_.launch(kernel, items, layers, arguments);
  }

 private:
  /// Short of memory, it gives up all that is idle on the device, and tries once more.
  template <class Make>
  std::invoke_result_t<Make> making_room(Make make) {
    try {
      return make();
    } catch (const Error& error) {
      if (error.kind != Error::Kind::memory) throw;
    }
    kept_->idle_buffers.clear();
    std::erase_if(kept_->plans, [](const auto& one) { return one.second.use_count() == 1; });
    while (shelf_.take()) {
    }
    return make();
  }

  QueueShelf& shelf_;
  std::unique_ptr<KeptQueue> kept_;
  Queue& own_;
};

class KeepingDevice final : public Device {
 public:
  explicit KeepingDevice(std::unique_ptr<Device> own) : own_(std::move(own)) {}

  std::size_t cache_size() const override { return own_->cache_size(); }
  std::unique_ptr<Queue> queue() const override {
    std::unique_ptr<KeptQueue> kept = shelf_.take();
    if (!kept) kept = std::make_unique<KeptQueue>(KeptQueue{own_->queue()});
    return std::make_unique<LentQueue>(shelf_, std::move(kept));
  }

 private:
  std::unique_ptr<Device> own_;
  mutable QueueShelf shelf_;
};

}  // namespace

std::unique_ptr<Device> keeping(std::unique_ptr<Device> device) {
  return std::make_unique<KeepingDevice>(std::move(device));
}

}  // namespace sixdock::gpu
