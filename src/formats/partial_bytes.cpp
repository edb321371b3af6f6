// Users keep these bytes, so the layout is fixed: a change needs a new version of the file around
// them, and this reader must stay.
#include <bit>
#include <cstdint>

#include "formats/number_stream.hpp"
#include "interaction/partial.hpp"
#include "sixdock/partial_bytes.hpp"

namespace sixdock {
namespace {

using namespace detail;

enum Search { interaction = 1, density = 2 };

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

// Scores are stored by voxel and not by candidate: a voxel on the very threshold may be a candidate
// on one machine only.
std::string to_bytes(const DensityProblem& problem, const DensityPartial& partial) {
  NumberWriter out;
  put_start(out, density, problem.rotations, problem.target.shape, partial.units);
  out.put(partial.best.size());
  for (std::size_t i = 0; i < partial.best.size(); ++i) {
    out.put(problem.candidates[i] - (i == 0 ? 0 : problem.candidates[i - 1]));
    out.put(std::bit_cast<std::uint32_t>(partial.best[i].squared_score));
    out.put(partial.best[i].rotation);
  }
  return out.finish();
}

DensityPartial from_bytes(const DensityProblem& problem, std::string_view bytes) {
  constexpr std::uint32_t infinity = 0x7f800000;  // Above it lie NaNs and negative numbers.
  NumberReader in(bytes);
  DensityPartial partial(problem);
  partial.units = read_start(in, density, problem.rotations, problem.target.shape);
  const std::vector<std::uint32_t>& candidates = problem.candidates;
  std::size_t voxel = 0;
  std::size_t i = 0;
  for (std::size_t left = in.length("the number of scores"); left > 0; --left) {
    voxel += in.below(problem.target.values.size() - voxel, "a voxel");
    const auto score = std::bit_cast<float>(in.at_most(infinity - 1, "a score"));
    const auto rotation = in.below(problem.rotations.size(), "a rotation");
    while (i < candidates.size() && candidates[i] < voxel) ++i;
    if (i == candidates.size() || candidates[i] != voxel) continue;
    partial.best[i].offer({score, static_cast<std::uint32_t>(rotation)});
  }
  in.finish();
  return partial;
}

}  // namespace sixdock
