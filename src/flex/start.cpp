#include "flex/start.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sixdock/plddt.hpp"
#include "structure/atoms.hpp"

namespace sixdock::flex {
namespace {

/// In residues from a piece. What lies farther along a loose tail is too far off to find its way.
constexpr int farthest_restored = 40;

/// That part of a turn, about the same axis.
Mat3 part_of_turn(const Mat3& turn, double part) {
  const Vec3 axis{turn.z.y - turn.y.z, turn.x.z - turn.z.x, turn.y.x - turn.x.y};
  if (length(axis) < 1e-9) return part < 0.5 ? identity_matrix : turn;
  const double half = part * degrees_of(turn) * std::numbers::pi / 360;
  return to_matrix({std::cos(half), axis * (std::sin(half) / length(axis))});
}

/// So far from the first motion to the second, for what lies at this point.
Motion between(const Motion& a, const Motion& b, double part, const Vec3& point) {
  const Mat3 turn = product(b.rotation, transpose(a.rotation));
  const Mat3 rotation = product(part_of_turn(turn, part), a.rotation);
  return {rotation, a(point) * (1 - part) + b(point) * part - rotation * point};
}

void add_subunit(Atoms& atoms, const Subunit& subunit) {
  const Structure& model = *subunit.model;
  const std::vector<Residue> all = residues(model);
  const Structure converted = with_plddt_as_b_factors(model);
  const auto index_of = [&](const Atom& atom) {
    return static_cast<std::size_t>(&atom - model.atoms.data());
  };
  const auto motion_of = [&](std::size_t row) -> const Motion* {
    const std::size_t atom = index_of(all[row].front());
    const auto piece = std::ranges::upper_bound(subunit.pieces, atom, {}, &Piece::end);
    return piece != subunit.pieces.end() && atom >= piece->first ? &piece->motion : nullptr;
  };
  const auto in_one_chain = [&](std::size_t a, std::size_t b) {
    return all[a][0].chain == all[b][0].chain && all[a][0].segment == all[b][0].segment;
  };
  /// How many residues along the chain the next piece is; 0 if none is near.
  const auto steps_to_piece = [&](std::size_t row, int direction) {
    for (int steps = 1; steps <= farthest_restored; ++steps) {
      const std::size_t other = row + static_cast<std::ptrdiff_t>(direction) * steps;
      if (other >= all.size() || !in_one_chain(row, other)) break;
      if (motion_of(other) != nullptr) return steps;
    }
    return 0;
  };

  const auto number = static_cast<Index>(atoms.errors.size());
  atoms.errors.push_back(subunit.errors != nullptr && subunit.errors->size > 0 ? subunit.errors
                                                                               : nullptr);
  for (std::size_t row = 0; row < all.size(); ++row) {
    const Atom* const traced = trace_atom(all[row]);
    const Atom& middle = traced != nullptr ? *traced : all[row].front();
    const Motion* const own = motion_of(row);
    Motion motion = own != nullptr ? *own : Motion();
    int depth = 0;
    if (own == nullptr) {
      const int before = steps_to_piece(row, -1);
      const int after = steps_to_piece(row, 1);
      // No bond would hold a lone CA in its chain.
      if (before + after == 0 || traced == nullptr || all[row].size() == 1) continue;
      depth = before > 0 && after > 0 ? std::min(before, after) : before + after;
      const Motion& first = *motion_of(before > 0 ? row - before : row + after);
      const Motion& last = *motion_of(after > 0 ? row + after : row - before);
      motion =
          between(first, last, static_cast<double>(before) / (before + after), middle.position);
    }
    Group group{.first = atoms.size(),
                .end = static_cast<Index>(atoms.size() + all[row].size()),
                .middle = static_cast<Index>(atoms.size() + (&middle - all[row].data())),
                .subunit = number,
                .row = static_cast<Index>(row),
                .is_optional = own == nullptr,
                .depth = depth};
    if (!atoms.groups.empty()) {
      const Group& last = atoms.groups.back();
      group.chain = last.chain + (last.subunit == number && in_one_chain(last.row, row) ? 0 : 1);
    }
    const auto is_this = [&](const Piece& piece) { return is_same(piece.motion, motion); };
    group.body = std::ranges::find_if(subunit.pieces, is_this) - subunit.pieces.begin();
    if (const float b = converted.atoms[index_of(middle)].b_factor; b != middle.b_factor) {
      group.error = static_cast<float>(std::sqrt(3 * b / 8) / std::numbers::pi);
    }
    for (const Atom& atom : all[row]) {
      atoms.given.push_back(&atom);
      atoms.group_of.push_back(static_cast<Index>(atoms.groups.size()));
      atoms.start.push_back(packed(subunit.motion(motion(atom.position))));
    }
    atoms.groups.push_back(group);
  }
}

}  // namespace

Atoms atoms_of(const std::vector<Subunit>& subunits) {
  Atoms atoms;
  for (const Subunit& one : subunits) add_subunit(atoms, one);
  return atoms;
}

}  // namespace sixdock::flex
