// A score needs three real correlations, which here take one and a half complex ones: p + i w with
// the target, and the squared weights of two rotations with its square.
#include <algorithm>
#include <bit>

#include "cpu/density/layout.hpp"
#include "cpu/fft/correlator.hpp"
#include "cpu/orbit.hpp"
#include "cpu/plans.hpp"
#include "sixdock/detail/resample.hpp"

namespace sixdock::cpu {
namespace {

Buffer<float> target_spectrum(const Grid<float>& target, const Box& box, bool squared) {
  const auto points = static_cast<float>(volume(box.shape));
  Body reflected;
  reflected.reset(box, Int3{1, 1, 1} - box.shape, {});
  detail::for_each_point(box.shape, [&](const Int3& t) {
    reflected.add(-t, (squared ? target[t] * target[t] : target[t]) / points);
  });
  return Correlator().spectrum(box, reflected, {});
}

/// The points within a step of the template. Nearest to any other, it is zero even if interpolated.
detail::Patch<std::uint8_t> template_support(const DensityProblem& problem) {
  const Int3& shape = problem.pattern.grid.shape;
  Grid<std::uint8_t> support(shape + Int3{2, 2, 2});
  detail::for_each_point(shape, [&](const Int3& t) {
    if (problem.pattern.grid[t] == 0 && problem.weights.grid[t] == 0) return;
    detail::for_each_point({3, 3, 3}, [&](const Int3& step) { support[t + step] = 1; });
  });
  return {problem.pattern.low - Int3{1, 1, 1}, std::move(support)};
}

/// What all threads share.
struct Target {
  Box box;
  CandidateLayout layout;
  Buffer<float> spectrum;
  Buffer<float> squared_spectrum;
  detail::Patch<std::uint8_t> support;

  Target(const DensityProblem& problem, const Kernels& kernels)
      : box(kernels, problem.target.shape),
        layout(problem, box),
        spectrum(target_spectrum(problem.target, box, false)),
        squared_spectrum(target_spectrum(problem.target, box, true)),
        support(template_support(problem)) {}
};

/// The half turns that the squared weights go through, each together with the one after it.
std::span<const int> paired_turns(const RotationSet& rotations) {
  static constexpr std::array<int, 2> even{0, 2};
  return {even.data(), (group_turns(rotations).size() + 1) / 2};
}

class DensityWorker : public detail::Worker<DensityProblem> {
 public:
  DensityWorker(const DensityProblem& problem, const Target& target)
      : problem_(problem),
        target_(target),
        box_(target.box),
        turns_(group_turns(problem.rotations)),
        pairs_(paired_turns(problem.rotations)),
        line_size_(box_.line()) {
    volumes_.reserve(box_.volume() * (turns_.size() + pairs_.size()));
    lines_.reserve(line_size_ * (blocks_of(box_.shape.y, box_.lanes) + 1));
    std::fill_n(best_.reserve(target.layout.size), target.layout.size, 0.0F);
  }

  void scan(std::size_t unit, const detail::StopFlag& stop) override {
    const RotationSet& set = problem_.rotations;
    resample(set.bases[unit]);
    for (int group = 0; group < set.orbit_size; group += 4) {
      correlate(detail::cube_rotations[group], stop);
      for (std::size_t i = 0; i < target_.layout.slabs.size(); ++i) {
        stop.throw_if_raised();
        score_slab(i, unit * set.orbit_size + group);
      }
    }
  }

  DensityPartial finish() override {
    DensityPartial partial(problem_);
    std::ranges::transform(target_.layout.places, partial.best.begin(), [&](Offset place) {
      const float* best = best_.data() + place;
      return BestScore{best[0], std::bit_cast<std::uint32_t>(best[box_.lanes])};
    });
    return partial;
  }

 private:
  void resample(const Mat3& rotation) {
    const detail::NearestPoint nearest(rotation);
    const Mat3 inverse = transpose(rotation);
    points_.clear();
    values_.clear();
    detail::for_each_point_under(problem_.pattern, rotation, [&](const Int3& u) {
      const Int3 source = nearest(u);
      if (target_.support.at(source) == 0) return;
      const auto p =
          static_cast<float>(detail::interpolate(problem_.pattern, inverse * to_vec3(u)));
      const float w = problem_.weights.at(source);
      if (p == 0 && w == 0) return;
      points_.push_back(u);
      values_.emplace_back(p, w);
    });
    bounds_ = bounds_of(points_);
  }

  /// Fills a volume for each of `turns_`, and after those, one for each of `pairs_`.
  void correlate(const detail::AxisMap& turn, const detail::StopFlag& stop) {
    Bounds bounds = turned(bounds_, turn);
    body_.reset(box_, bounds.low, bounds.high);
    for (std::size_t i = 0; i < points_.size(); ++i) body_.add(turn(points_[i]), values_[i]);
    correlator_.correlate(box_, body_, target_.spectrum.data(), turns_, volumes_.data(), stop);

    const detail::AxisMap partner{.sign = detail::half_turns[1]};
    bounds = joined(bounds, turned(bounds, partner));
    body_.reset(box_, bounds.low, bounds.high);
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const float square = values_[i].imag() * values_[i].imag();
      if (square == 0) continue;
      const Int3 u = turn(points_[i]);
      body_.add(u, {square, 0});
      body_.add(partner(u), {0, square});
    }
    correlator_.correlate(box_, body_, target_.squared_spectrum.data(), pairs_,
                          volumes_.data() + turns_.size() * box_.volume(), stop);
  }

  /// A product of 0 is no score.
  void clear_vetoed(const RowGroup& group, std::size_t rotation, float* line) const {
    for (std::size_t i = 0; i < group.members.size(); ++i) {
      float& product = line[group.members[i]];
      product = problem_.is_vetoed(group.first_candidate + i, rotation) ? 0 : product;
    }
  }

  void score_slab(std::size_t index, std::size_t first_rotation) {
    const std::vector<CandidateSlab>& slabs = target_.layout.slabs;
    const auto slab = [&](std::size_t volume, std::size_t i) {
      return volumes_.data() + volume * box_.volume() + slabs[i % slabs.size()].z * box_.slab;
    };
    const auto squares_before = [&](std::size_t turn) {
      return slab(turns_.size() + turn % turns_.size() / 2, index + turn / turns_.size());
    };
    const std::vector<RowGroup>& groups = slabs[index].groups;
    float* const line = lines_.data();
    float* const squares = line + line_size_;
    for (const std::size_t turn : turns_) {
      const bool first_of_pair = turn % 2 == 0;
      if (first_of_pair) {
        correlator_.open_slab(squares_before(turn), slab(turn, index));
        for (Offset g = 0; g < std::ssize(groups); ++g) {
          correlator_.rows(groups[g].ys.data(), squares + g * line_size_);
        }
      }
      const bool partner_next = first_of_pair && turn + 1 < turns_.size();
      correlator_.open_slab(slab(turn, index),
                            partner_next ? slab(turn + 1, index) : squares_before(turn + 1));
      // Turns 2 and 3 come with their real and imaginary parts swapped.
      const int re = turn < 2 ? 0 : box_.lanes;
      const int im = box_.lanes - re;
      for (Offset g = 0; g < std::ssize(groups); ++g) {
        const RowGroup& group = groups[g];
        correlator_.rows(group.ys.data(), line);
        if (!problem_.vetoes.words.empty()) clear_vetoed(group, first_rotation + turn, line + re);
        box_.kernels.score(
            {line + re, line + im, squares + g * line_size_ + (first_of_pair ? re : im),
             static_cast<float>(problem_.mask_size), static_cast<float>(problem_.least_variance),
             group.offsets.data(), static_cast<int>(group.offsets.size()),
             static_cast<std::uint32_t>(first_rotation + turn), best_.data() + group.scores});
      }
    }
  }

  const DensityProblem& problem_;
  const Target& target_;
  const Box& box_;
  std::span<const int> turns_;
  std::span<const int> pairs_;
  Offset line_size_;

  // The template under the orbit's base rotation.
  std::vector<Int3> points_;
  std::vector<std::complex<float>> values_;  ///< p + i w
  Bounds bounds_;

  Body body_;
  Correlator correlator_;
  Buffer<float> volumes_;
  Buffer<float> lines_;
  Buffer<float> best_;
};

class DensityPlan : public detail::Plan<DensityProblem> {
 public:
  DensityPlan(const DensityProblem& problem, const Kernels& kernels)
      : problem_(problem), target_(problem, kernels) {}

  std::unique_ptr<detail::Worker<DensityProblem>> worker(int /*index*/) const override {
    return std::make_unique<DensityWorker>(problem_, target_);
  }

 private:
  const DensityProblem& problem_;
  Target target_;
};

}  // namespace

std::unique_ptr<detail::Plan<DensityProblem>> make_plan(const DensityProblem& problem,
                                                        const Kernels& kernels) {
  return std::make_unique<DensityPlan>(problem, kernels);
}

std::size_t plan_memory(const DensityProblem& problem, int lanes, int threads) {
  const std::size_t volumes =
      group_turns(problem.rotations).size() + paired_turns(problem.rotations).size() + 2;
  return volume_bytes(problem.target.shape, lanes) * (2 + threads * volumes) +
         (threads + 1) * problem.candidates.size() * sizeof(BestScore);
}

}  // namespace sixdock::cpu
