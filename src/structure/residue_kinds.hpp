// Telling by their names what the residues and atoms of a model are.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "sixdock/detail/residues.hpp"

namespace sixdock::detail {

/// Most linkers bind amines alone; the others bind acids or thiols.
inline const std::set<std::string> linkable_residues{"LYS", "ASP", "GLU", "CYS"};

/// As residues(), but waters and ions that share a number are told apart.
std::vector<Residue> separate_residues(const Structure& structure);

/// One of the usual amino acids or nucleotides, by its residue's name.
bool is_in_standard_residue(const Atom& atom);
/// That of the usual amino acid which it is, or was made from; else X.
char amino_acid_letter(const std::string& residue_name);
/// Part of a protein or a nucleic acid, whether in atoms, in beads or as a trace.
bool is_polymer(Residue residue);
bool is_water(Residue residue);
bool is_sugar(Residue residue);

/// Without hydrogens and waters, unless it has nothing else.
Structure dry_heavy_atoms(const Structure& structure);

/// Whether it is a coarse-grained residue, as Martini and SIRAH name the beads.
bool has_backbone_bead(Residue residue);
bool is_side_chain_bead(const Atom& atom);
/// In a model without other beads, W is tungsten.
bool is_water_bead(const Atom& atom);

/// Points that mark a place, and are no atoms.
bool is_marker_residue(Residue residue);
/// A lone pair or other point that a force field adds to a residue.
bool is_virtual_site(const Atom& atom);

}  // namespace sixdock::detail
