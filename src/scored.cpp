#include <algorithm>
#include <array>

#include "sixdock/detail/boxes.hpp"
#include "sixdock/scored/partial.hpp"

namespace sixdock {

// The sides are few, so that a GPU plans few transforms, and their factors are small. Where two are
// equal, twice as many rotations share a forward transform.
Int3 scored_box(const Int3& least) {
  const auto side = [](int length) {
    for (int doubling = 1;; doubling *= 2) {
      for (const int base : {8, 9, 10, 12, 14, 15}) {
        if (base * doubling >= length) return base * doubling;
      }
    }
  };
  Int3 box{side(least.x), side(least.y), side(least.z)};
  std::array<int*, 3> sorted{&box.x, &box.y, &box.z};
  std::ranges::sort(sorted, {}, [](const int* length) { return *length; });
  const int i = *sorted[1] * *sorted[1] < *sorted[0] * *sorted[2] ? 0 : 1;  // The nearer two.
  if (*sorted[i + 1] * 8 <= *sorted[i] * 9) *sorted[i] = *sorted[i + 1];
  return box;
}

std::vector<RankedPeak> best_peaks(const ScoredProblem& problem, const ScoredPartial& partial,
                                   std::size_t summits, std::size_t others) {
  Grid<float> scores(problem.shape());
  std::ranges::fill(scores.values, Peak::no_score);
  for (std::size_t i = 0; i < partial.peaks.size(); ++i) {
    scores.values[problem.places[i]] = partial.peaks[i].score;
  }
  const auto is_summit = [&](std::size_t i) {
    const Int3 t = problem.point(i);
    const auto [low, high] = detail::widened({t, t}, 1, detail::all_of(scores.shape));
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        const float* const row = &scores[{0, y, z}];
        if (std::max({row[low.x], row[t.x], row[high.x]}) > partial.peaks[i].score) return false;
      }
    }
    return true;
  };
  struct Place {
    float score;
    std::uint32_t index;
    bool is_summit;

    /// The better one comes first.
    bool operator<(const Place& other) const {
      return score != other.score ? score > other.score : index < other.index;
    }
  };
  std::array<std::vector<Place>, 2> kinds;
  for (std::uint32_t i = 0; i < partial.peaks.size(); ++i) {
    if (!(partial.peaks[i].score > Peak::no_score)) continue;
    const Place place{partial.peaks[i].score, i, is_summit(i)};
    kinds[place.is_summit ? 0 : 1].push_back(place);
  }
  std::vector<Place> kept;
  for (std::size_t kind = 0; kind < 2; ++kind) {
    std::vector<Place>& all = kinds[kind];
    const auto end = all.begin() + static_cast<std::ptrdiff_t>(
                                       std::min(kind == 0 ? summits : others, all.size()));
    std::nth_element(all.begin(), end, all.end());
    kept.insert(kept.end(), all.begin(), end);
  }
  std::sort(kept.begin(), kept.end());
  std::vector<RankedPeak> best;
  best.reserve(kept.size());
  for (const auto& [score, i, is_one] : kept) {
    const Mat3 rotation = problem.rotations.matrix(partial.peaks[i].rotation);
    best.push_back({{rotation, problem.lattice.position(problem.point(i))}, score, is_one});
  }
  return best;
}

}  // namespace sixdock
