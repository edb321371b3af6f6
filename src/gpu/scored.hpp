// The scored scan on one device. A rotation takes half a transform back. One transform forward for
// each channel serves 4 rotations in any box, 8 in a square one, and 24 in a cubic one.
#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "gpu/fourier.hpp"
#include "gpu/plan.hpp"
#include "sixdock/detail/scored.hpp"
#include "sixdock/scored/partial.hpp"

namespace sixdock::gpu {

class ScoredPipeline {
 public:
  struct Layout {
    static std::string ways_to_save_memory() { return ScoredProblem::ways_to_save_memory(); }
    /// Most of these scans are so small that launches cost more than a miss of the cache does. So
    /// a screen's takes one batch.
    static constexpr BatchLimits limits{.least_bytes = std::size_t{512} << 20, .most_slots = 256};

    const ScoredProblem& problem;
    Groups groups;

    Layout(const ScoredProblem& problem, const Settings& /*settings*/)
        : problem(problem), groups(problem.rotations, {Vec3{}}, 0, swaps_of(problem.shape())) {
      require_indexable(problem.shape(), ways_to_save_memory());
    }
    std::size_t bytes_per_slot() const {
      std::size_t pairs = 0;
      for (const ScoredProblem::Link& link : problem.links) pairs += link.pairs.size();
      const std::size_t for_a_point =
          problem.channels.size() * (sizeof(Complex) + sizeof(kernels::Uint)) +
          products_in_slot(groups) * sizeof(Complex);
      return for_a_point * volume(problem.shape()) +
             groups.swaps().size() * groups.turns() * pairs * 3 * sizeof(float);
    }
  };

  ScoredPipeline(const Layout& layout, std::unique_ptr<Queue> queue, const Allowance& allowance)
      : problem_(layout.problem),
        groups_(allowance.of(layout.groups)),
        slots_(even_slots(groups_.size(), allowance.slots)),
        queue_(std::move(queue)) {
    queue_->clear(*shares_);
  }

  const Groups& groups() const { return groups_; }

  void add(const kernels::Group& group) {
    waiting_.push_back(group);
    if (std::ssize(waiting_) == slots_) run_batch();
  }

  ScoredPartial finish() {
    static_assert(sizeof(Peak) == sizeof(kernels::Best));
    if (!waiting_.empty()) run_batch();
    ScoredPartial partial(problem_);
    if (has_peaks_) partial.peaks = download<Peak>(*queue_, *peaks_, partial.peaks.size());
    has_peaks_ = false;
    return partial;
  }

 private:
  static int products_in_slot(const Groups& groups) {
    return static_cast<int>(groups.swaps().size()) * ((groups.turns() + 1) / 2);
  }

  /// What a share of 1 weighs, so that no sum of shares overflows.
  static double unit_of(const ScoredProblem::Channel& channel) {
    double all = 0;
    for (const ScoredProblem::Point& point : channel.points) all += std::abs(point.weight);
    return (all > 0 ? all : 1) / (1 << 30);
  }

  std::vector<kernels::WeightedPoint> weighted_points() const {
    std::vector<kernels::WeightedPoint> all;
    for (int c = 0; c < channels_; ++c) {
      const double unit = unit_of(problem_.channels[c]);
      for (const auto& [offset, weight] : problem_.channels[c].points) {
        const Vec3 at = offset / problem_.lattice.spacing;
        all.push_back({static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z),
                       static_cast<float>(weight / unit), c});
      }
    }
    return all;
  }

  /// Scaled to make up for the shares' unit, and for the transforms.
  std::vector<float> scaled_fields() const {
    std::vector<float> all;
    for (const ScoredProblem::Channel& channel : problem_.channels) {
      const double scale = unit_of(channel) / static_cast<double>(volume(box_));
      for (const float value : channel.field.values)
        all.push_back(static_cast<float>(value * scale));
    }
    return all;
  }

  std::vector<kernels::Place> place_records() const {
    std::vector<kernels::Place> all(problem_.places.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i] = {static_cast<int>(problem_.places[i]), problem_.scale(i), problem_.offset(i)};
    }
    return all;
  }

  std::vector<kernels::Swap> swap_records() const {
    std::vector<kernels::Swap> all;
    for (const detail::AxisMap& swap : groups_.swaps()) all.push_back(in_spectrum(swap, box_));
    return all;
  }

  std::vector<kernels::LinkPair> link_pairs() const {
    std::vector<kernels::LinkPair> all;
    for (const ScoredProblem::Link& link : problem_.links) {
      const detail::LinkEdges edges(link, problem_.lattice.spacing);
      for (const ScoredProblem::Ends& pair : link.pairs) {
        all.push_back({static_cast<float>(edges.inner), static_cast<float>(edges.inner_slope),
                       static_cast<float>(edges.outer), static_cast<float>(edges.outer_slope),
                       static_cast<float>(link.gain), &pair == &link.pairs.back() ? 1 : 0});
      }
    }
    return all;
  }

  /// As keep_peaks takes them.
  std::vector<float> waiting_meetings() const {
    std::vector<float> all;
    for (const kernels::Group& group : waiting_) {
      for (int i = 0; i < swap_count_ * turns_; ++i) {
        const Mat3 rotation = problem_.rotations.matrix(group.swapped[i / turns_] + i % turns_);
        for (const ScoredProblem::Link& link : problem_.links) {
          for (const ScoredProblem::Ends& pair : link.pairs) {
            const Vec3 place = detail::meeting_place(pair, rotation, problem_.lattice);
            for (int a = 0; a < 3; ++a) all.push_back(static_cast<float>(place[a]));
          }
        }
      }
    }
    return all;
  }

  void run_batch() {
    const auto used = static_cast<int>(waiting_.size());
    const auto places = static_cast<int>(problem_.places.size());
    const auto points = static_cast<int>(host_points_.size());
    const kernels::Point box = to_point(box_);
    if (!std::exchange(has_peaks_, true)) send(*queue_, *peaks_, std::vector<Peak>(places));
    send(*queue_, *sent_, waiting_);
    send(*queue_, *meetings_, waiting_meetings());
    launch(*queue_, Kernel::spread_points, points, used, shares_, box, channels_, sent_, points_,
           points);
    launch(*queue_, Kernel::place_channels, row_items(box_), (slots_ + 1) * channels_, boxes_, box,
           shares_, slots_ * channels_, fields_);
    forward_.run();
    launch(*queue_, Kernel::multiply_channels, quarter_items(box_), used * swap_count_, products_,
           boxes_, box, channels_, slots_, swaps_, swap_count_, turns_);
    back_.run();
    launch(*queue_, Kernel::keep_peaks, places, 1, peaks_, places_, places, products_, box, sent_,
           used, swap_count_, turns_, pairs_, meetings_, static_cast<int>(host_pairs_.size()),
           static_cast<float>(problem_.least_link_gain));
    waiting_.clear();
  }

  const ScoredProblem& problem_;
  Groups groups_;
  int slots_;
  int turns_ = groups_.turns();
  int swap_count_ = static_cast<int>(groups_.swaps().size());
  int channels_ = static_cast<int>(problem_.channels.size());
  Int3 box_ = problem_.shape();
  std::vector<kernels::WeightedPoint> host_points_ = weighted_points();
  std::vector<kernels::LinkPair> host_pairs_ = link_pairs();
  std::vector<kernels::Group> waiting_;
  bool has_peaks_ = false;  ///< On the device.

  std::unique_ptr<Queue> queue_;
  BufferPointer fields_ = upload(*queue_, scaled_fields());
  BufferPointer points_ = upload(*queue_, host_points_);
  BufferPointer places_ = upload(*queue_, place_records());
  BufferPointer swaps_ = upload(*queue_, swap_records());
  BufferPointer pairs_ = upload(*queue_, host_pairs_);
  BufferPointer peaks_ = allocate<Peak>(*queue_, problem_.places.size());
  BufferPointer sent_ = allocate<kernels::Group>(*queue_, slots_);
  BufferPointer meetings_ =
      allocate<float>(*queue_, host_pairs_.size() * 3 * slots_ * swap_count_ * turns_);
  BufferPointer shares_ = allocate<kernels::Uint>(*queue_, volume(box_) * slots_ * channels_);
  BufferPointer boxes_ = allocate<Complex>(*queue_, volume(box_) * (slots_ + 1) * channels_);
  BufferPointer products_ =
      allocate<Complex>(*queue_, volume(box_) * slots_ * products_in_slot(groups_));
  BatchTransform forward_{*queue_, box_, (slots_ + 1) * channels_, boxes_};
  BatchTransform back_{*queue_, box_, products_in_slot(groups_) * slots_, products_};
};

}  // namespace sixdock::gpu
