#include "cpu/interaction/finder.hpp"

#include <algorithm>
#include <numeric>

#include "cpu/interaction/boxes.hpp"
#include "sixdock/detail/resample.hpp"

namespace sixdock::cpu {
namespace {

std::vector<Unfolding> unfoldings(const FoldedBox& folded, const Bounds& window, bool flips_x) {
  // Flipping x swaps the twisted body's parts: its mirror image, times i.
  const int quarter_turn = flips_x ? folded.box.shape.x : 0;
  std::vector<Unfolding> all;
  all.reserve(window.shape().x);
  for (int x = window.low.x; x <= window.high.x; ++x) {
    const std::complex<float> twist = folded.twist(x - quarter_turn);
    all.push_back(
        {detail::wrap(x, folded.box.shape.x) * folded.box.element, twist.real(), twist.imag()});
  }
  return all;
}

}  // namespace

ComplexFinder::ComplexFinder(const InteractionProblem& problem, const Receptor& receptor)
    : problem_(problem), receptor_(receptor), complexes_(problem.shape) {
  Offset largest = 0;
  for (const FoldedBox& folded : receptor.boxes) largest = std::max(largest, folded.box.volume());
  volumes_.reserve(largest * group_turns(problem.rotations).size());
}

void ComplexFinder::scan(std::size_t unit, const detail::StopFlag& stop, const Found& found) {
  const RotationSet& set = problem_.rotations;
  const Limits both{Field::packed, problem_.max_clash, problem_.min_contact};
  resample(set.bases[unit]);
  for (int group = 0; group < set.orbit_size; group += 4) {
    load_group(detail::cube_rotations[group]);
    const auto report = [&](int turn) { found(unit * set.orbit_size + group + turn, complexes_); };
    const std::span<const int> turns = group_turns(set);
    int done = 0;
    if (packing_credit_ > 0) {
      correlate(Field::packed, turns, stop);
      for (; done < std::ssize(turns) && threshold(both, turns[done], done, complexes_, stop);
           ++done) {
        report(turns[done]);
      }
      packing_credit_ += done == std::ssize(turns) ? 1 : -1;
    }
    if (done < std::ssize(turns)) find_separately(turns.subspan(done), stop, report);
  }
}

void ComplexFinder::resample(const Mat3& rotation) {
  const detail::NearestPoint nearest(rotation);
  points_.clear();
  detail::for_each_point_under(problem_.ligand, rotation, [&](const Int3& u) {
    if (problem_.ligand.at(nearest(u)) != 0) points_.push_back(u);
  });
  points_bounds_ = bounds_of(points_);
}

void ComplexFinder::load_group(const detail::AxisMap& turn) {
  bounds_ = turned(points_bounds_, turn);
  folded_ = &receptor_.box_for(window(problem_, bounds_));
  outline_ = Outline(bounds_);
  body_.reset(folded_->box, bounds_.low, bounds_.high);
  std::vector<std::complex<float>> twists;
  for (int x = bounds_.low.x; x <= bounds_.high.x; ++x) twists.push_back(folded_->twist(x));
  for (const Int3& point : points_) {
    const Int3 u = turn(point);
    body_.add(u, twists[u.x - bounds_.low.x]);
    outline_.include(u);
  }
}

void ComplexFinder::correlate(Field field, std::span<const int> turns,
                              const detail::StopFlag& stop) {
  const float* spectrum = folded_->spectrum(problem_, field, correlator_, stop);
  correlator_.correlate(folded_->box, body_, spectrum, turns, volumes_.data(), stop);
}

bool ComplexFinder::threshold(const Limits& limits, int turn, int volume, detail::BitGrid& kept,
                              const detail::StopFlag& stop) {
  const Box& box = folded_->box;
  const int lanes = box.lanes;
  const Int3& signs = detail::half_turns[turn];
  const Bounds range = window(problem_, turned(bounds_, {.sign = signs}));
  const Outline outline = receptor_.outline + outline_.flipped(-signs);
  const std::vector<Unfolding> unfolding = unfoldings(*folded_, range, signs.x < 0);
  const auto slab = [&](int z) {
    return volumes_.data() + volume * box.volume() + detail::wrap(z, box.shape.z) * box.slab;
  };

  // Counts are kept less their limits, so that their signs tell. Far away both counts are 0.
  const std::uint32_t clash_bias = ~static_cast<std::uint32_t>(limits.max_clash);
  const Offset row_size = range.shape().x * box.element;
  const Offset counts_size = row_size * blocks_of(range.shape().y, lanes);
  std::uint32_t* counts = counts_.reserve(counts_size);
  for (Offset x = 0; x < row_size; x += box.element) {
    std::fill_n(std::fill_n(counts + x, lanes, clash_bias), lanes, -limits.min_contact);
  }
  for (Offset at = row_size; at < counts_size; at += row_size) {
    std::copy_n(counts, row_size, counts + at);
  }
  kept.fill(limits.max_clash >= 0 && limits.min_contact <= 0);

  CountChecks checks{};
  std::uint32_t visited = 0;
  std::vector<std::uint64_t> off_grid(kept.row_words);
  std::vector<int> ys(range.shape().y + lanes, box.shape.y);
  for (int y = range.low.y; y <= range.high.y; ++y)
    ys[y - range.low.y] = detail::wrap(y, box.shape.y);
  std::array<std::uint64_t*, most_lanes> rows{};
  float* line = line_.reserve(box.line());
  for (int z = range.low.z; z <= range.high.z; ++z) {
    stop.throw_if_raised();
    const auto [low, high] = outline.slab(z);
    if (low.x > high.x) continue;
    correlator_.open_slab(slab(z), slab(z + 1));
    const int skipped = low.x - range.low.x;
    for (int block = (low.y - range.low.y) / lanes; block * lanes <= high.y - range.low.y;
         ++block) {
      for (int lane = 0, y = range.low.y + block * lanes; lane < lanes; ++lane, ++y) {
        const bool on_grid = y >= 0 && z >= 0 && y < kept.shape.y && z < kept.shape.z;
        rows[lane] = on_grid ? kept.row(y, z) : off_grid.data();
      }
      correlator_.rows(&ys[Offset{block} * lanes], line);
      box.kernels.count({line, &unfolding[skipped], low.x, high.x,
                         limits.field == Field::packed ? packed_shift : 0,
                         counts + block * row_size + skipped * box.element, rows.data(),
                         kept.shape.x, &checks});
      visited += lanes * (high.x - low.x + 1);
    }
  }

  // Over all translations, each point of the ligand meets each point of the field once.
  const std::size_t fixed =
      limits.field == Field::reach ? receptor_.reach_points : receptor_.core_points;
  const auto expected = static_cast<std::uint32_t>(points_.size() * fixed) + visited * clash_bias;
  return std::ranges::count(checks.faults, 0U) == most_lanes &&
         std::accumulate(checks.clash_sum, checks.clash_sum + lanes, 0U) == expected;
}

void ComplexFinder::find_separately(std::span<const int> turns, const detail::StopFlag& stop,
                                    const std::function<void(int turn)>& found) {
  const auto keep_at_most = [&](Field field, int most, int i, detail::BitGrid& kept) {
    if (threshold({field, most, 0}, turns[i], i, kept, stop)) return;
    throw Error("the cpu back end cannot count exactly on a grid this fine; use a larger -vs");
  };
  correlate(Field::core, turns, stop);
  for (int i = 0; i < std::ssize(turns); ++i) {
    if (clash_free_[i].words.empty()) clash_free_[i] = detail::BitGrid(problem_.shape);
    keep_at_most(Field::core, problem_.max_clash, i, clash_free_[i]);
  }
  correlate(Field::reach, turns, stop);
  for (int i = 0; i < std::ssize(turns); ++i) {
    keep_at_most(Field::reach, problem_.min_contact - 1, i, complexes_);
    std::ranges::transform(clash_free_[i].words, complexes_.words, complexes_.words.begin(),
                           [](auto clash_free, auto apart) { return clash_free & ~apart; });
    found(turns[i]);
  }
}

}  // namespace sixdock::cpu
