// Atomic models, and their files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sixdock/error.hpp"
#include "sixdock/file_content.hpp"
#include "sixdock/geometry.hpp"

namespace sixdock {

struct Atom {
  Vec3 position;
  int atomic_number = 6;
  std::string name;
  std::string residue_name;
  int residue_number = 0;
  char insertion_code = ' ';
  std::string chain;
  std::string segment;
  bool hetero = false;  ///< A HETATM record.
  int serial = 0;
  int charge = 0;
  float occupancy = 1;
  float b_factor = 0;
};

/// What a file says beyond its atoms: sequences, secondary structure and bonds. It is kept unread
/// until mmCIF is written.
struct Annotations {
  struct Chain {
    std::string in_file;                ///< Its id there.
    std::string id;                     ///< That of its atoms now.
    std::vector<std::string> sequence;  ///< The residues that were read, before any was dropped.
  };

  std::vector<Chain> chains;
  std::shared_ptr<const std::string> records;  ///< Those of a PDB file, or a whole mmCIF file.
  bool is_mmcif = false;
};

/// One conformation of a molecule or complex, in the file's order.
struct Structure {
  std::string source;  ///< The file's name, for messages.
  std::vector<Atom> atoms;
  std::vector<Annotations> annotations{};  ///< Of each file that its atoms come from.
  /// For messages: an atom of each residue that was dropped for its pLDDT, with that as B-factor.
  std::vector<Atom> dropped{};
};

struct StructureFileOptions {
  /// Keep solvent and ions that are there in bulk, and markers that are no atoms.
  bool keep_solvent = false;
  /// Take every model as one body, even those that lie on top of one another.
  bool all_models = false;
};

/// Reads a PDB or mmCIF file, gzipped or not: the first model of an ensemble, or all that lie side
/// by side, with an id for each chain. Of alternate locations it keeps the most occupied. Solvent
/// and ions in bulk and markers are left out, with a warning; those of a crystal stay.
Structure read_structure(const std::filesystem::path& path, const Log& log = {},
                         const StructureFileOptions& options = {});
Structure read_structure(const FileContent& content, const Log& log = {},
                         const StructureFileOptions& options = {});

/// From atoms in memory, by the rules of read_structure(). `locations` has a letter for each atom's
/// alternate location, or a blank. An element that is not known has the atomic number 0.
/// `later_models` has the index of the atom at which each model after the first starts.
Structure make_structure(std::string source, std::vector<Atom> atoms, std::string locations = {},
                         const Log& log = {}, const StructureFileOptions& options = {},
                         const std::vector<std::size_t>& later_models = {});

/// Whether most residues have only a CA or a few beads, so that spheres of atomic size leave gaps.
bool is_coarse(const Structure& structure);

/// Whether the PDB format's columns can hold every name, number and coordinate.
bool fits_pdb_format(const Structure& structure);

/// Writes mmCIF, with the annotations, if the name ends in .cif, and else the atoms as PDB.
void write_structure(const std::filesystem::path& path, const Structure& structure);

/// The atoms of the named chains. A chain that is not there is an error.
Structure select_chains(const Structure& structure, const std::vector<std::string>& chains);

/// For after its chains were renamed. `ids` gives the new id of each chain that it has.
void rename_in_annotations(Structure& structure, const std::map<std::string, std::string>& ids);

/// In Å: Bondi's radius, or gemmi's for an element that he does not list.
double van_der_waals_radius(int atomic_number);

/// The plain mean of the coordinates.
inline Vec3 centre(const Structure& structure) {
  Vec3 sum;
  for (const Atom& atom : structure.atoms) sum = sum + atom.position;
  return sum / static_cast<double>(structure.atoms.size());
}

inline Structure moved(Structure structure, const Motion& motion) {
  for (Atom& atom : structure.atoms) atom.position = motion(atom.position);
  return structure;
}

}  // namespace sixdock
