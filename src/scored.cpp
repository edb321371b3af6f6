#include <algorithm>
#include <array>
#include <functional>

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
  std::vector<std::size_t> ranked;
  for (std::size_t i = 0; i < partial.peaks.size(); ++i) {
    scores.values[problem.places[i]] = partial.peaks[i].score;
    if (partial.peaks[i].score > Peak::no_score) ranked.push_back(i);
  }
  std::ranges::stable_sort(ranked, std::greater{},
                           [&](std::size_t i) { return partial.peaks[i].score; });
  std::vector<RankedPeak> best;
  for (const std::size_t i : ranked) {
    if (summits == 0 && others == 0) break;
    const Peak& peak = partial.peaks[i];
    const Int3 t = problem.point(i);
    const detail::Bounds around = detail::widened({t, t}, 1, detail::all_of(scores.shape));
    bool is_summit = true;
    detail::for_each_point(around.low, around.high,
                           [&](const Int3& u) { is_summit &= scores[u] <= peak.score; });
    std::size_t& room = is_summit ? summits : others;
    if (room == 0) continue;
    --room;
    best.push_back({{problem.rotations.matrix(peak.rotation), problem.lattice.position(t)},
                    peak.score,
                    is_summit});
  }
  return best;
}

}  // namespace sixdock
