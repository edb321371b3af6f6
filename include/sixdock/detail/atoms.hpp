// Structures that come from memory, and not from a file.
#pragma once

#include <string>
#include <vector>

#include "sixdock/structure.hpp"

namespace sixdock::detail {

/// By the rules of read_structure(). `locations` has each atom's alternate location or a blank,
/// and an element that is not known has the atomic number 0.
Structure structure_of(std::string source, std::vector<Atom> atoms, std::string locations,
                       const Log& log);

}  // namespace sixdock::detail
