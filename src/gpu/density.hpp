// The density fit on one device. A rotation takes one and a half transforms back. Two transforms
// forward serve 4 rotations in any box, 8 in a square one, and 24 in a cubic one.
#pragma once

#include <memory>
#include <vector>

#include "gpu/fourier.hpp"
#include "gpu/plan.hpp"
#include "sixdock/density/partial.hpp"

namespace sixdock::gpu {

class DensityPipeline {
 public:
  struct Layout {
    static std::string ways_to_save_memory() {
      return "use a lower " + option("resampling_rate", "-rr") + " or a higher " +
             option("trimming_cutoff", "-tc");
    }

    static constexpr BatchLimits limits{};

    const DensityProblem& problem;
    Groups groups;

    Layout(const DensityProblem& problem, const Settings& /*settings*/)
        : problem(problem),
          groups(problem.rotations, model_outline(problem), 1, swaps_of(problem.target.shape)) {
      require_indexable(problem.target.shape, ways_to_save_memory());
      require_indexable(problem.pattern.grid.shape, ways_to_save_memory());
    }
    std::size_t bytes_per_slot() const {
      const int turns = groups.turns();
      return (2 + products_in_slot(turns)) * volume(problem.target.shape) * sizeof(Complex);
    }
  };

  DensityPipeline(const Layout& layout, std::unique_ptr<Queue> queue, const Allowance& allowance)
      : problem_(layout.problem),
        groups_(allowance.of(layout.groups)),
        slots_(even_slots(groups_.size(), allowance.slots)),
        queue_(std::move(queue)) {
    queue_->clear(*best_);
    // The products' buffer is idle yet, and large enough for the map.
    queue_->write(*products_, std::as_bytes(std::span(problem_.target.values)));
    launch(*queue_, Kernel::place_target, row_items(box_), 1, models_, to_point(box_), products_);
    targets_ = forward_.spectra(2);
  }

  const Groups& groups() const { return groups_; }

  void add(const kernels::Group& group) {
    waiting_.push_back(group);
    if (std::ssize(waiting_) == slots_) run_batch();
  }

  DensityPartial finish() {
    static_assert(sizeof(BestScore) == sizeof(kernels::Best));
    if (!waiting_.empty()) run_batch();
    DensityPartial partial(problem_);
    partial.best = download<BestScore>(*queue_, *best_, partial.best.size());
    queue_->clear(*best_);
    return partial;
  }

 private:
  static std::vector<Vec3> model_outline(const DensityProblem& problem) {
    return outline(problem.pattern.low, problem.pattern.high(), [&](const Int3& u) {
      return problem.pattern.at(u) != 0 || problem.weights.at(u) != 0;
    });
  }

  /// As in kernels/density.cl.
  static int products_in_slot(int turns) { return turns + (turns + 1) / 2; }

  void run_batch() {
    const auto used = static_cast<int>(waiting_.size());
    const auto candidates = static_cast<int>(problem_.candidates.size());
    const kernels::Point box = to_point(box_);
    send(*queue_, *sent_, waiting_);
    launch(*queue_, Kernel::place_model, row_items(box_), used, models_, box, sent_, pattern_,
           weights_, region_of(problem_.pattern));
    forward_.run();
    for (int swap = 0; swap < std::ssize(groups_.swaps()); ++swap) {
      launch(*queue_, Kernel::multiply_model, quarter_items(box_), used, products_, targets_,
             models_, box, in_spectrum(groups_.swaps()[swap], box_), turns_);
      back_.run();
      launch(*queue_, Kernel::keep_best, candidates, 1, best_, candidates_, candidates, products_,
             box, sent_, used, swap, turns_, static_cast<float>(problem_.mask_size),
             static_cast<float>(problem_.least_variance));
    }
    waiting_.clear();
  }

  const DensityProblem& problem_;
  Groups groups_;
  int slots_;
  int turns_ = groups_.turns();
  Int3 box_ = problem_.target.shape;
  std::vector<kernels::Group> waiting_;

  std::unique_ptr<Queue> queue_;
  BufferPointer pattern_ = upload(*queue_, problem_.pattern.grid.values);
  BufferPointer weights_ = upload(*queue_, problem_.weights.grid.values);
  BufferPointer candidates_ = upload(*queue_, problem_.candidates);
  BufferPointer best_ = allocate<kernels::Best>(*queue_, problem_.candidates.size());
  BufferPointer sent_ = allocate<kernels::Group>(*queue_, slots_);
  BufferPointer models_ = allocate<Complex>(*queue_, volume(box_) * slots_ * 2);
  BufferPointer products_ =
      allocate<Complex>(*queue_, volume(box_) * slots_ * products_in_slot(turns_));
  BatchTransform forward_{*queue_, box_, slots_ * 2, models_};
  BatchTransform back_{*queue_, box_, products_in_slot(turns_) * slots_, products_};
  BufferPointer targets_;
};

}  // namespace sixdock::gpu
