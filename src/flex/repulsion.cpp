#include "flex/repulsion.hpp"

#include <algorithm>
#include <cmath>

#include "structure/atoms.hpp"
#include "structure/neighbours.hpp"

namespace sixdock::flex {
namespace {

constexpr double widest_contact = 3.5;  // Å
/// In Å: contacts are listed so much too early.
constexpr double skin = 1.5;

/// In Å. Nitrogen and oxygen come nearer in a hydrogen bond, and nearer still to a metal.
double least_distance(const Atom& a, const Atom& b) {
  const auto is_polar = [](const Atom& one) { return one.atomic_number != 6; };
  if (is_polar(a) && is_polar(b)) return 2.7;
  return is_polar(a) || is_polar(b) ? 3.2 : widest_contact;
}

/// The cost of a span that is too short, and its gradient.
std::pair<float, Float4> overlap_of(const Float4& span, float least) {
  const float squared = dot(span, span);
  if (squared >= least * least) return {0.0F, Float4{}};
  const float distance = std::sqrt(squared + 1e-6F);
  const float overlap = least - distance;
  return {overlap * overlap / 2, span * (-overlap / distance)};
}

}  // namespace

void Repulsion::list_contacts(const Points& at) {
  listed_at_ = at;
  own_.clear();
  outer_.clear();
  neighbours_ = neighbours_of(atoms_, at, surroundings_, widest_contact + skin);
  const std::vector<Vec3> places = unpacked(at);
  const NeighbourSearch search(places, widest_contact + skin);
  for (Index a = 0; a < at.size(); ++a) {
    if (is_hydrogen(*atoms_.given[a])) continue;
    search.for_each_near(places[a], [&](Index b, const Vec3& offset) {
      if (b <= a || is_hydrogen(*atoms_.given[b])) return;
      const double least = least_distance(*atoms_.given[a], *atoms_.given[b]);
      if (dot(offset, offset) > (least + skin) * (least + skin)) return;
      const double given = atoms_.given_distance(a, b);
      constexpr double held_by_bonds = 2.55;
      if (given > held_by_bonds) own_.push_back({a, b, static_cast<float>(std::min(least, given))});
    });
  }
  for (Index b = 0; b < neighbours_.size(); ++b) {
    search.for_each_near(neighbours_[b].position, [&](Index a, const Vec3&) {
      if (is_hydrogen(*atoms_.given[a])) return;
      const double least = least_distance(*atoms_.given[a], *neighbours_[b].atom);
      outer_.push_back({a, b, static_cast<float>(least)});
    });
  }
}

double Repulsion::cost(float weight, const Points& at, Points& gradient) {
  const auto is_near = [](const Float4& a, const Float4& b) {
    return dot(a - b, a - b) < skin * skin * 0.4;  // Two atoms seldom meet head on.
  };
  if (!std::ranges::equal(at, listed_at_, is_near)) list_contacts(at);
  double sum = 0;
  for (const auto& [a, b, least] : own_) {
    const auto [cost, slope] = overlap_of(at[a] - at[b], least);
    if (cost == 0) continue;
    sum += cost;
    gradient[a] += weight * slope;
    gradient[b] -= weight * slope;
  }
  for (const auto& [a, b, least] : outer_) {
    const auto& [atom, position, mate, of] = neighbours_[b];
    const Vec3 other = mate != nullptr ? (*mate)(unpacked(at[of])) : position;
    const auto [cost, slope] = overlap_of(at[a] - packed(other), least);
    if (cost == 0) continue;
    sum += cost;
    gradient[a] += weight * slope;
    if (mate != nullptr)
      gradient[of] -= weight * packed(transpose(mate->rotation) * unpacked(slope));
  }
  return weight * sum;
}

}  // namespace sixdock::flex
