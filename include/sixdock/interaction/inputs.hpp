// Preparing the inputs of a cross-link analysis.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sixdock/error.hpp"
#include "sixdock/interaction/analyses.hpp"
#include "sixdock/restraints.hpp"

namespace sixdock {

/// Reads two lines of residues, the receptor's and then the ligand's. 27 is that residue of every
/// chain, and B:27 of one.
ResidueSelection read_selection(const std::filesystem::path& path, const Structure& receptor,
                                const Structure& ligand, const Log& log = {});
ResidueSelection read_selection(const FileContent& content, const Structure& receptor,
                                const Structure& ligand, const Log& log = {});

/// The residues of which 40% or more is accessible to solvent, each molecule taken alone.
ResidueSelection surface_residues(const Structure& receptor, const Structure& ligand,
                                  const Log& log = {});

/// For two copies of one molecule: each restraint is also met with its ends on the other copies.
/// Those that one copy meets alone are marked `within_copy`.
std::vector<Restraint> either_way_round(std::vector<Restraint> restraints,
                                        const Structure& receptor, const Structure& ligand,
                                        const Log& log = {});

/// A sentence for each sign that the molecules are swapped, or numbered otherwise than the links:
/// few ends are residues that a linker binds, and a swap or a shift would mend that.
std::vector<std::string> check_link_ends(const std::vector<Restraint>& restraints,
                                         const Structure& receptor, const Structure& ligand);

}  // namespace sixdock
