#include "structure/clashes.hpp"

#include <map>
#include <utility>

#include "structure/neighbours.hpp"

namespace sixdock::detail {

std::vector<Clash> clashes_among(const std::vector<AtomList>& bodies, double distance,
                                 std::size_t tested) {
  AtomList atoms;
  std::vector<std::size_t> owners;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    atoms.insert(atoms.end(), bodies[i].begin(), bodies[i].end());
    owners.resize(atoms.size(), i);
  }
  const NeighbourSearch search(positions_of(atoms), distance);
  std::map<std::pair<std::size_t, std::size_t>, Clash> found;
  for (std::size_t a = 0; a < atoms.size() && owners[a] < tested; ++a) {
    search.for_each_near(atoms[a]->position, [&](std::size_t b, const Vec3&) {
      if (owners[b] <= owners[a]) return;
      Clash& clash =
          found.try_emplace({owners[a], owners[b]}, Clash{owners[a], owners[b]}).first->second;
      ++clash.pairs;
      if (is_in_backbone(*atoms[a]) && is_in_backbone(*atoms[b])) ++clash.backbone_pairs;
    });
  }
  std::vector<Clash> all;
  all.reserve(found.size());
  for (const auto& [pair, clash] : found) all.push_back(clash);
  return all;
}

std::vector<Clash> clashes_among(const std::vector<Structure>& subunits, std::size_t tested) {
  std::vector<AtomList> bodies;
  bodies.reserve(subunits.size());
  for (const Structure& subunit : subunits) bodies.push_back(heavy_atoms(subunit.atoms));
  return clashes_among(bodies, Clash::distance, tested);
}

}  // namespace sixdock::detail
