// A score needs three real correlations, which here take one and a half complex ones: p + i w with
// the target, and the squared weights of two rotations with its square.
#include <algorithm>
#include <bit>
#include <optional>

#include "cpu/density/template.hpp"
#include "cpu/placed_box.hpp"
#include "cpu/plans.hpp"

namespace sixdock::cpu {
namespace {

/// What all threads share.
struct Target : PlacedBox {
  Buffer<float> spectrum;
  Buffer<float> squared_spectrum;
  PaddedTemplate model;

  // Two forward transforms serve six correlations.
  Target(const DensityProblem& problem, const Kernels& kernels)
      : PlacedBox(problem.rotations, problem.target, problem.candidates, 1.0 / 3, kernels),
        spectrum(spectrum_of(problem.target)),
        squared_spectrum(spectrum_of(problem.target, true)),
        model(problem) {}
};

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
    if (target.shares_quarter_turn) kept_.reserve(2 * Correlator::kept_size(box_));
    lines_.reserve(line_size_ * (blocks_of(box_.shape.y, box_.lanes) + 1));
    std::fill_n(best_.reserve(target.layout.size), target.layout.size, 0.0F);
  }

  void scan(std::size_t unit, const detail::StopFlag& stop) override {
    for (int part = 0; part < target_.parts(problem_.rotations); ++part) {
      scan_part(unit, part, stop);
    }
  }

  void scan_part(std::size_t unit, int part, const detail::StopFlag& stop) override {
    if (unit != unit_) target_.model.turn(problem_.rotations.bases[unit], template_);
    unit_ = unit;
    const detail::AxisMap turn = after(target_.axes, detail::cube_rotations[Offset{4} * part]);
    correlate(turn, stop);
    score(unit, turn, stop);
    if (!target_.shares_quarter_turn) return;
    correlator_.correlate_quarter_turned(term(0), turns_, volume(0), stop);
    correlator_.correlate_quarter_turned(term(1), pairs_, volume(turns_.size()), stop);
    score(unit, after(quarter_turn, turn), stop);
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
  float* volume(std::size_t i) const { return volumes_.data() + i * box_.volume(); }
  /// With the target, or with its square.
  std::array<Term, 1> term(int i) const {
    return {
        {{&body_, (i == 0 ? target_.spectrum : target_.squared_spectrum).data(),
          target_.shares_quarter_turn ? kept_.data() + i * Correlator::kept_size(box_) : nullptr}}};
  }

  /// Fills a volume for each of `turns_`, and after those, one for each of `pairs_`.
  void correlate(const detail::AxisMap& turn, const detail::StopFlag& stop) {
    const auto& [points, values, bounds] = template_;
    body_.reset(box_, bounds, turn);
    for (std::size_t i = 0; i < points.size(); ++i) body_.add(points[i], values[i]);
    correlator_.correlate(box_, term(0), turns_, volume(0), stop);

    const Int3 partner = partner_of(turn);
    body_.reset(box_, joined(bounds, turned(bounds, {.sign = partner})), turn);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const float square = values[i].imag() * values[i].imag();
      if (square == 0) continue;
      const Int3& u = points[i];
      body_.add(u, {square, 0});
      body_.add({u.x * partner.x, u.y * partner.y, u.z * partner.z}, {0, square});
    }
    correlator_.correlate(box_, term(1), pairs_, volume(turns_.size()), stop);
  }

  /// Of the group whose first rotation turns the orbit's template by `turn`.
  void score(std::size_t unit, const detail::AxisMap& turn, const detail::StopFlag& stop) {
    const auto rotations = target_.group_rotations(problem_.rotations, unit, turn);
    for (std::size_t i = 0; i < target_.layout.slabs.size(); ++i) {
      stop.throw_if_raised();
      score_slab(i, rotations);
    }
  }

  void score_slab(std::size_t index, const std::array<std::size_t, 4>& rotations) {
    const std::vector<CandidateSlab>& slabs = target_.layout.slabs;
    const auto slab = [&](std::size_t turn, std::size_t i) {
      return volume(turn) + box_.slab_at(slabs[i % slabs.size()].z);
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
        box_.kernels.score(
            {line + re, line + im, squares + g * line_size_ + (first_of_pair ? re : im),
             static_cast<float>(problem_.mask_size), static_cast<float>(problem_.least_variance),
             group.offsets.data(), static_cast<int>(group.offsets.size()),
             static_cast<std::uint32_t>(rotations[turn]), best_.data() + group.scores});
      }
    }
  }

  const DensityProblem& problem_;
  const Target& target_;
  const Box& box_;
  std::span<const int> turns_;
  std::span<const int> pairs_;
  Offset line_size_;

  std::optional<std::size_t> unit_;
  TurnedTemplate template_;  ///< By the base rotation of `unit_`.

  Body body_;
  Correlator correlator_;
  Buffer<float> volumes_;
  Buffer<float> kept_;  ///< The two spectra of the template.
  Buffer<float> lines_;
  Buffer<float> best_;
};

class DensityPlan : public detail::Plan<DensityProblem> {
 public:
  DensityPlan(const DensityProblem& problem, const Kernels& kernels)
      : problem_(problem), target_(problem, kernels) {}

  int parts_per_unit() const override { return target_.parts(problem_.rotations); }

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
  const RotationSet& set = problem.rotations;
  std::size_t most = 0;  // Whichever order of the axes is chosen.
  for (const detail::AxisMap& turn : detail::cube_rotations) {
    const Int3 shape = detail::AxisMap{turn.axis}(problem.target.shape);
    const std::size_t volumes = group_turns(set).size() + paired_turns(set).size() +
                                (shares_quarter_turn(set, shape) ? 4 : 2);
    most = std::max(most, volume_bytes(shape, lanes) * (2 + threads * volumes));
  }
  return most + (threads + 1) * problem.candidates.size() * sizeof(BestScore);
}

}  // namespace sixdock::cpu
