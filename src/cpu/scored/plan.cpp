// A score needs one real correlation, since the channels are summed in Fourier space. Two rotations
// share a complex one: a body is its real part, and that body's half turn about x the imaginary.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "cpu/placed_box.hpp"
#include "cpu/plans.hpp"
#include "cpu/scored/link_gains.hpp"
#include "sixdock/detail/scored.hpp"

namespace sixdock::cpu {
namespace {

/// What all threads share.
struct Fields : PlacedBox {
  std::vector<Buffer<float>> spectra;
  Buffer<float> terms;  ///< Laid out as the peaks are: scales, then offsets.

  Fields(const ScoredProblem& problem, const Kernels& kernels)
      : PlacedBox(problem.rotations, problem.channels.front().field, problem.places,
                  0.5 * static_cast<double>(problem.channels.size()), kernels) {
    for (const auto& channel : problem.channels) spectra.push_back(spectrum_of(channel.field));
    std::fill_n(terms.reserve(layout.size), layout.size, 0.0F);
    for (std::size_t i = 0; i < problem.places.size(); ++i) {
      terms.data()[layout.places[i]] = problem.scale(i);
      terms.data()[layout.places[i] + box.lanes] = problem.offset(i);
    }
  }
};

/// A channel's points, turned and spread onto the lattice.
struct Shares {
  std::vector<Int3> points;
  std::vector<float> values;
  Bounds bounds;

  /// `zeros` has room for all, and is left as it was.
  void spread(const ScoredProblem::Channel& channel, const Mat3& rotation, double spacing,
              detail::Patch<float>& zeros) {
    points.clear();
    values.clear();
    detail::for_each_share(channel, rotation, spacing, [&](const Int3& u, double share) {
      float& sum = zeros.grid[u - zeros.low];
      if (sum == 0) points.push_back(u);
      sum += static_cast<float>(share);
    });
    for (const Int3& u : points) values.push_back(std::exchange(zeros.grid[u - zeros.low], 0.0F));
    bounds = bounds_of(points);
  }
};

class ScoredWorker : public detail::Worker<ScoredProblem> {
 public:
  ScoredWorker(const ScoredProblem& problem, const Fields& fields)
      : problem_(problem),
        fields_(fields),
        box_(fields.box),
        turns_(std::ssize(group_turns(problem.rotations))),
        shares_(problem.channels.size()),
        bodies_(problem.channels.size()) {
    const int reach = detail::reach_of(problem);
    zeros_ = {-Int3{reach, reach, reach}, Grid<float>(Int3{1, 1, 1} * (2 * reach + 1))};
    volumes_.reserve(box_.volume() * paired_turns(problem.rotations).size());
    const Offset kept_size = fields.shares_quarter_turn ? Correlator::kept_size(box_) : 0;
    kept_.reserve(kept_size * bodies_.size());
    for (Offset c = 0; c < std::ssize(bodies_); ++c) {
      terms_.push_back({&bodies_[c], fields.spectra[c].data(),
                        fields.shares_quarter_turn ? kept_.data() + c * kept_size : nullptr});
    }
    for (Offset i = 0; i < turns_; ++i)
      links_.emplace_back(problem, fields.axes, box_, fields.layout);
    line_.reserve(box_.line());
    // No score beats that of a lane which only pads a row.
    std::fill_n(peaks_.reserve(fields.layout.size), fields.layout.size, INFINITY);
    for (const Offset place : fields.layout.places) {
      peaks_.data()[place] = Peak::no_score;
      peaks_.data()[place + box_.lanes] = 0;
    }
  }

  void scan(std::size_t unit, const detail::StopFlag& stop) override {
    for (int part = 0; part < fields_.parts(problem_.rotations); ++part) {
      scan_part(unit, part, stop);
    }
  }

  void scan_part(std::size_t unit, int part, const detail::StopFlag& stop) override {
    stop.throw_if_raised();
    const detail::AxisMap turn = after(fields_.axes, detail::cube_rotations[Offset{4} * part]);
    const bool is_transformed = choose_group(unit, turn);
    if (is_transformed) {
      place_bodies(unit, turn);
      correlator_.correlate(box_, terms_, pairs_, volumes_.data(), stop);
      keep_peaks(stop);
    }
    if (!fields_.shares_quarter_turn || !choose_group(unit, after(quarter_turn, turn))) return;
    if (!is_transformed) {  // By the same steps, so that a score does not depend on the links.
      place_bodies(unit, turn);
      correlator_.correlate(box_, terms_, {}, nullptr, stop);
    }
    correlator_.correlate_quarter_turned(terms_, pairs_, volumes_.data(), stop);
    keep_peaks(stop);
  }

  ScoredPartial finish() override {
    ScoredPartial partial(problem_);
    std::ranges::transform(fields_.layout.places, partial.peaks.begin(), [&](Offset place) {
      const float* peak = peaks_.data() + place;
      return Peak{peak[0], std::bit_cast<std::uint32_t>(peak[box_.lanes])};
    });
    return partial;
  }

 private:
  /// Goes to the group whose first rotation turns the orbit's body by `turn`. False if the links
  /// leave it no hope.
  bool choose_group(std::size_t unit, const detail::AxisMap& turn) {
    rotations_ = fields_.group_rotations(problem_.rotations, unit, turn);
    pairs_.clear();
    for (int i = 0; i < turns_; ++i) {
      links_[i].turn(rotations_[i], peaks_.data());
      const int pair = i / 2 * 2;
      if (links_[i].has_hope() && (pairs_.empty() || pairs_.back() != pair)) pairs_.push_back(pair);
    }
    return !pairs_.empty();
  }

  void place_bodies(std::size_t unit, const detail::AxisMap& turn) {
    const Int3 partner = partner_of(turn);
    for (std::size_t c = 0; c < bodies_.size(); ++c) {
      if (unit != unit_) {
        shares_[c].spread(problem_.channels[c], problem_.rotations.bases[unit],
                          problem_.lattice.spacing, zeros_);
      }
      const auto& [points, values, bounds] = shares_[c];
      bodies_[c].reset(
          box_, turns_ > 1 ? joined(bounds, turned(bounds, {.sign = partner})) : bounds, turn);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const Int3& u = points[i];
        bodies_[c].add(u, {values[i], 0});
        if (turns_ == 1) continue;
        bodies_[c].add({u.x * partner.x, u.y * partner.y, u.z * partner.z}, {0, values[i]});
      }
    }
    unit_ = unit;
  }

  void keep_peaks(const detail::StopFlag& stop) {
    const std::vector<CandidateSlab>& slabs = fields_.layout.slabs;
    // Slab by slab, so that its peaks stay in the cache for all the turns.
    const auto start = [&](std::size_t step) {
      return volumes_.data() + step % pairs_.size() * box_.volume() +
             box_.slab_at(slabs[step / pairs_.size() % slabs.size()].z);
    };
    for (std::size_t step = 0; step < slabs.size() * pairs_.size(); ++step) {
      stop.throw_if_raised();
      const CandidateSlab& slab = slabs[step / pairs_.size()];
      const int first = pairs_[step % pairs_.size()];
      const int last = turns_ == 1 ? first : first + 1;
      if (!links_[first].has_hope(slab) && !links_[last].has_hope(slab)) continue;
      correlator_.open_slab(start(step), start(step + 1));
      for (const RowGroup& group : slab.groups) {
        if (!links_[first].has_hope(group) && !links_[last].has_hope(group)) continue;
        correlator_.rows(group.ys.data(), line_.data());
        for (int turn = first; turn <= last; ++turn) keep_peaks(group, turn);
      }
    }
  }

  void keep_peaks(const RowGroup& group, int turn) {
    if (!links_[turn].has_hope(group)) return;
    // Turns 2 and 3 come with their real and imaginary parts swapped.
    const bool is_imaginary = turn == 1 || turn == 2;
    box_.kernels.keep_peaks({line_.data() + (is_imaginary ? box_.lanes : 0), group.offsets.data(),
                             static_cast<int>(group.offsets.size()),
                             fields_.terms.data() + group.scores, links_[turn].of(group),
                             static_cast<std::uint32_t>(rotations_[turn]),
                             peaks_.data() + group.scores});
  }

  const ScoredProblem& problem_;
  const Fields& fields_;
  const Box& box_;
  Offset turns_;

  std::optional<std::size_t> unit_;
  std::vector<Shares> shares_;  ///< By the base rotation of `unit_`.
  detail::Patch<float> zeros_;

  // Of the present group.
  std::array<std::size_t, 4> rotations_{};
  std::vector<LinkGains> links_;
  std::vector<int> pairs_;  ///< Those of paired_turns() that have hope.

  std::vector<Body> bodies_;
  std::vector<Term> terms_;
  Correlator correlator_;
  Buffer<float> volumes_;
  Buffer<float> kept_;
  Buffer<float> line_;
  Buffer<float> peaks_;
};

class ScoredPlan : public detail::Plan<ScoredProblem> {
 public:
  ScoredPlan(const ScoredProblem& problem, const Kernels& kernels)
      : problem_(problem), fields_(problem, kernels) {}

  int parts_per_unit() const override { return fields_.parts(problem_.rotations); }

  std::unique_ptr<detail::Worker<ScoredProblem>> worker(int /*index*/) const override {
    return std::make_unique<ScoredWorker>(problem_, fields_);
  }

 private:
  const ScoredProblem& problem_;
  Fields fields_;
};

}  // namespace

std::unique_ptr<detail::Plan<ScoredProblem>> make_plan(const ScoredProblem& problem,
                                                       const Kernels& kernels) {
  return std::make_unique<ScoredPlan>(problem, kernels);
}

std::size_t plan_memory(const ScoredProblem& problem, int lanes, int threads) {
  const std::size_t channels = problem.channels.size();
  std::size_t most = 0;  // Whichever order of the axes is chosen.
  for (const detail::AxisMap& turn : detail::cube_rotations) {
    const Int3 shape = detail::AxisMap{turn.axis}(problem.shape());
    const std::size_t volumes = paired_turns(problem.rotations).size() +
                                channels * (shares_quarter_turn(problem.rotations, shape) ? 3 : 2);
    most = std::max(most, volume_bytes(shape, lanes) * (channels + threads * volumes));
  }
  const std::size_t for_a_place = problem.links.empty() ? 2 : 4;
  return most + (threads * for_a_place + 4) * problem.places.size() * sizeof(Peak);
}

}  // namespace sixdock::cpu
