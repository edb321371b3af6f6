// Links among models that have been placed, any of which may have copies.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "sixdock/fit/domains.hpp"
#include "sixdock/restraints.hpp"

namespace sixdock {

/// A copy of a model, in the map.
struct PlacedCopy {
  std::size_t model = 0;  ///< Its index.
  Motion motion;          ///< From where its file has it, once it is reshaped.
  Pieces pieces{};

  /// None if the copy has lost that atom.
  std::optional<RestraintEnd> place_of(const RestraintEnd& end) const;
};

/// Whether some pair of its atoms lies in one model and meets it, so that it holds for any poses.
bool holds_within_a_model(const Restraint& link);

/// Whether some pair of its atoms meets it, in any of the copies.
bool is_met(const Restraint& link, const std::vector<PlacedCopy>& copies);

/// A pair of a link's atoms, in two different copies.
struct LinkSpan {
  std::array<RestraintEnd, 2> ends;     ///< Moved to where the copies have them.
  std::array<std::size_t, 2> copies{};  ///< Indices into the list of copies.
  double length = 0;                    ///< Å
  double miss = 0;                      ///< By how many Å that is out of the link's range.
};

/// The span that comes nearest to meeting the link, and of those the shortest. None if the link
/// joins no two of the copies.
std::optional<LinkSpan> best_span(const Restraint& link, const std::vector<PlacedCopy>& copies);

}  // namespace sixdock
