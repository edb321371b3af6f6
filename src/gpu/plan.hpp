// Running a search's pipeline on each device: the size of a batch, and what to do without memory.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "gpu/backend.hpp"
#include "gpu/groups.hpp"
#include "sixdock/backend.hpp"

namespace sixdock::gpu {

/// Lets a few scans use a device at once, while the threads of any others wait. That keeps it busy,
/// and each queue more would have to plan its transforms anew.
class Turnstile {
 public:
  void lock() {
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [&] { return room_ > 0; });
    --room_;
  }
  void unlock() {
    const std::scoped_lock lock(mutex_);
    ++room_;
    has_room_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable has_room_;
  int room_ = 4;
};

struct OpenDevice {
  std::string name;
  std::string versions;
  std::shared_ptr<const Device> device;
  std::shared_ptr<Turnstile> turnstile = std::make_shared<Turnstile>();

  /// Makes any error of `work` say on which device it arose, and under which software.
  template <class Work>
  auto run(Work work) const {
    try {
      return work();
    } catch (const Error& error) {
      if (std::string_view(error.what()).starts_with(name)) throw;
      throw Error(error.kind, name + ": " + error.what() + " [" + versions + "]");
    }
  }
};

/// For a batch whose size was not asked for.
struct BatchLimits {
  std::size_t least_bytes = std::size_t{16} << 20;  ///< So much work hides its launches.
  std::size_t most_slots = 32;
};

/// How much of a device a pipeline may take.
struct Allowance {
  int slots = 1;
  bool one_box = false;
  bool one_turn = false;

  Groups of(const Groups& groups) const { return one_turn ? groups.one_by_one() : groups; }
};

/// Short of memory, this halves the batch, then keeps to one box, then to one rotation at a time,
/// and then refuses.
template <class Pipeline, class Layout>
std::unique_ptr<Pipeline> build_to_fit(const Layout& layout, const OpenDevice& open, int slots) {
  for (Allowance allowance{slots};;) {
    try {
      return std::make_unique<Pipeline>(layout, open.device->queue(), allowance);
    } catch (const Error& error) {
      if (error.kind != Error::Kind::memory) throw;
      if (allowance.one_turn) {
        throw Error(Error::Kind::memory,
                    std::string("it has too little free memory for even one rotation at a time (") +
                        error.what() + "); " + Layout::ways_to_save_memory() + ", or " +
                        option("backend=\"cpu\""));
      }
      allowance = {std::max(allowance.slots / 2, 1), allowance.slots == 1, allowance.one_box};
    }
  }
}

/// A Pipeline takes its `groups` with `add`, gives their result with `finish`, and starts anew. Its
/// Layout is what follows from the problem alone.
template <class Problem, class Pipeline>
class GpuPlan final : public detail::Plan<Problem> {
 public:
  GpuPlan(const Problem& problem, std::vector<OpenDevice> devices, const Settings& settings)
      : layout_(problem, settings),
        devices_(std::move(devices)),
        settings_(settings),
        idle_(devices_.size()) {}

  int worker_count(int /*threads*/) const override { return static_cast<int>(devices_.size()); }

  std::unique_ptr<detail::Worker<Problem>> worker(int index) const override {
    const OpenDevice& open = devices_[index];
    std::unique_lock turn(*open.turnstile);
    std::unique_ptr<Pipeline> pipeline = exchange_idle(index, nullptr);
    const auto build = [&] { return build_to_fit<Pipeline>(layout_, open, slots(*open.device)); };
    if (!pipeline) pipeline = open.run(build);
    return std::make_unique<Worker>(*this, index, std::move(turn), std::move(pipeline));
  }

 private:
  /// A pipeline that finished well waits for the next scan, which so has nothing to set up.
  class Worker final : public detail::Worker<Problem> {
   public:
    Worker(const GpuPlan& plan, int index, std::unique_lock<Turnstile> turn,
           std::unique_ptr<Pipeline> pipeline)
        : plan_(plan), index_(index), turn_(std::move(turn)), pipeline_(std::move(pipeline)) {}

    void scan(std::size_t unit, const detail::StopFlag& stop) override {
      for (const kernels::Group& group : pipeline_->groups().of_unit(unit)) {
        stop.throw_if_raised();
        plan_.devices_[index_].run([&] { pipeline_->add(group); });
      }
    }

    typename Problem::Partial finish() override {
      auto partial = plan_.devices_[index_].run([&] { return pipeline_->finish(); });
      plan_.exchange_idle(index_, std::move(pipeline_));
      return partial;
    }

   private:
    const GpuPlan& plan_;
    int index_;
    std::unique_lock<Turnstile> turn_;
    std::unique_ptr<Pipeline> pipeline_;
  };

  std::unique_ptr<Pipeline> exchange_idle(int index, std::unique_ptr<Pipeline> pipeline) const {
    const std::scoped_lock lock(mutex_);
    return std::exchange(idle_[index], std::move(pipeline));
  }

  /// A batch should be large enough to hide its launches, and else stay in the cache with all its
  /// buffers. It does not depend on the units to scan, since it may show in how a transform rounds.
  int slots(const Device& device) const {
    constexpr BatchLimits limits = Pipeline::Layout::limits;
    constexpr std::size_t most_asked = 1024;
    const std::size_t each = layout_.bytes_per_slot();
    const std::size_t bytes = std::max(device.cache_size() / 2, limits.least_bytes);
    std::size_t slots = std::min(bytes / each, limits.most_slots);
    if (settings_.batch_size) slots = *settings_.batch_size / layout_.groups.turns();
    // The other half is for the spectra, and for the transforms' work area.
    const std::size_t room =
        std::min(device.queue()->free_memory() / 2, most_points * sizeof(Complex));
    slots = std::min({slots, most_asked, room / each, layout_.groups.size()});
    return static_cast<int>(std::max<std::size_t>(slots, 1));
  }

  typename Pipeline::Layout layout_;
  std::vector<OpenDevice> devices_;
  Settings settings_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Pipeline>> idle_;
};

inline void require_indexable(const Int3& shape, const std::string& ways_to_save_memory) {
  if (volume(shape) < most_points) return;
  throw Error(Error::Kind::memory, "a box of " + std::to_string(volume(shape)) +
                                       " points is too large for a GPU; " + ways_to_save_memory +
                                       ", or " + option("backend=\"cpu\""));
}

}  // namespace sixdock::gpu
