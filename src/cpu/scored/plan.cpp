// A score needs one real correlation, since the channels are summed in Fourier space. Two rotations
// share a complex one: a body is its real part, and that body's half turn about x the imaginary.
// In a set without half turns, the imaginary part is the next rotation of the set.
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
    points.resize(8 * channel.points.size());
    values.clear();
    std::size_t count = 0;
    detail::for_each_share(channel, rotation, spacing, [&](const Int3& u, float share) {
      float& sum = zeros.grid[u - zeros.low];
      points[count] = u;  // A branch here could not be foreseen.
      count += sum == 0 ? 1 : 0;
      sum += share;
    });
    points.resize(count);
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
        has_half_turns_(problem.rotations.orbit_size > 1),
        turns_(has_half_turns_ ? 4 : 2),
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
    for (int i = 0; i < turns_; ++i) links_.emplace_back(problem, fields.axes, box_, fields.layout);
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
    if (has_half_turns_) return scan_group(unit, part, stop);
    // A unit waits for the other of its pair. Both are transformed even if that goes to another
    // worker, so that a score does not depend on how the work is shared.
    if (waiting_ && *waiting_ != unit / 2) scan_waiting(stop);
    waiting_ = unit / 2;
    is_wanted_[unit % 2] = true;
    if (unit % 2 == 1) scan_waiting(stop);
  }

  ScoredPartial finish() override {
    if (waiting_) scan_waiting({});
    ScoredPartial partial(problem_);
    std::ranges::transform(fields_.layout.places, partial.peaks.begin(), [&](Offset place) {
      const float* peak = peaks_.data() + place;
      return Peak{peak[0], std::bit_cast<std::uint32_t>(peak[box_.lanes])};
    });
    return partial;
  }

 private:
  void scan_group(std::size_t unit, int part, const detail::StopFlag& stop) {
    is_wanted_.fill(true);
    const detail::AxisMap turn = after(fields_.axes, detail::cube_rotations[Offset{4} * part]);
    const auto choose_group = [&](const detail::AxisMap& first) {
      return choose(fields_.group_rotations(problem_.rotations, unit, first));
    };
    const bool is_transformed = choose_group(turn);
    if (is_transformed) {
      place_with_half_turn(unit, turn);
      correlator_.correlate(box_, terms_, pairs_, volumes_.data(), stop);
      keep_peaks(stop);
    }
    if (!fields_.shares_quarter_turn || !choose_group(after(quarter_turn, turn))) return;
    if (!is_transformed) {  // By the same steps, so that a score does not depend on the links.
      place_with_half_turn(unit, turn);
      correlator_.correlate(box_, terms_, {}, nullptr, stop);
    }
    correlator_.correlate_quarter_turned(terms_, pairs_, volumes_.data(), stop);
    keep_peaks(stop);
  }

  void scan_waiting(const detail::StopFlag& stop) {
    const std::size_t first = 2 * std::exchange(waiting_, {}).value_or(0);
    const std::size_t second = std::min(first + 1, problem_.rotations.size() - 1);
    if (choose({first, second})) {
      place_both(first, second);
      correlator_.correlate(box_, terms_, pairs_, volumes_.data(), stop);
      keep_peaks(stop);
    }
    is_wanted_.fill(false);
  }

  /// Goes to the group of these rotations. False if the links leave it no hope.
  bool choose(const std::array<std::size_t, 4>& rotations) {
    rotations_ = rotations;
    pairs_.clear();
    for (int i = 0; i < turns_; ++i) {
      if (is_wanted_[i]) links_[i].turn(rotations_[i], peaks_.data());
      const int pair = i / 2 * 2;
      if (has_hope(i) && (pairs_.empty() || pairs_.back() != pair)) pairs_.push_back(pair);
    }
    return !pairs_.empty();
  }

  template <class... Where>
  bool has_hope(int turn, const Where&... where) const {
    return is_wanted_[turn] && links_[turn].has_hope(where...);
  }

  void spread(std::size_t channel, std::size_t unit, Shares& shares) {
    shares.spread(problem_.channels[channel], problem_.rotations.bases[unit],
                  problem_.lattice.spacing, zeros_);
  }

  void place_with_half_turn(std::size_t unit, const detail::AxisMap& turn) {
    const Int3 partner = partner_of(turn);
    for (std::size_t c = 0; c < bodies_.size(); ++c) {
      if (unit != unit_) spread(c, unit, shares_[c]);
      const auto& [points, values, bounds] = shares_[c];
      bodies_[c].reset(box_, joined(bounds, turned(bounds, {.sign = partner})), turn);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const Int3& u = points[i];
        bodies_[c].add(u, values[i]);
        bodies_[c].add_imaginary({u.x * partner.x, u.y * partner.y, u.z * partner.z}, values[i]);
      }
    }
    unit_ = unit;
  }

  void place_both(std::size_t first, std::size_t second) {
    for (std::size_t c = 0; c < bodies_.size(); ++c) {
      Shares& real = shares_[c];
      spread(c, first, real);
      spread(c, second, imaginary_);
      bodies_[c].reset(box_, joined(real.bounds, imaginary_.bounds), fields_.axes);
      for (std::size_t i = 0; i < real.points.size(); ++i) {
        bodies_[c].add(real.points[i], real.values[i]);
      }
      for (std::size_t i = 0; i < imaginary_.points.size(); ++i) {
        bodies_[c].add_imaginary(imaginary_.points[i], imaginary_.values[i]);
      }
    }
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
      const int last = first + 1;
      if (!has_hope(first, slab) && !has_hope(last, slab)) continue;
      correlator_.open_slab(start(step), start(step + 1));
      for (const RowGroup& group : slab.groups) {
        if (!has_hope(first, group) && !has_hope(last, group)) continue;
        correlator_.rows(group.ys.data(), line_.data());
        for (int turn = first; turn <= last; ++turn) keep_peaks(group, turn);
      }
    }
  }

  void keep_peaks(const RowGroup& group, int turn) {
    if (!has_hope(turn, group)) return;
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
  bool has_half_turns_;
  int turns_;

  std::optional<std::size_t> unit_;
  std::vector<Shares> shares_;  ///< By the base rotation of `unit_`.
  Shares imaginary_;
  detail::Patch<float> zeros_;
  std::optional<std::size_t> waiting_;  ///< The number of a pair of units.

  // Of the present group.
  std::array<std::size_t, 4> rotations_{};
  std::array<bool, 4> is_wanted_{};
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
