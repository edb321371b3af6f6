#include "flex/atoms.hpp"

#include "structure/atoms.hpp"

namespace sixdock::flex {

bool is_in_main_chain(const Atom& atom) {
  return is_in_backbone(atom) || atom.name == "CB";
}

std::vector<Vec3> Atoms::smoothed_along_chains(const std::vector<Vec3>& values) const {
  std::vector<Vec3> made;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Vec3 sum;
    double weights = 0;
    for (std::size_t j = i - std::min<std::size_t>(i, 2); j < std::min(i + 3, groups.size()); ++j) {
      const auto [first, last] = std::minmax(i, j);
      if (!are_in_a_row(first, last)) continue;
      sum = sum + values[j] * static_cast<double>(3 - (last - first));
      weights += static_cast<double>(3 - (last - first));
    }
    made.push_back(sum / weights);
  }
  return made;
}

Atoms Atoms::only(const std::vector<bool>& kept) const {
  Atoms made{.start = only(kept, start), .errors = errors};
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (!kept[i]) continue;
    Group one = groups[i];
    const Index dropped = one.first - made.size();
    made.given.insert(made.given.end(), given.begin() + one.first, given.begin() + one.end);
    made.group_of.resize(made.size(), static_cast<Index>(made.groups.size()));
    for (Index* const atom : {&one.first, &one.end, &one.middle}) *atom -= dropped;
    made.groups.push_back(one);
  }
  return made;
}

Points Atoms::only(const std::vector<bool>& kept, const Points& points) const {
  Points made;
  for (Index a = 0; a < size(); ++a) {
    if (kept[group_of[a]]) made.push_back(points[a]);
  }
  return made;
}

std::pair<Vec3, Vec3> box_round(const Points& positions, double rim) {
  Float4 low = positions.front();
  Float4 high = low;
  for (const Float4& one : positions) {
    low = one < low ? one : low;
    high = one > high ? one : high;
  }
  return {unpacked(low) - Vec3{rim, rim, rim}, unpacked(high) + Vec3{rim, rim, rim}};
}

std::vector<Neighbour> neighbours_of(const Atoms& atoms, const Points& positions,
                                     const Surroundings& surroundings, double reach) {
  const std::pair<Vec3, Vec3> box = box_round(positions, reach);
  std::vector<Neighbour> found;
  const auto add = [&](const Neighbour& one) {
    const bool is_near = max_each(min_each(one.position, box.second), box.first) == one.position;
    if (is_near && !is_hydrogen(*one.atom)) found.push_back(one);
  };
  for (const Atom& atom : surroundings.fixed.atoms) add({&atom, atom.position});
  const Vec3 middle = (box.first + box.second) / 2;
  for (const Motion& mate : surroundings.mates) {
    if (length(mate(middle) - middle) > length(box.second - box.first)) continue;
    for (Index i = 0; i < atoms.size(); ++i) {
      if (!atoms.group(i).is_optional)
        add({atoms.given[i], mate(unpacked(positions[i])), &mate, i});
    }
  }
  return found;
}

}  // namespace sixdock::flex
