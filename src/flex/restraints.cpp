#include "flex/restraints.hpp"

#include <algorithm>
#include <cmath>

#include "structure/atoms.hpp"
#include "structure/neighbours.hpp"

namespace sixdock::flex {
namespace {

/// Calls visit(a, b, distance) once for each two of these atoms that one file has within reach.
template <class Visit>
void for_each_given_pair(const Atoms& atoms, const std::vector<Index>& among, double reach,
                         const Visit& visit) {
  for (auto first = among.begin(), end = first; first != among.end(); first = end) {
    std::vector<Vec3> places;
    for (; end != among.end() && atoms.group(*end).subunit == atoms.group(*first).subunit; ++end) {
      places.push_back(atoms.given[*end]->position);
    }
    const NeighbourSearch search(places, reach);
    for (Index i = 0; i < places.size(); ++i) {
      search.for_each_near(places[i], [&](Index j, const Vec3& offset) {
        if (j > i) visit(first[i], first[j], length(offset));
      });
    }
  }
}

template <class Test>
std::vector<Index> atoms_where(const Atoms& atoms, const Test& holds) {
  std::vector<Index> found;
  for (Index i = 0; i < atoms.size(); ++i) {
    if (holds(i)) found.push_back(i);
  }
  return found;
}

/// In Å. Sulphur and metals bind at a greater distance.
double longest_bond(const Atom& a, const Atom& b) {
  if (is_hydrogen(a) || is_hydrogen(b)) return is_hydrogen(a) && is_hydrogen(b) ? 0 : 1.4;
  const bool are_large = std::min(a.atomic_number, b.atomic_number) > 14;
  return are_large || std::max(a.atomic_number, b.atomic_number) > 20 ? 2.45 : 1.95;
}

bool are_bonded(const Bonds& bonds, Index a, Index b) {
  return std::ranges::find(bonds[a], b) != bonds[a].end();
}

bool share_a_partner(const Bonds& bonds, Index a, Index b) {
  return std::ranges::any_of(bonds[a],
                             [&](Index between) { return are_bonded(bonds, b, between); });
}

Spring spring_between(const Atoms& atoms, Index a, Index b, double stiffness) {
  return {a, b, static_cast<float>(std::max(atoms.given_distance(a, b), 0.1)),
          static_cast<float>(stiffness)};
}

Volume volume_of(const Atoms& atoms, const std::array<Index, 4>& four) {
  const auto edge = [&](int i) {
    return atoms.given[four[i]]->position - atoms.given[four[0]]->position;
  };
  return {four, static_cast<float>(dot(edge(1), cross(edge(2), edge(3))))};
}

// Against a bond's stiffness, as the deviations in well-refined structures have it.
constexpr double angle_stiffness = 0.4;
constexpr double plane_stiffness = 0.2;

void add_bonds_and_angles(Restraints& made, const Atoms& atoms, Index centre) {
  const std::vector<Index>& partners = made.bonds[centre];
  for (std::size_t i = 0; i < partners.size(); ++i) {
    if (partners[i] > centre)
      made.covalent.push_back(spring_between(atoms, centre, partners[i], 1));
    for (std::size_t j = 0; j < i; ++j) {
      made.covalent.push_back(spring_between(atoms, partners[i], partners[j], angle_stiffness));
    }
  }
  if (partners.size() < 3) return;
  made.volumes.push_back(volume_of(atoms, {centre, partners[0], partners[1], partners[2]}));
}

// A short bond whose ends' partners lie in a plane has a share of a double bond, and does not turn.
void add_plane(Restraints& made, const Atoms& atoms, Index b, Index c) {
  constexpr double longest_conjugated = 1.42;  // Å
  constexpr double flat = 1.3;                 // Å³: about 30 degrees.
  if (atoms.given_distance(b, c) > longest_conjugated) return;
  for (const Index a : made.bonds[b]) {
    for (const Index d : made.bonds[c]) {
      if (a == c || d == b || a == d) continue;
      const Volume torsion = volume_of(atoms, {b, a, c, d});
      if (std::abs(torsion.volume) > flat) continue;
      made.volumes.push_back(torsion);
      made.covalent.push_back(spring_between(atoms, a, d, plane_stiffness));
    }
  }
}

/// From 0 to 1: how far the model's maker can be trusted on the distance between two residues.
double trust_in(const Atoms& atoms, const Group& a, const Group& b) {
  double error = std::max(a.error, b.error);
  if (const PredictedErrors* const pae = atoms.errors[a.subunit]) {
    // An aligned error is in a residue's frame, and far more than the error of a short distance.
    error = std::max<double>(error, std::min(pae->values[a.row * pae->size + b.row],
                                             pae->values[b.row * pae->size + a.row]) /
                                        4);
  }
  return (a.chain == b.chain ? 1 : 0.3) / (1 + error * error);
}

/// Main chains hold best, and best of all within a turn of a helix.
double network_stiffness(const Atoms& atoms, Index a, Index b, bool are_main) {
  const Index apart = atoms.group_of[b] - atoms.group_of[a];
  if (apart == 0) return 1;
  const double trust = trust_in(atoms, atoms.group(a), atoms.group(b));
  if (!are_main) return 0.3 * trust;
  return apart <= 4 ? 4 * std::sqrt(trust) : trust;
}

void add_network(Restraints& made, const Atoms& atoms) {
  // In Å: between any atoms, and between those that stand for residues.
  constexpr double near = 4.8;
  constexpr double far = 10;
  const auto tie = [&](Index a, Index b, bool are_main, double stiffness) {
    const Group& one = atoms.group(a);
    const Group& other = atoms.group(b);
    const bool is_firm =
        are_main && one.body == other.body && !one.is_optional && !other.is_optional;
    (is_firm ? made.network : made.loose).push_back(spring_between(atoms, a, b, stiffness));
  };
  std::vector<bool> is_main;
  for (const Atom* atom : atoms.given) is_main.push_back(is_in_main_chain(*atom));
  const auto is_heavy = [&](Index i) { return !is_hydrogen(*atoms.given[i]); };
  for_each_given_pair(atoms, atoms_where(atoms, is_heavy), near, [&](Index a, Index b, double) {
    if (are_bonded(made.bonds, a, b) || share_a_partner(made.bonds, a, b)) return;
    const bool are_main = is_main[a] && is_main[b];
    tie(a, b, are_main, network_stiffness(atoms, a, b, are_main));
  });
  const auto is_middle = [&](Index i) { return atoms.group(i).middle == i; };
  for_each_given_pair(atoms, atoms_where(atoms, is_middle), far,
                      [&](Index a, Index b, double span) {
                        if (span >= near)
                          tie(a, b, true, 2 * trust_in(atoms, atoms.group(a), atoms.group(b)));
                      });
}

/// loss(stretch) gives a spring's cost and its slope, at a stiffness of 1.
template <class Loss>
double spring_cost(const std::vector<Spring>& springs, float weight, const Points& at,
                   Points& gradient, const Loss& loss) {
  double sum = 0;
  for (const auto& [a, b, length, stiffness] : springs) {
    const Float4 span = at[a] - at[b];
    const float distance = std::sqrt(dot(span, span) + 1e-6F);
    const auto [cost, slope] = loss(distance - length);
    sum += stiffness * cost;
    const Float4 pull = span * (weight * stiffness * slope / distance);
    gradient[a] += pull;
    gradient[b] -= pull;
  }
  return weight * sum;
}

}  // namespace

Bonds bonds_of(const Atoms& atoms) {
  Bonds bonds(atoms.size());
  const std::vector<Index> all = atoms_where(atoms, [](Index) { return true; });
  for_each_given_pair(atoms, all, 2.45, [&](Index a, Index b, double distance) {
    if (distance > longest_bond(*atoms.given[a], *atoms.given[b])) return;
    constexpr std::size_t most_partners = 8;  // Atoms that lie in a heap would have thousands.
    if (std::max(bonds[a].size(), bonds[b].size()) == most_partners) return;
    bonds[a].push_back(b);
    bonds[b].push_back(a);
  });
  return bonds;
}

Restraints::Restraints(const Atoms& atoms) : bonds(bonds_of(atoms)) {
  for (Index i = 0; i < atoms.size(); ++i) {
    add_bonds_and_angles(*this, atoms, i);
    for (const Index partner : bonds[i]) {
      if (partner > i) add_plane(*this, atoms, i, partner);
    }
  }
  add_network(*this, atoms);
}

double harmonic_cost(const std::vector<Spring>& springs, float weight, const Points& at,
                     Points& gradient) {
  return spring_cost(springs, weight, at, gradient,
                     [](float stretch) { return std::pair(stretch * stretch / 2, stretch); });
}

// Geman and McClure's loss.
double yielding_cost(const std::vector<Spring>& springs, float weight, float slack,
                     const Points& at, Points& gradient) {
  const float softness = 1 / (3 * slack * slack);
  return spring_cost(springs, weight, at, gradient, [&](float stretch) {
    const float hold = 1 / (1 + softness * stretch * stretch);
    return std::pair(stretch * stretch * hold / 2, stretch * hold * hold);
  });
}

double volume_cost(const std::vector<Volume>& volumes, float weight, const Points& at,
                   Points& gradient) {
  double sum = 0;
  for (const auto& [four, volume] : volumes) {
    const Float4 u = at[four[1]] - at[four[0]];
    const Float4 v = at[four[2]] - at[four[0]];
    const Float4 w = at[four[3]] - at[four[0]];
    const Float4 across = cross(v, w);
    const float excess = dot(u, across) - volume;
    sum += excess * excess / 2;
    const Float4 du = weight * excess * across;
    const Float4 dv = weight * excess * cross(w, u);
    const Float4 dw = weight * excess * cross(u, v);
    gradient[four[1]] += du;
    gradient[four[2]] += dv;
    gradient[four[3]] += dw;
    gradient[four[0]] -= du + dv + dw;
  }
  return weight * sum;
}

}  // namespace sixdock::flex
