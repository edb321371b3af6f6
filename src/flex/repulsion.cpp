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
/// In Å: they are listed anew once an atom has moved so far. Two atoms seldom meet head on.
constexpr float stray = 0.9F;

bool is_within(const Float4& a, const Float4& b, float distance) {
  return dot(a - b, a - b) < distance * distance;
}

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

// Most atoms hardly move, and keep their contacts with one another.
void Repulsion::list_own_contacts(const Points& at) {
  const bool is_first = listed_at_.empty();
  listed_at_.resize(at.size());
  std::vector<std::uint8_t> has_strayed(at.size());
  std::vector<Index> strays;
  std::vector<Vec3> places;
  for (Index a = 0; a < at.size(); ++a) {
    if (!is_first && is_within(at[a], listed_at_[a], stray / 2)) continue;
    listed_at_[a] = at[a];
    has_strayed[a] = 1;
    if (is_hydrogen(*atoms_.given[a])) continue;
    strays.push_back(a);
    places.push_back(unpacked(at[a]));
  }
  std::erase_if(own_,
                [&](const Contact& one) { return has_strayed[one.a] + has_strayed[one.b] > 0; });
  const NeighbourSearch search(std::move(places), widest_contact + skin);
  for (Index a = 0; a < at.size(); ++a) {
    search.for_each_near(unpacked(listed_at_[a]), [&](Index i, const Vec3& offset) {
      const Index b = strays[i];
      if ((has_strayed[a] != 0 && b <= a) || is_hydrogen(*atoms_.given[a])) return;
      const double least = least_distance(*atoms_.given[a], *atoms_.given[b]);
      if (dot(offset, offset) > (least + skin) * (least + skin)) return;
      const double given = atoms_.given_distance(a, b);
      constexpr double held_by_bonds = 2.55;
      if (given > held_by_bonds) own_.push_back({a, b, static_cast<float>(std::min(least, given))});
    });
  }
}

void Repulsion::list_outer_contacts() {
  outer_.clear();
  neighbours_ = neighbours_of(atoms_, listed_at_, surroundings_, widest_contact + skin);
  if (neighbours_.empty()) return;
  const NeighbourSearch search(unpacked(listed_at_), widest_contact + skin);
  for (Index b = 0; b < neighbours_.size(); ++b) {
    search.for_each_near(neighbours_[b].position, [&](Index a, const Vec3&) {
      if (is_hydrogen(*atoms_.given[a])) return;
      const double least = least_distance(*atoms_.given[a], *neighbours_[b].atom);
      outer_.push_back({a, b, static_cast<float>(least)});
    });
  }
}

double Repulsion::cost(float weight, const Points& at, Points& gradient) {
  const auto is_near = [](const Float4& a, const Float4& b) { return is_within(a, b, stray); };
  if (!std::ranges::equal(at, listed_at_, is_near)) {
    list_own_contacts(at);
    list_outer_contacts();
  }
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
