#include "cpu/interaction/boxes.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "cpu/fft/box.hpp"

namespace sixdock::cpu {
namespace {

/// About how many cycles a rotation takes in a box.
class CostModel {
 public:
  explicit CostModel(int lanes) : lanes_(lanes) {}

  double operator()(const Int3& box) {
    constexpr double memory_and_product = 10;
    constexpr double transposing = 5;
    constexpr double rows_kept = 0.7;
    const double elements = static_cast<double>(blocks_of(box.x, lanes_)) * box.y * box.z;
    const double row_elements = rows_kept * static_cast<double>(volume(box)) / lanes_;
    return elements * (1.25 * line(box.z) + line(box.y) + memory_and_product) +
           row_elements * (line(box.x) + transposing);
  }

  /// Lengthening an axis often pays, for its factors.
  Int3 cheapest_box(const Int3& window_shape) {
    const Int3 least{(window_shape.x + 1) / 2, window_shape.y, window_shape.z};
    Int3 box;
    for (int a = 0; a < 3; ++a) box[a] = detail::next_smooth(least[a], 13);
    for (int a = 0; a < 3; ++a) {
      for (Int3 other = box; other[a] <= least[a] + least[a] / 4; ++other[a]) {
        if ((*this)(other) < (*this)(box)) box = other;
      }
    }
    return box;
  }

 private:
  double line(int length) {
    if (!lines_.contains(length)) lines_[length] = line_cost(length, lanes_);
    return lines_[length];
  }

  int lanes_;
  std::map<int, double> lines_;
};

/// The ends of the ligand's rows, among which are its farthest points in any direction.
std::vector<Vec3> row_ends(const detail::Patch<std::uint8_t>& ligand) {
  std::vector<Vec3> ends;
  const Int3& shape = ligand.grid.shape;
  detail::for_each_point({std::min(shape.x, 1), shape.y, shape.z}, [&](const Int3& start) {
    const std::uint8_t* row = &ligand.grid[start];
    int last = shape.x - 1;
    while (last >= 0 && row[last] == 0) --last;
    if (last < 0) return;
    const auto first = static_cast<int>(std::find(row, row + last, 1) - row);
    for (const int x : {first, last}) ends.push_back(to_vec3(ligand.low + start + Int3{x, 0, 0}));
  });
  return ends;
}

/// Estimated windows of some rotations from all through the set.
std::vector<Int3> sample_windows(const InteractionProblem& problem) {
  constexpr std::size_t most_orbits = 48;
  const RotationSet& set = problem.rotations;
  const std::vector<Vec3> ends = row_ends(problem.ligand);
  const std::size_t orbits = ends.empty() ? 0 : std::min(set.bases.size(), most_orbits);
  std::vector<Int3> windows;
  for (std::size_t i = 0; i < orbits; ++i) {
    const Mat3& base = set.bases[i * set.bases.size() / orbits];
    Vec3 low = base * ends[0];
    Vec3 high = low;
    for (const Vec3& end : ends) {
      low = min_each(low, base * end);
      high = max_each(high, base * end);
    }
    Bounds ligand;
    for (int a = 0; a < 3; ++a) {
      ligand.low[a] = static_cast<int>(std::lround(low[a]));
      ligand.high[a] = static_cast<int>(std::lround(high[a]));
    }
    for (int g = 0; g < set.orbit_size; g += 4) {
      windows.push_back(window(problem, turned(ligand, detail::cube_rotations[g])).shape());
    }
  }
  return windows;
}

/// Every combination of the lengths that some window would like.
std::vector<Int3> candidate_boxes(const std::vector<Int3>& windows, CostModel& cost) {
  Triple<std::set<int>> lengths;
  for (const Int3& shape : windows) {
    const Int3 box = cost.cheapest_box(shape);
    for (int a = 0; a < 3; ++a) lengths[a].insert(box[a]);
  }
  std::vector<Int3> boxes;
  for (const int x : lengths.x) {
    for (const int y : lengths.y) {
      for (const int z : lengths.z) boxes.push_back({x, y, z});
    }
  }
  return boxes;
}

/// A box that holds the window of any rotation.
Int3 widest_box(const InteractionProblem& problem, int lanes) {
  double radius = 0;
  for (const Vec3& end : row_ends(problem.ligand)) radius = std::max(radius, length(end));
  const int r = static_cast<int>(radius + 0.87);  // Rounding moves a point by up to sqrt(3) / 2.
  return CostModel(lanes).cheapest_box(window(problem, {{-r, -r, -r}, {r, r, r}}).shape());
}

/// How many boxes of that size are worth a spectrum of the receptor.
int most_boxes(const Int3& widest, int lanes) {
  constexpr std::size_t budget = std::size_t{384} << 20;
  // Twelve would save 4% of a long scan's time, but its memory would be far above a short one's.
  return static_cast<int>(std::clamp<std::size_t>(budget / volume_bytes(widest, lanes), 2, 4));
}

}  // namespace

Bounds window(const InteractionProblem& problem, const Bounds& ligand) {
  return {problem.reach.low - ligand.high, problem.reach.high() - ligand.low + Int3{1, 0, 1}};
}

std::vector<Int3> choose_boxes(const InteractionProblem& problem, int lanes) {
  CostModel cost(lanes);
  const std::vector<Int3> windows = sample_windows(problem);
  const std::vector<Int3> candidates = candidate_boxes(windows, cost);
  std::vector<Int3> chosen{widest_box(problem, lanes)};
  std::vector<double> costs(windows.size(), cost(chosen[0]));

  // Greedily add the box that saves most, while that repays the time and memory of its spectrum.
  constexpr double rotations_per_spectrum = 6;
  const double least_share =
      std::max(0.003, rotations_per_spectrum / static_cast<double>(problem.rotations.size()));
  while (std::ssize(chosen) < most_boxes(chosen[0], lanes)) {
    const Int3* best = nullptr;
    double best_saving = least_share * std::accumulate(costs.begin(), costs.end(), 0.0);
    for (const Int3& box : candidates) {
      const double own = cost(box);
      double saving = 0;
      for (std::size_t i = 0; i < windows.size(); ++i) {
        if (holds(box, windows[i])) saving += std::max(costs[i] - own, 0.0);
      }
      if (saving > best_saving) std::tie(best, best_saving) = std::pair{&box, saving};
    }
    if (best == nullptr) break;
    chosen.push_back(*best);
    for (std::size_t i = 0; i < windows.size(); ++i) {
      if (holds(*best, windows[i])) costs[i] = std::min(costs[i], cost(*best));
    }
  }
  std::sort(chosen.begin(), chosen.end(), [&](auto& a, auto& b) { return cost(a) < cost(b); });
  return chosen;
}

}  // namespace sixdock::cpu
