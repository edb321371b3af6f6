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

void ComplexFinder::scan(std::size_t unit, int group, const detail::StopFlag& stop,
                         const Found& found) {
  const RotationSet& set = problem_.rotations;
  const Limits both{Field::packed, problem_.max_clash, problem_.min_contact};
  if (unit != unit_) resample(set.bases[unit]);
  unit_ = unit;
  const int first = 4 * group;
  load_group(detail::cube_rotations[first]);
  const auto report = [&](int turn) { found(unit * set.orbit_size + first + turn, complexes_); };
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

void ComplexFinder::resample(const Mat3& rotation) {
  const detail::NearestPoint nearest(rotation);
  points_.clear();
  detail::for_each_point_under(problem_.ligand, rotation, [&](const Int3& u) {
    if (problem_.ligand.at(nearest(u)) != 0) points_.push_back(u);
  });
  points_bounds_ = bounds_of(points_);
  layers_ = empty_layers(points_bounds_.shape());
  for (const Int3& u : points_) count_in(layers_, u - points_bounds_.low);
}

void ComplexFinder::load_group(const detail::AxisMap& turn) {
  bounds_ = turned(points_bounds_, turn);
  folded_ = &receptor_.box_for(
      needed_shape(receptor_.layers, turned(layers_, turn), problem_.min_contact));
  const int tip = window(problem_, bounds_).shape().z - folded_->box.shape.z;
  tips_.clear();
  outline_ = Outline(bounds_);
  body_.reset(folded_->box, bounds_);
  std::vector<std::complex<float>> twists;
  for (int x = bounds_.low.x; x <= bounds_.high.x; ++x) twists.push_back(folded_->twist(x));
  for (const Int3& point : points_) {
    const Int3 u = turn(point);
    body_.add(u, twists[u.x - bounds_.low.x]);
    outline_.include(u);
    if (u.z < bounds_.low.z + tip || u.z > bounds_.high.z - tip) tips_.push_back(u);
  }
}

void ComplexFinder::correlate(Field field, std::span<const int> turns,
                              const detail::StopFlag& stop) {
  const float* spectrum = folded_->spectrum(problem_, field, correlator_, stop);
  correlator_.correlate(folded_->box, std::array{Term{&body_, spectrum}}, turns, volumes_.data(),
                        stop);
}

// That slab is the box's last as well. Few points meet there, so they are counted directly.
void ComplexFinder::start_counts(const Limits& limits, const Int3& signs, const Bounds& range) {
  const Box& box = folded_->box;
  const int lanes = box.lanes;
  const Offset row_size = range.shape().x * box.element;
  const Offset size = row_size * blocks_of(box.shape.y, lanes);
  std::uint32_t* counts = counts_.reserve(size);
  std::fill_n(counts, size, 0U);
  std::vector<Offset> row_starts(range.shape().y);
  for (int i = 0; i < range.shape().y; ++i) {
    const int y = i % box.shape.y;
    row_starts[i] = y / lanes * row_size + y % lanes;
  }

  const int last = range.low.z + box.shape.z - 1;
  const auto add_differences = [&](const std::vector<std::vector<Run>>& slabs, int part) {
    for (const Int3& tip : tips_) {
      const Int3 u = detail::AxisMap{.sign = signs}(tip);
      const int slab = last + u.z - problem_.reach.low.z;
      if (slab < 0 || slab >= std::ssize(slabs)) continue;
      for (const Run& run : slabs[slab]) {
        const Offset row = row_starts[run.y - u.y - range.low.y] + part;
        ++counts[row + (run.first - u.x - range.low.x) * box.element];
        --counts[row + (run.end - u.x - range.low.x) * box.element];
      }
    }
  };
  add_differences(limits.field == Field::reach ? receptor_.reach_runs : receptor_.core_runs, 0);
  if (limits.field == Field::packed) add_differences(receptor_.reach_runs, lanes);

  // Counts are kept less their limits, so that their signs tell. Far away both counts are 0.
  for (std::uint32_t* row = counts; row != counts + size; row += row_size) {
    for (int lane = 0; lane < lanes; ++lane) {
      row[lane] += limits.clash_bias();
      row[lanes + lane] -= limits.min_contact;
    }
    for (Offset at = box.element; at < row_size; ++at) row[at] += row[at - box.element];
  }
}

bool ComplexFinder::threshold(const Limits& limits, int turn, int volume, detail::BitGrid& kept,
                              const detail::StopFlag& stop) {
  const Box& box = folded_->box;
  const int lanes = box.lanes;
  const Int3& signs = detail::half_turns[turn];
  const Bounds range = window(problem_, turned(bounds_, {.sign = signs}));
  const Outline outline = receptor_.outline + outline_.flipped(-signs);
  const std::vector<Unfolding> unfolding = unfoldings(*folded_, range, signs.x < 0);
  const auto slab = [&](int z) { return volumes_.data() + volume * box.volume() + box.slab_at(z); };

  const auto span = [&](int z, int low_y) {
    const int high_y = std::min(low_y + lanes, range.low.y + box.shape.y) - 1;
    Span all;
    for (const int dz : {0, box.shape.z}) {
      for (const int dy : {0, box.shape.y}) {
        all = joined(all, outline.span(z + dz, low_y + dy, high_y + dy));
      }
    }
    return all;
  };

  start_counts(limits, signs, range);
  const Offset row_size = range.shape().x * box.element;
  kept.fill(limits.max_clash >= 0 && limits.min_contact <= 0);

  CountChecks checks{};
  std::uint32_t visited = 0;
  std::vector<std::uint64_t> off_grid(kept.row_words);
  const Int3 visible = min_each(range.shape(), box.shape);
  std::vector<int> ys(visible.y + lanes, box.shape.y);
  for (int i = 0; i < visible.y; ++i) ys[i] = detail::wrap(range.low.y + i, box.shape.y);
  std::array<std::uint64_t*, most_lanes> rows{};
  float* line = line_.reserve(box.line());
  for (int z = range.low.z; z < range.low.z + visible.z; ++z) {
    stop.throw_if_raised();
    correlator_.open_slab(slab(z), slab(z + 1));
    for (int block = 0; block * lanes < visible.y; ++block) {
      const int low_y = range.low.y + block * lanes;
      const auto [first, last] = span(z, low_y);
      if (first > last) continue;
      for (int lane = 0, y = low_y; lane < lanes; ++lane, ++y) {
        const bool on_grid = y >= 0 && z >= 0 && y < kept.shape.y && z < kept.shape.z;
        rows[lane] = on_grid ? kept.row(y, z) : off_grid.data();
      }
      correlator_.rows(&ys[Offset{block} * lanes], line);
      const int skipped = first - range.low.x;
      box.kernels.count({line, &unfolding[skipped], first, last,
                         limits.field == Field::packed ? packed_shift : 0,
                         counts_.data() + block * row_size + skipped * box.element, rows.data(),
                         kept.shape.x, &checks, &correlator_.prefetch()});
      visited += lanes * (last - first + 1);
    }
  }

  // Over all translations, each point of the ligand meets each point of the field once.
  const std::size_t fixed =
      limits.field == Field::reach ? receptor_.reach_points : receptor_.core_points;
  const auto expected =
      static_cast<std::uint32_t>(points_.size() * fixed) + visited * limits.clash_bias();
  return std::ranges::count(checks.faults, 0U) == most_lanes &&
         std::accumulate(checks.clash_sum, checks.clash_sum + lanes, 0U) == expected;
}

void ComplexFinder::find_separately(std::span<const int> turns, const detail::StopFlag& stop,
                                    const std::function<void(int turn)>& found) {
  const auto keep_at_most = [&](Field field, int most, int i, detail::BitGrid& kept) {
    if (threshold({field, most, 0}, turns[i], i, kept, stop)) return;
    throw Error("the cpu back end cannot count exactly on a grid this fine; use a larger " +
                option("voxel_size", "-vs"));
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
