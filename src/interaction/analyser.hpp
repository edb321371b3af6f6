// Where a back end hands over the complexes of each rotation, as a grid of bits.
//
// counting/ sorts them by their level, which is the number of restraints that they meet. Each of
// the optional analyses then has a folder: sets/, occupancy/, contacts/ and listing/. In each,
//   counter.hpp  fills in the analysis's tally during a scan;
//   tally.hpp    merges two tallies, and writes and reads their bytes (called by partial.cpp);
//   results.hpp  turns the final tally into findings and files (called by result.cpp and
//   files.cpp).
#pragma once

#include <cstddef>
#include <memory>

#include "sixdock/detail/bit_grid.hpp"
#include "sixdock/interaction/partial.hpp"

namespace sixdock::analysis {

/// Whether a back end must feed an Analyser in place of any tally of its own: the problem asks
/// for analyses, or has an ambiguous restraint, which is too slow to test pair by pair.
bool needs_analyser(const InteractionProblem& problem);

/// An estimate of what one Analyser takes, in bytes.
std::size_t analyser_bytes(const InteractionProblem& problem);

/// Each thread has its own. The problem must outlive it.
class Analyser {
 public:
  explicit Analyser(const InteractionProblem& problem);
  ~Analyser();

  /// Takes each rotation once, in any order, though occupancy is fastest if one analyser gets all
  /// of an orbit. `complexes` has the problem's shape.
  void add(std::size_t rotation, const detail::BitGrid& complexes);

  /// Called once, last. Every field but `units` is filled in.
  InteractionPartial finish();

 private:
  class Tallies;
  std::unique_ptr<Tallies> tallies_;
};

}  // namespace sixdock::analysis
