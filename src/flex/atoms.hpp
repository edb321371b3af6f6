// The atoms that are refined, as the terms of the target see them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "rigid/float4.hpp"
#include "rigid/interpolated_map.hpp"
#include "sixdock/pae.hpp"

namespace sixdock::flex {

using namespace rigid;

using Index = std::uint32_t;
/// A position or a gradient for each atom. The fourth parts are 0.
using Points = std::vector<Float4>;

inline float dot(const Float4& a, const Float4& b) {
  const Float4 parts = a * b;
  return parts[0] + parts[1] + parts[2];
}

inline Float4 cross(const Float4& a, const Float4& b) {
  const auto turned = [](const Float4& v) { return Float4{v[1], v[2], v[0], v[3]}; };
  return turned(a * turned(b) - turned(a) * b);
}

inline Vec3 unpacked(const Float4& v) {
  return {v[0], v[1], v[2]};
}

inline std::vector<Vec3> unpacked(const Points& points) {
  std::vector<Vec3> made;
  made.reserve(points.size());
  for (const Float4& one : points) made.push_back(unpacked(one));
  return made;
}

inline Triple<float> voxel_of(const Float4& position, const Lattice& lattice) {
  const Float4 t = (position - packed(lattice.origin)) * static_cast<float>(1 / lattice.spacing);
  return {t[0], t[1], t[2]};
}

/// The backbone, and the atom of a side chain that it fixes.
bool is_in_main_chain(const Atom& atom);

/// A residue, a ligand or an ion.
struct Group {
  Index first = 0;  ///< Of its atoms.
  Index end = 0;
  Index middle = 0;  ///< The atom that the backbone passes through, or else the first.
  Index subunit = 0;
  Index chain = 0;  ///< Counted through all the subunits.
  Index body = 0;   ///< Groups of one body have moved as one so far.
  Index row = 0;    ///< Its place among its model's residues.
  float error = 0;  ///< In Å: what its pLDDT implies, or 0.
  /// It was trimmed or found no place, and stays only if it has density.
  bool is_optional = false;
  int depth = 0;  ///< How many residues along the chain the nearest is that is not optional.
};

/// Those of all the subunits, one after another. Their models must outlive it.
struct Atoms {
  std::vector<const Atom*> given;  ///< Where their files have them. That is the ideal geometry.
  Points start;                    ///< Where the rigid domains put them.
  std::vector<Index> group_of;
  std::vector<Group> groups;
  std::vector<const PredictedErrors*> errors;  ///< For each subunit; null if it has none.

  Index size() const { return static_cast<Index>(given.size()); }
  const Group& group(Index atom) const { return groups[group_of[atom]]; }
  /// In the file. It is infinite between subunits.
  double given_distance(Index a, Index b) const {
    if (group(a).subunit != group(b).subunit) return INFINITY;
    return length(given[a]->position - given[b]->position);
  }
  /// Whether two groups are of one chain, with none missing between them.
  bool are_in_a_row(std::size_t first, std::size_t last) const {
    return groups[first].chain == groups[last].chain &&
           groups[last].row - groups[first].row == last - first;
  }
  /// Each group's value, averaged with those of the two before and after it.
  std::vector<Vec3> smoothed_along_chains(const std::vector<Vec3>& values) const;

  /// The atoms of the groups that are kept, and their points.
  Atoms only(const std::vector<bool>& kept) const;
  Points only(const std::vector<bool>& kept, const Points& points) const;
};

/// What lies round the atoms that are refined.
struct Surroundings {
  Structure fixed;
  /// Each takes all the atoms to copies of them, which follow their every move.
  std::vector<Motion> mates;
};

/// An atom of those.
struct Neighbour {
  const Atom* atom;
  Vec3 position;
  const Motion* mate = nullptr;  ///< What makes it of the atom `of`. Null for a fixed one.
  Index of = 0;
};

/// The heavy ones that are within `reach` Å of the box round the positions.
std::vector<Neighbour> neighbours_of(const Atoms& atoms, const Points& positions,
                                     const Surroundings& surroundings, double reach);

/// The least and the greatest of each coordinate, `rim` Å farther out.
std::pair<Vec3, Vec3> box_round(const Points& positions, double rim);

}  // namespace sixdock::flex
