#include "rigid/shape.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "structure/atoms.hpp"

namespace sixdock::rigid {

// A protein has about 17.5 Å³ for each heavy atom, and 8 of those to a residue. A trace or a model
// of beads has fewer atoms, and is judged by its residues.
double volume_of(const Structure& model) {
  const auto heavy = model.atoms.size() - std::ranges::count_if(model.atoms, is_hydrogen);
  return 17.5 * static_cast<double>(std::max(heavy, 5 * residues(model).size()));
}

Shape::Shape(const Structure& model) : space_(model), volume_(volume_of(model)) {
  std::vector<const Atom*> atoms;
  for (const Atom& atom : model.atoms) {
    reach_ = std::max(reach_, length(atom.position - centre()));
    if (!is_hydrogen(atom) || atoms.empty()) atoms.push_back(&atom);
  }
  atoms = subsample(atoms, 300);
  std::multimap<int, std::size_t> by_number;
  for (const Atom* atom : atoms) {
    by_number.emplace(atom->residue_number, offsets_.size());
    offsets_.push_back(atom->position - centre());
  }
  atoms_ = WeightedPoints(offsets_);
  namesakes_.resize(atoms.size());
  for (const Atom& atom : model.atoms) {
    for (auto [one, end] = by_number.equal_range(atom.residue_number); one != end; ++one) {
      if (atoms[one->second]->name != atom.name) continue;
      namesakes_[one->second].push_back(atom.position - centre());
    }
  }
}

double Shape::radius() const {
  return std::sqrt(std::max(space_.variance(), 1.0));
}

// The innermost 1% of the atoms is passed over, since a loose tail may have no density.
double Shape::hollow_radius() const {
  std::vector<double> distances;
  distances.reserve(offsets_.size());
  for (const Vec3& offset : offsets_) distances.push_back(length(offset));
  std::ranges::sort(distances);
  return distances[distances.size() / 100];
}

bool Shape::coincide(const Pose& a, const Pose& b, double tolerance) const {
  if (length(a.shift - b.shift) > tolerance) return false;
  if (is_mirrored(a) != is_mirrored(b)) return false;
  double allowed = tolerance * tolerance * static_cast<double>(offsets_.size());
  for (std::size_t i = 0; i < offsets_.size() && allowed >= 0; ++i) {
    const Vec3 offset = offset_at(b, a(offsets_[i]));
    double nearest = std::numeric_limits<double>::max();
    for (const Vec3& other : namesakes_[i]) {
      nearest = std::min(nearest, dot(other - offset, other - offset));
    }
    allowed -= nearest;
  }
  return allowed >= 0;
}

}  // namespace sixdock::rigid
