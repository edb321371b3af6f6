// A map's density as atoms, which a search can move.
#pragma once

#include <vector>

#include "fit/prepared_map.hpp"

namespace sixdock::fitting {

/// The centres of the voxels that the molecule fills, in Å.
std::vector<Vec3> molecule_of(const WorkingMap& map);

/// Like atoms, as many as a protein of this volume (Å³) has, that add up to the map at its
/// resolution. With a point group each mate is a chain, so that a search knows them for alike.
Structure pseudo_atoms(const WorkingMap& map, double volume);

}  // namespace sixdock::fitting
