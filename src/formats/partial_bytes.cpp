// Users keep these bytes, so the layout is fixed: a change needs a new version of the file around
// them, and this reader must stay.
#include <bit>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "formats/number_stream.hpp"
#include "interaction/partial.hpp"
#include "sixdock/partial_bytes.hpp"

namespace sixdock {
namespace {

using namespace detail;

enum Search { interaction = 1, density = 2, scored = 3 };

void put_start(NumberWriter& out, Search search, const RotationSet& rotations, const Int3& shape,
               const Units& units) {
  out.put(search);
  out.put(rotations.size());
  for (int axis = 0; axis < 3; ++axis) out.put(shape[axis]);
  out.put_list(units);
}

Units read_start(NumberReader& in, Search search, const RotationSet& rotations, const Int3& shape) {
  in.expect(search, "the kind of search");
  in.expect(rotations.size(), "the number of rotations");
  for (int axis = 0; axis < 3; ++axis) in.expect(shape[axis], "the grid's shape");
  return in.rising_list<std::size_t>(rotations.bases.size(), "the units");
}

// Scores are stored by voxel and not by candidate: a voxel on the very threshold may be a candidate
// on one machine only.
template <class Best>
void put_scores(NumberWriter& out, const std::vector<std::uint32_t>& candidates,
                const std::vector<Best>& best) {
  out.put(best.size());
  for (std::size_t i = 0; i < best.size(); ++i) {
    const auto& [score, rotation] = best[i];
    out.put(candidates[i] - (i == 0 ? 0 : candidates[i - 1]));
    out.put(std::bit_cast<std::uint32_t>(score));
    out.put(rotation);
  }
}

template <class Best>
void read_scores(NumberReader& in, const RotationSet& rotations, const Int3& shape,
                 const std::vector<std::uint32_t>& candidates, std::vector<Best>& best) {
  constexpr std::uint32_t largest =
      0x7f7fffff;  // Above it lie infinity, NaNs and negative numbers.
  constexpr std::uint32_t sign = std::is_same_v<Best, Peak> ? 0x80000000 : 0;
  std::size_t voxel = 0;
  std::size_t i = 0;
  for (std::size_t left = in.length("the number of scores"); left > 0; --left) {
    voxel += in.below(volume(shape) - voxel, "a voxel");
    const auto score = std::bit_cast<float>(in.at_most(largest | sign, "a score"));
    const auto rotation = in.below(rotations.size(), "a rotation");
    while (i < candidates.size() && candidates[i] < voxel) ++i;
    if (i == candidates.size() || candidates[i] != voxel || !std::isfinite(score)) continue;
    best[i].offer({score, static_cast<std::uint32_t>(rotation)});
  }
}

}  // namespace

std::string to_bytes(const InteractionProblem& problem, const InteractionPartial& partial) {
  NumberWriter out;
  put_start(out, interaction, problem.rotations, problem.shape, partial.units);
  analysis::put_tallies(out, partial);
  return out.finish();
}

InteractionPartial from_bytes(const InteractionProblem& problem, std::string_view bytes) {
  NumberReader in(bytes);
  InteractionPartial partial(problem);
  partial.units = read_start(in, interaction, problem.rotations, problem.shape);
  analysis::read_tallies(in, problem, partial);
  in.finish();
  return partial;
}

std::string to_bytes(const DensityProblem& problem, const DensityPartial& partial) {
  NumberWriter out;
  put_start(out, density, problem.rotations, problem.target.shape, partial.units);
  put_scores(out, problem.candidates, partial.best);
  return out.finish();
}

DensityPartial from_bytes(const DensityProblem& problem, std::string_view bytes) {
  NumberReader in(bytes);
  DensityPartial partial(problem);
  partial.units = read_start(in, density, problem.rotations, problem.target.shape);
  read_scores(in, problem.rotations, problem.target.shape, problem.candidates, partial.best);
  in.finish();
  return partial;
}

std::string to_bytes(const ScoredProblem& problem, const ScoredPartial& partial) {
  NumberWriter out;
  put_start(out, scored, problem.rotations, problem.shape(), partial.units);
  put_scores(out, problem.places, partial.peaks);
  return out.finish();
}

ScoredPartial from_bytes(const ScoredProblem& problem, std::string_view bytes) {
  NumberReader in(bytes);
  ScoredPartial partial(problem);
  partial.units = read_start(in, scored, problem.rotations, problem.shape());
  read_scores(in, problem.rotations, problem.shape(), problem.places, partial.peaks);
  in.finish();
  return partial;
}

}  // namespace sixdock
