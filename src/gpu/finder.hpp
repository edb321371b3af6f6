// Finding the complexes of a batch of rotations on one device. Four rotations take one transform
// forward and four back, each of which gives both clash and contact.
//
// The receptor is differenced along z before it is correlated. The results are then no larger than
// a cross-section, not a volume, so that they round to the right integers even for a ribosome.
#pragma once

#include <bit>
#include <memory>
#include <vector>

#include "gpu/boxes.hpp"
#include "gpu/groups.hpp"
#include "gpu/plan.hpp"
#include "gpu/tally.hpp"
#include "sixdock/detail/bit_grid.hpp"

namespace sixdock::gpu {

struct InteractionLayout {
  static constexpr const char* ways_to_save_memory = "use a larger -vs";

  const InteractionProblem& problem;
  Groups groups;
  std::vector<Int3> boxes;
  std::vector<std::size_t> groups_in_box;

  InteractionLayout(const InteractionProblem& problem, const Settings& settings)
      : problem(problem), groups(problem.rotations, ligand_outline(problem), 0.5) {
    std::vector<Int3> shapes;
    for (const std::size_t unit : all_units(problem)) {
      for (const kernels::Group& group : groups.of_unit(unit)) shapes.push_back(needs(group));
    }
    boxes = choose_boxes(shapes, settings.plan_cost / (groups.turns() + 1));
    groups_in_box.resize(boxes.size());
    for (const Int3& shape : shapes) ++groups_in_box[tightest(boxes, shape)];
    for (const Int3& shape : {enclosing(boxes), problem.shape, problem.ligand.grid.shape}) {
      require_indexable(shape, ways_to_save_memory);
    }
  }

  /// The box in which nothing wraps round. Differencing takes one more plane.
  Int3 needs(const kernels::Group& group) const {
    const kernels::Point& ligand = group.extent.shape;
    const Int3 reach = max_each(problem.reach.grid.shape, {1, 1, 1});
    return reach + Int3{ligand.x - 1, ligand.y - 1, ligand.z};
  }
  Int3 largest_box() const { return largest(boxes); }
  std::size_t bytes_per_slot() const {
    return 2 * volume(largest_box()) * sizeof(Complex) +
           groups.turns() * Tally::bytes_per_rotation(problem);
  }

 private:
  static std::vector<Vec3> ligand_outline(const InteractionProblem& problem) {
    return outline(problem.ligand.low, problem.ligand.high(),
                   [&](const Int3& u) { return problem.ligand.at(u) != 0; });
  }
};

class ComplexFinder {
 public:
  ComplexFinder(const InteractionLayout& layout, std::unique_ptr<Queue> queue,
                const Allowance& allowance)
      : layout_(layout),
        problem_(layout.problem),
        turns_(layout.groups.turns()),
        slots_(allowance.slots),
        boxes_(allowance.one_box ? std::vector{enclosing(layout.boxes)} : layout.boxes),
        queue_(std::move(queue)) {
    queue_->clear(*ligands_);
    queue_->clear(*inexact_);
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
      Correlator& correlator = correlators_.emplace_back(
          *queue_, boxes_[i], even_slots(layout.groups_in_box[i], slots_), steps_);
      receptors_.push_back(correlator.target(
          problem_.reach.grid.shape + Int3{0, 0, 1},
          [&](const Int3& s) {
            return receptor_at(s) - receptor_at(s - Int3{0, 0, 1});
          },
          steps_));
    }
  }

  std::size_t box_count() const { return boxes_.size(); }
  std::size_t box_of(const kernels::Group& group) const {
    return tightest(boxes_, layout_.needs(group));
  }
  int slots(std::size_t box) const { return correlators_[box].slots(); }

  /// The groups must share a box, and fit its slots. This does not wait for the device.
  void find(const std::vector<kernels::Group>& batch) {
    const std::size_t which = box_of(batch.front());
    Correlator& correlator = correlators_[which];
    const auto used = static_cast<int>(batch.size());
    const Int3& box = correlator.box();
    const kernels::Point grid = to_point(problem_.shape);
    send(*queue_, *groups_, batch);
    launch(*queue_, Kernel::reset_complexes, mask_words(problem_.shape), used * turns_, complexes_,
           grid, problem_.min_contact);
    launch(*queue_, Kernel::place_ligand, row_items(box), used, ligands_, to_point(box), groups_,
           ligand_, region_of(problem_.ligand));
    correlator.transform(ligands_);
    for (int turn = 0; turn < turns_; ++turn) {
      correlator.correlate(Kernel::multiply, steps_, receptors_[which], ligands_, used, turn);
      launch(*queue_, Kernel::mark_complexes, volume({box.x, box.y, 1}), used, complexes_, inexact_,
             steps_, to_point(box), groups_, turn, turns_, region_of(problem_.reach), grid,
             problem_.max_clash, problem_.min_contact);
    }
  }

  // What the last `find` left on the device, as kernels/interaction.cl lays it out.
  Queue& queue() const { return *queue_; }
  const BufferPointer& complexes() const { return complexes_; }
  const BufferPointer& groups() const { return groups_; }

  /// Copies the complexes of the last batch's n-th rotation into a grid of the problem's shape.
  void read(std::size_t n, detail::BitGrid& complexes) const {
    static_assert(std::endian::native == std::endian::little);
    const auto bytes = std::as_writable_bytes(std::span(complexes.words));
    queue_->read(*complexes_, n * bytes.size(), bytes);
  }

  /// Throws unless all that was found so far can be trusted.
  void require_exact() const {
    if (download<kernels::Uint>(*queue_, *inexact_, 1).front() == 0) return;
    throw Error(
        Error::Kind::device,
        "the device's arithmetic is too coarse to count these overlaps exactly; use a larger -vs, "
        "another device or --backend cpu");
  }

 private:
  /// core + i reach, from the reach's corner.
  Complex receptor_at(const Int3& s) const {
    const Int3 t = problem_.reach.low + s;
    return {static_cast<float>(problem_.core.at(t)), static_cast<float>(problem_.reach.at(t))};
  }

  const InteractionLayout& layout_;
  const InteractionProblem& problem_;
  int turns_;
  int slots_;
  std::vector<Int3> boxes_;

  std::unique_ptr<Queue> queue_;
  BufferPointer ligand_ = upload(*queue_, std::vector<float>(problem_.ligand.grid.values.begin(),
                                                             problem_.ligand.grid.values.end()));
  BufferPointer groups_ = allocate<kernels::Group>(*queue_, slots_);
  BufferPointer ligands_ = allocate<Complex>(*queue_, volume(largest(boxes_)) * slots_);
  BufferPointer steps_ = allocate<Complex>(*queue_, volume(largest(boxes_)) * slots_);
  BufferPointer complexes_ =
      allocate<kernels::Uint>(*queue_, mask_words(problem_.shape) * slots_ * turns_);
  BufferPointer inexact_ = allocate<kernels::Uint>(*queue_, 1);
  std::vector<Correlator> correlators_;  // These two have one for each box.
  std::vector<BufferPointer> receptors_;
};

}  // namespace sixdock::gpu
