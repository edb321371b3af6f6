#include "sixdock/fit/links.hpp"

#include <algorithm>
#include <tuple>

namespace sixdock {

std::optional<RestraintEnd> PlacedCopy::place_of(const RestraintEnd& end) const {
  if (end.model != model) return {};
  if (pieces.empty()) return RestraintEnd(motion(end), end.model, end.atom);
  const auto piece = std::ranges::upper_bound(pieces, std::size_t{end.atom}, {}, &Piece::end);
  if (piece == pieces.end() || end.atom < piece->first) return {};
  const Vec3 place =
      piece->refined.empty() ? Vec3(end) : piece->refined[end.atom - piece->first].position;
  return RestraintEnd(motion(piece->motion(place)), end.model, end.atom);
}

bool holds_within_a_model(const Restraint& link) {
  return std::ranges::any_of(link.pairs, [&](const AtomPair& pair) {
    return pair.receptor.model == pair.ligand.model && link.miss(pair.receptor, pair.ligand) == 0;
  });
}

bool is_met(const Restraint& link, const std::vector<PlacedCopy>& copies) {
  const std::optional<LinkSpan> span = best_span(link, copies);
  if (span && span->miss == 0) return true;
  return std::ranges::any_of(link.pairs, [&](const AtomPair& pair) {
    return pair.receptor.model == pair.ligand.model && link.miss(pair.receptor, pair.ligand) == 0 &&
           std::ranges::count(copies, pair.ligand.model, &PlacedCopy::model) > 0;
  });
}

std::optional<LinkSpan> best_span(const Restraint& link, const std::vector<PlacedCopy>& copies) {
  std::optional<LinkSpan> best;
  for (const auto& [first, second] : link.pairs) {
    for (std::size_t i = 0; i < copies.size(); ++i) {
      const std::optional<RestraintEnd> a = copies[i].place_of(first);
      if (!a) continue;
      for (std::size_t j = 0; j < copies.size(); ++j) {
        const std::optional<RestraintEnd> b = copies[j].place_of(second);
        if (j == i || !b) continue;
        const LinkSpan span{{*a, *b}, {i, j}, length(*a - *b), link.miss(*a, *b)};
        if (!best || std::tie(span.miss, span.length) < std::tie(best->miss, best->length)) {
          best = span;
        }
      }
    }
  }
  return best;
}

}  // namespace sixdock
