// Finding the complexes of a batch of rotations on one device. Four rotations take one transform
// forward and four back, all real and so of half the box. Each gives both clash and contact, packed
// into one number. A group whose counts fail their checks is done again with a transform for each.
//
// The receptor is differenced twice before it is correlated, which keeps the results so small that
// a float has room for both counts. The `cpu` back end does that along two axes. Here it is along z
// both times, so that one item can undo it alone, in one pass over memory.
#pragma once

#include <array>
#include <atomic>
#include <cstring>
#include <memory>
#include <vector>

#include "gpu/boxes.hpp"
#include "gpu/fourier.hpp"
#include "gpu/plan.hpp"
#include "gpu/tally.hpp"

namespace sixdock::gpu {

/// What the ligand is correlated with, and how many of a result's low bits count contact.
struct Field {
  int core_weight;
  int reach_weight;
  int contact_bits;

  enum Name { packed, reach, core };
};

/// Of a float's 24 bits, 10 for each count leave 4 for the transforms' rounding.
inline constexpr std::array<Field, 3> fields{{{1 << 10, 1, 10}, {0, 1, 28}, {1, 0, 0}}};

struct InteractionLayout {
  static std::string ways_to_save_memory() { return "use a larger " + option("voxel_size", "-vs"); }
  static constexpr BatchLimits limits{};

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
    // A box takes two plans, a trial of both, and a spectrum for each field.
    const double transforms = groups.turns() + 1;
    boxes = choose_boxes(shapes, {.plans = 2 * settings.plan_cost / transforms,
                                  .set_up = 1 + fields.size() / transforms});
    groups_in_box.resize(boxes.size());
    for (const Int3& shape : shapes) ++groups_in_box[tightest(boxes, shape)];
    for (const Int3& shape : {enclosing(boxes), problem.shape, problem.ligand.grid.shape}) {
      require_indexable(shape, ways_to_save_memory());
    }
  }

  /// The folded box in which nothing wraps round. Differencing takes two more planes.
  Int3 needs(const kernels::Group& group) const {
    const kernels::Point& ligand = group.extent.shape;
    const Int3 reach = max_each(problem.reach.grid.shape, {1, 1, 1});
    return {(reach.x + ligand.x) / 2, reach.y + ligand.y - 1, reach.z + ligand.z + 1};
  }
  std::size_t bytes_per_slot() const {
    return (1 + groups.turns()) * volume(largest(boxes)) * sizeof(Complex) +
           groups.turns() * Tally::bytes_per_rotation(problem);
  }

 private:
  static std::vector<Vec3> ligand_outline(const InteractionProblem& problem) {
    return outline(problem.ligand.low, problem.ligand.high(),
                   [&](const Int3& u) { return problem.ligand.at(u) != 0; });
  }
};

/// Groups on their way through a device. They share a box, and fit its slots.
struct Batch {
  std::vector<kernels::Group> groups;
  bool packed = true;
  std::unique_ptr<Mailbox> inexact;
};

class ComplexFinder {
 public:
  ComplexFinder(const InteractionLayout& layout, std::unique_ptr<Queue> queue,
                const Allowance& allowance)
      : layout_(layout),
        problem_(layout.problem),
        groups_(allowance.of(layout.groups)),
        slots_(allowance.slots),
        shapes_(allowance.one_box ? std::vector{enclosing(layout.boxes)} : layout.boxes),
        queue_(std::move(queue)) {
    queue_->clear(*evidence_);
    const BufferPointer core = upload(*queue_, problem_.core.grid.values);
    const BufferPointer reach = upload(*queue_, problem_.reach.grid.values);
    for (std::size_t i = 0; i < shapes_.size(); ++i) {
      const Int3& shape = shapes_[i];
      const int slots = even_slots(layout.groups_in_box[i], slots_);
      boxes_.push_back({slots, upload(*queue_, twists(shape.x)),
                        BatchTransform(*queue_, shape, slots, ligands_),
                        BatchTransform(*queue_, shape, slots * turns_, correlations_)});
      Box& box = boxes_.back();
      for (const Field& field : fields) {
        launch(*queue_, Kernel::place_receptor, row_items(shape), 1, ligands_, to_point(shape),
               box.twists, core, region_of(problem_.core), field.core_weight, reach,
               region_of(problem_.reach), field.reach_weight);
        box.receptors.push_back(box.forward.spectra(1));
      }
    }
  }

  const Groups& groups() const { return groups_; }
  std::size_t box_count() const { return boxes_.size(); }
  std::size_t box_of(const kernels::Group& group) const {
    return tightest(shapes_, layout_.needs(group));
  }
  int slots(std::size_t box) const { return boxes_[box].slots; }

  /// Packing is given up if it mostly fails. The counts are the same either way.
  bool packing_pays() const { return packing_credit_ > 0; }

  /// This does not wait for the device.
  void find(Batch& batch) {
    const std::size_t which = box_of(batch.groups.front());
    const auto used = static_cast<int>(batch.groups.size());
    const Int3& shape = shapes_[which];
    send(*queue_, *sent_, batch.groups);
    launch(*queue_, Kernel::reset_complexes, mask_words(problem_.shape), used * turns_, complexes_,
           to_point(problem_.shape), problem_.min_contact);
    launch(*queue_, Kernel::place_ligand, row_items(shape), used, ligands_, evidence_,
           to_point(shape), boxes_[which].twists, sent_, ligand_, region_of(problem_.ligand),
           overlaps_of_point_);
    boxes_[which].forward.run();
    if (batch.packed) {
      mark(which, used, Field::packed, problem_.min_contact);
    } else {
      mark(which, used, Field::reach, problem_.min_contact);
      mark(which, used, Field::core, 0);
    }
    launch(*queue_, Kernel::judge_evidence, used, 1, inexact_, evidence_, used);
    if (!batch.inexact) batch.inexact = queue_->mailbox();
    batch.inexact->fetch(*inexact_, used * sizeof(kernels::Uint));
  }

  /// Waits for a batch, and gives those of its groups that must be found again without packing.
  /// Another thread may use the finder meanwhile.
  std::vector<kernels::Group> to_repeat(const Batch& batch) {
    std::vector<kernels::Uint> inexact(batch.groups.size());
    const Bytes verdicts = batch.inexact->collect();
    std::memcpy(inexact.data(), verdicts.data(), verdicts.size());
    std::vector<kernels::Group> failed;
    for (std::size_t i = 0; i < inexact.size(); ++i) {
      if (inexact[i] != 0) failed.push_back(batch.groups[i]);
      if (batch.packed) packing_credit_ += inexact[i] == 0 ? 1 : -1;
    }
    if (batch.packed || failed.empty()) return failed;
    throw Error(Error::Kind::device,
                "its arithmetic is too coarse to count these overlaps exactly; use a larger " +
                    option("voxel_size", "-vs") + ", another device or " +
                    option("backend=\"cpu\""));
  }

  // What the last `find` left on the device, as kernels/interaction.cl lays it out.
  Queue& queue() const { return *queue_; }
  const BufferPointer& complexes() const { return complexes_; }
  const BufferPointer& inexact() const { return inexact_; }
  const BufferPointer& sent() const { return sent_; }

 private:
  struct Box {
    int slots;
    BufferPointer twists;
    BatchTransform forward;
    BatchTransform back;
    std::vector<BufferPointer> receptors;  ///< A spectrum for each field.
  };

  static std::vector<Complex> twists(int length) {
    std::vector<Complex> period(4 * length);
    for (int x = 0; x < 4 * length; ++x) {
      period[x] = Complex(std::polar(1.0, std::numbers::pi / 2 * x / length));
    }
    return period;
  }

  void mark(std::size_t which, int used, Field::Name field, int min_contact) {
    Box& box = boxes_[which];
    const Int3& shape = shapes_[which];
    launch(*queue_, Kernel::multiply_ligand, quarter_items(shape), used, correlations_,
           box.receptors[field], ligands_, to_point(shape), turns_);
    box.back.run();
    launch(*queue_, Kernel::mark_complexes, volume({shape.x, shape.y, 1}), used * turns_,
           complexes_, evidence_, correlations_, to_point(shape), box.twists, sent_, turns_,
           region_of(problem_.reach), to_point(problem_.shape), fields[field].contact_bits,
           problem_.max_clash, min_contact);
  }

  const InteractionLayout& layout_;
  const InteractionProblem& problem_;
  Groups groups_;
  int turns_ = groups_.turns();
  int slots_;
  std::vector<Int3> shapes_;
  /// In each turn, a point of the ligand passes over every point of core and reach. Modulo 2^32.
  kernels::Uint overlaps_of_point_ = turns_ * (std::ranges::count(problem_.core.grid.values, 1) +
                                               std::ranges::count(problem_.reach.grid.values, 1));
  std::atomic<int> packing_credit_ = 8;

  std::unique_ptr<Queue> queue_;
  BufferPointer ligand_ = upload(*queue_, problem_.ligand.grid.values);
  BufferPointer sent_ = allocate<kernels::Group>(*queue_, slots_);
  BufferPointer ligands_ = allocate<Complex>(*queue_, volume(largest(shapes_)) * slots_);
  BufferPointer correlations_ =
      allocate<Complex>(*queue_, volume(largest(shapes_)) * slots_ * turns_);
  BufferPointer complexes_ =
      allocate<kernels::Uint>(*queue_, mask_words(problem_.shape) * slots_ * turns_);
  BufferPointer evidence_ = allocate<kernels::Uint>(*queue_, slots_* kernels::evidence_words);
  BufferPointer inexact_ = allocate<kernels::Uint>(*queue_, slots_);
  std::vector<Box> boxes_;  ///< One for each of `shapes_`.
};

}  // namespace sixdock::gpu
