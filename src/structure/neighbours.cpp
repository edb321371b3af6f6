#include "structure/neighbours.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "sixdock/detail/boxes.hpp"

namespace sixdock::fitting {
namespace {

/// In Å: the length of a short hydrogen bond, the nearest that unbonded heavy atoms come.
constexpr double least_distance = 2.6;

std::vector<Atom> heavy_atoms(const Structure& structure, const Vec3& from = {}) {
  std::vector<Atom> heavy;
  for (const Atom& atom : structure.atoms) {
    if (atom.atomic_number != 1) heavy.emplace_back(atom).position = atom.position - from;
  }
  return heavy;
}

std::vector<Vec3> positions_of(const std::vector<Atom>& atoms) {
  std::vector<Vec3> positions;
  positions.reserve(atoms.size());
  for (const Atom& atom : atoms) positions.push_back(atom.position);
  return positions;
}

bool is_in_backbone(const Atom& atom) {
  const std::string& name = atom.name;
  return name == "N" || name == "CA" || name == "C" || name == "O" || name == "P" ||
         name.ends_with('\'');
}

}  // namespace

PointGrid::PointGrid(std::vector<Vec3> points, double reach)
    : points_(std::move(points)), reach_(reach), edge_(std::max(reach, 4.0)) {
  if (points_.empty()) return;
  const Vec3 rim{reach, reach, reach};
  Vec3 low = points_.front();
  Vec3 high = low;
  for (const Vec3& point : points_) {
    low = min_each(low, point);
    high = max_each(high, point);
  }
  const Vec3 size = high - low;
  edge_ = std::max(edge_, std::max({size.x, size.y, size.z}) / 200);  // A stray atom costs little.
  origin_ = low - rim;
  starts_ = Grid<std::uint32_t>(cell_of(high + rim) + Int3{1, 1, 1});
  starts_.values.push_back(0);
  const auto for_each_entry = [&](const auto& visit) {
    for (std::uint32_t i = 0; i < points_.size(); ++i) {
      for_each_point(cell_of(points_[i] - rim), cell_of(points_[i] + rim),
                     [&](const Int3& cell) { visit(starts_[cell], i); });
    }
  };
  // The counts add up to each list's end, and filling a list moves that back to its start.
  for_each_entry([](std::uint32_t& count, std::uint32_t) { ++count; });
  std::partial_sum(starts_.values.begin(), starts_.values.end(), starts_.values.begin());
  members_.resize(starts_.values.back());
  for_each_entry([&](std::uint32_t& end, std::uint32_t i) { members_[--end] = i; });
}

Int3 PointGrid::cell_of(const Vec3& place) const {
  return to_int3((place - origin_) / edge_);
}

Repulsion::Repulsion(const Structure& model, const Vec3& centre, const Structure& neighbours)
    : own_(heavy_atoms(model, centre)),
      others_(heavy_atoms(neighbours)),
      grid_(positions_of(others_), least_distance) {}

// For a domain of 1,500 atoms, five pairs of backbone atoms that overlap by 1 Å are worth a sigma.
// A side chain that clashes is more likely the wrong rotamer than a wrong pose, and counts a tenth.
// Sigma shrinks with the root of a model's size.
ValueAndGradient Repulsion::at(const Pose& pose) const {
  const double scale = 0.2 * std::sqrt(1500.0 / static_cast<double>(own_.size() + 1));
  ValueAndGradient sum;
  for (const Atom& atom : own_) {
    const Vec3 lever = pose.rotation * atom.position;
    grid_.for_each_near(lever + pose.shift, [&](std::size_t i, const Vec3& offset) {
      const Atom& other = others_[i];
      if (std::abs(other.residue_number - atom.residue_number) <= 1 && other.chain == atom.chain) {
        return;
      }
      const double weight = scale * (is_in_backbone(atom) && is_in_backbone(other) ? 1 : 0.1);
      const double distance = length(offset);
      const double overlap = least_distance - distance;
      sum.value += weight * overlap * overlap;
      if (distance > 0) sum.add_force(lever, offset * (-2 * weight * overlap / distance));
    });
  }
  return sum;
}

std::vector<Clash> clashes_among(const std::vector<Structure>& subunits, std::size_t fitted) {
  std::vector<Atom> atoms;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < subunits.size(); ++i) {
    std::ranges::move(heavy_atoms(subunits[i]), std::back_inserter(atoms));
    owners.resize(atoms.size(), i);
  }
  const PointGrid grid(positions_of(atoms), Clash::distance);
  std::map<std::pair<std::size_t, std::size_t>, Clash> found;
  for (std::size_t a = 0; a < atoms.size() && owners[a] < fitted; ++a) {
    grid.for_each_near(atoms[a].position, [&](std::size_t b, const Vec3&) {
      if (owners[b] <= owners[a]) return;
      Clash& clash =
          found.try_emplace({owners[a], owners[b]}, Clash{owners[a], owners[b]}).first->second;
      ++clash.pairs;
      clash.backbone_pairs += is_in_backbone(atoms[a]) && is_in_backbone(atoms[b]) ? 1 : 0;
    });
  }
  std::vector<Clash> all;
  all.reserve(found.size());
  for (const auto& [pair, clash] : found) all.push_back(clash);
  return all;
}

}  // namespace sixdock::fitting
