// Occupancy: adding up the ligand's shape over complexes during a scan, in integers.
//
// The grids hold differences along x. Then a run of neighbouring complexes costs only two copies of
// the ligand: one added at the run's start, and one subtracted after its end. At the finish, a
// running sum along x turns the differences into counts. The rotations of an orbit share a weight,
// so they are first added up unweighted, in 16 bits.
#pragma once

#include <cstring>
#include <limits>
#include <map>
#include <numeric>
#include <span>
#include <vector>

#include "interaction/counting/complex_rows.hpp"
#include "interaction/occupancy/tally.hpp"
#include "sixdock/detail/bit_grid.hpp"
#include "sixdock/detail/resample.hpp"

namespace sixdock::analysis {

/// The rotated ligand, as strips of points along x that each fill one vector.
struct LigandStrips {
  static constexpr int length = 16;
  struct Strip {
    Int3 start;
    std::uint16_t bits;
  };

  Bounds bounds = empty_bounds;  ///< Of the points, without the strips' overhang.
  std::vector<Strip> strips;

  LigandStrips() = default;
  LigandStrips(std::span<const Int3> points, const Bounds& unturned, const detail::AxisMap& turn) {
    bounds = {min_each(turn(unturned.low), turn(unturned.high)),
              max_each(turn(unturned.low), turn(unturned.high))};
    detail::BitGrid body(bounds.shape());
    for (const Int3& point : points) {
      const Int3 u = turn(point) - bounds.low;
      body.row(u.y, u.z)[u.x >> 6] |= Word{1} << (u.x & 63);
    }
    detail::for_each_point({body.row_words, body.shape.y, body.shape.z}, [&](const Int3& word) {
      for (Word bits = body.row(word.y, word.z)[word.x]; bits != 0;) {
        const int x = std::countr_zero(bits);
        strips.push_back({bounds.low + Int3{64 * word.x + x, word.y, word.z},
                          static_cast<std::uint16_t>(bits >> x)});
        bits &= ~(Word{0xFFFF} << x);
      }
    });
  }
};

/// Fills in a partial result's `occupancy`.
class OccupancyCounter {
 public:
  OccupancyCounter(const InteractionProblem& problem, OccupancyTally& total)
      : problem_(problem), total_(total) {}

  void add(std::size_t rotation, std::span<const ComplexRow> complex_rows) {
    const int orbit_size = problem_.rotations.orbit_size;
    const auto orbit = waiting_.try_emplace(rotation / orbit_size).first;
    for (const ComplexRow& complex_row : complex_rows) {
      std::vector<TurnedRun>& runs = orbit->second.runs[complex_row.level];
      for_each_run(complex_row, [&](const ComplexRun& run) {
        runs.push_back({run, static_cast<int>(rotation % orbit_size)});
      });
    }
    if (++orbit->second.rotations < orbit_size) return;
    add_orbit(orbit->first, orbit->second);
    waiting_.erase(orbit);
  }

  void finish() {
    for (const auto& [base, orbit] : waiting_) add_orbit(base, orbit);
    for (Grid<std::uint64_t>& grid : total_) {
      for (auto row = grid.values.begin(); row != grid.values.end(); row += grid.shape.x) {
        std::partial_sum(row, row + grid.shape.x, row);
      }
    }
  }

 private:
  struct TurnedRun : ComplexRun {
    int turn;  ///< Which of the cube's rotations.
  };
  struct Orbit {
    int rotations = 0;                           ///< How many have been added so far.
    std::map<int, std::vector<TurnedRun>> runs;  ///< By level. Those of one turn are adjacent.
  };
  using Lanes [[gnu::vector_size(2 * LigandStrips::length)]] = std::int16_t;

  void add_orbit(std::size_t base, const Orbit& orbit) {
    constexpr std::size_t most =
        std::numeric_limits<std::int16_t>::max();  // Runs that 16 bits can hold.
    if (orbit.runs.empty()) return;
    resample(problem_.rotations.bases[base]);
    if (points_.empty()) return;
    for (const auto& [level, runs] : orbit.runs) {
      for (std::size_t first = 0; first < runs.size(); first += most) {
        add_runs(std::span(runs).subspan(first, std::min(most, runs.size() - first)));
        add_weighted(problem_.rotations.weights[base], total_[level - *problem_.analyses->cutoff]);
      }
    }
  }

  void resample(const Mat3& rotation) {
    const detail::NearestPoint nearest(rotation);
    points_.clear();
    detail::for_each_point_under(problem_.ligand, rotation, [&](const Int3& u) {
      if (problem_.ligand.at(nearest(u)) != 0) points_.push_back(u);
    });
    bounds_ = empty_bounds;
    for (const Int3& u : points_) bounds_ = joined(bounds_, {u, u});
    ligands_.assign(problem_.rotations.orbit_size, {});
  }

  const LigandStrips& ligand(int turn) {
    LigandStrips& strips = ligands_[turn];
    if (strips.strips.empty()) strips = {points_, bounds_, detail::cube_rotations[turn]};
    return strips;
  }

  void add_runs(std::span<const TurnedRun> runs) {
    Bounds box = empty_bounds;
    for (const TurnedRun& run : runs) {
      const Bounds& body = ligand(run.turn).bounds;
      const Int3 overhang{run.length + LigandStrips::length, 0, 0};
      box = joined(box, {run.first + body.low, run.first + body.high + overhang});
    }
    differences_.low = box.low;
    differences_.grid.shape = box.shape();
    differences_.grid.values.assign(volume(box.shape()), 0);
    while (!runs.empty()) {
      const std::size_t count =
          std::ranges::find_if(
              runs.first(std::min<std::size_t>(runs.size(), 128)),
              [&](const TurnedRun& run) { return run.turn != runs.front().turn; }) -
          runs.begin();
      add_ligand_at_ends(ligand(runs.front().turn), runs.first(count));
      runs = runs.subspan(count);
    }
  }

  std::ptrdiff_t offset(const Int3& t) const {
    return (std::ptrdiff_t{t.z} * differences_.grid.shape.y + t.y) * differences_.grid.shape.x +
           t.x;
  }

  /// Adds the ligand at the start of each run, and subtracts it after the end.
  void add_ligand_at_ends(const LigandStrips& body, std::span<const TurnedRun> runs) {
    starts_.clear();
    ends_.clear();
    for (const ComplexRun& run : runs) {
      starts_.push_back(offset(run.first + body.bounds.low - differences_.low));
      ends_.push_back(starts_.back() + run.length);
    }
    constexpr Lanes lane_bits{1,   2,   4,    8,    16,   32,   64,    128,
                              256, 512, 1024, 2048, 4096, 8192, 16384, -32768};
    for (const LigandStrips::Strip& strip : body.strips) {
      const Lanes minus_ones = (lane_bits & static_cast<std::int16_t>(strip.bits)) != 0;
      std::int16_t* const origin =
          differences_.grid.values.data() + offset(strip.start - body.bounds.low);
      add_at(origin, starts_, -minus_ones);
      add_at(origin, ends_, minus_ones);
    }
  }

  static void add_at(std::int16_t* origin, std::span<const std::ptrdiff_t> offsets,
                     const Lanes& values) {
    const Lanes added = values;
#pragma GCC unroll 4
    for (const std::ptrdiff_t offset : offsets) {
      Lanes sum;
      std::memcpy(&sum, origin + offset, sizeof sum);
      sum += added;
      std::memcpy(origin + offset, &sum, sizeof sum);
    }
  }

  /// Adds the differences, times the weight, to the total. Those to the left of the grid go to the
  /// first point of their row, and others outside it are dropped. A negative difference wraps round
  /// in the unsigned total, which the running sum undoes.
  void add_weighted(std::int64_t weight, Grid<std::uint64_t>& total) const {
    if (total.values.empty()) total = Grid<std::uint64_t>(problem_.shape);
    const Bounds box =
        intersection({differences_.low, differences_.high()}, {{}, total.shape - Int3{1, 1, 1}});
    const int before = std::min(box.low.x - differences_.low.x, differences_.grid.shape.x);
    const int width = box.shape().x;
    if (width == 0) return;
    detail::for_each_point(box.low, {box.low.x, box.high.y, box.high.z}, [&](const Int3& t) {
      const std::int16_t* const differences = &differences_.grid[t - differences_.low];
      std::uint64_t* const row = &total[t];
      int any = 0;
      for (int x = -before; x < width; ++x) any |= differences[x];
      if (any == 0) return;
      row[0] += weight * std::accumulate(differences - before, differences, std::int64_t{0});
      for (int x = 0; x < width; ++x) row[x] += weight * differences[x];
    });
  }

  const InteractionProblem& problem_;
  OccupancyTally& total_;
  std::map<std::size_t, Orbit> waiting_;  ///< Orbits that still lack some rotations.

  // The current orbit.
  std::vector<Int3> points_;  ///< Of the ligand, under the base rotation.
  Bounds bounds_;
  std::vector<LigandStrips> ligands_;  ///< For each turn, once it is needed.
  detail::Patch<std::int16_t> differences_;
  std::vector<std::ptrdiff_t> starts_;
  std::vector<std::ptrdiff_t> ends_;
};

}  // namespace sixdock::analysis
