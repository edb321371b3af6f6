// What the links gain in one rotation, at every place. It is found before the correlation, which
// can then leave out what they make hopeless.
#pragma once

#include <algorithm>
#include <vector>

#include "cpu/fft/buffer.hpp"
#include "cpu/layout.hpp"
#include "sixdock/detail/scored.hpp"

namespace sixdock::cpu {

class LinkGains {
 public:
  /// `axes` takes the problem's places to the box's.
  LinkGains(const ScoredProblem& problem, const detail::AxisMap& axes, const Box& box,
            const CandidateLayout& layout)
      : problem_(problem), axes_(axes), box_(box), layout_(layout) {
    is_hopeful_.assign(layout.group_count, problem.least_link_gain <= 0);
    if (problem.links.empty()) return;
    gains_.reserve(layout.size / 2);
    scratch_.reserve(box.line());
    for (const ScoredProblem::Link& link : problem.links) {
      const detail::LinkEdges edges(link, problem.lattice.spacing);
      for (const ScoredProblem::Ends& pair : link.pairs) {
        pairs_.push_back({.inner = static_cast<float>(edges.inner),
                          .inner_slope = static_cast<float>(edges.inner_slope * link.gain),
                          .outer = static_cast<float>(edges.outer),
                          .outer_slope = static_cast<float>(edges.outer_slope * link.gain),
                          .gain = static_cast<float>(link.gain),
                          .is_last = &pair == &link.pairs.back()});
      }
    }
  }

  /// `peaks` tell the places from the lanes that only pad them.
  void turn(std::size_t rotation, const float* peaks) {
    if (problem_.links.empty()) return;
    const Mat3 matrix = problem_.rotations.matrix(rotation);
    auto next = pairs_.begin();
    for (const ScoredProblem::Link& link : problem_.links) {
      for (const ScoredProblem::Ends& pair : link.pairs) {
        const Vec3 place = axes_(detail::meeting_place(pair, matrix, problem_.lattice));
        next->x = static_cast<float>(place.x);
        next->y = static_cast<float>(place.y);
        next->z = static_cast<float>(place.z);
        ++next;
      }
    }
    for (const CandidateSlab& slab : layout_.slabs) {
      for (const RowGroup& group : slab.groups) {
        is_hopeful_[group.number] = box_.kernels.gain_links(
            {pairs_.data(), static_cast<int>(pairs_.size()), group.xs.data(),
             static_cast<int>(group.xs.size()), group.ys.data(), static_cast<float>(slab.z),
             static_cast<float>(problem_.least_link_gain), peaks + group.scores, scratch_.data(),
             gains_.data() + group.scores / 2});
      }
    }
  }

  bool has_hope(const RowGroup& group) const { return is_hopeful_[group.number]; }
  bool has_hope(const CandidateSlab& slab) const {
    return std::ranges::any_of(slab.groups, [&](const RowGroup& one) { return has_hope(one); });
  }
  bool has_hope() const { return std::ranges::find(is_hopeful_, true) != is_hopeful_.end(); }

  /// Of a group that has hope, as in PeakRows.
  const float* of(const RowGroup& group) const {
    return problem_.links.empty() ? nullptr : gains_.data() + group.scores / 2;
  }

 private:
  const ScoredProblem& problem_;
  detail::AxisMap axes_;
  const Box& box_;
  const CandidateLayout& layout_;
  std::vector<LinkPair> pairs_;
  std::vector<bool> is_hopeful_;  ///< For each group of rows.
  Buffer<float> gains_;
  Buffer<float> scratch_;
};

}  // namespace sixdock::cpu
