// Leaving out what surrounds the molecule in a simulation's frame or a database's file.
#pragma once

#include "sixdock/structure.hpp"

namespace sixdock::detail {

/// Removes solvent and ions that are there in bulk, and markers, and warns of what went. The waters
/// and ions of an experimental model stay. So does all of a structure that has no polymer.
void leave_out_solvent(Structure& structure, const Log& log);

}  // namespace sixdock::detail
