// What the readers and writers of PDB and mmCIF share.
#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include "formats/files.hpp"
#include "structure/chains.hpp"

namespace gemmi {
struct Structure;
}

namespace sixdock::detail {

/// A file's atoms, with all its alternate locations.
struct StructureFile {
  std::vector<Atom> atoms;  ///< An element that is not known has the atomic number 0.
  std::string locations;    ///< For each atom, its alternate location's letter or a blank.
  Boundaries boundaries;
  std::string records;  ///< See Annotations.

  void add(const InputFile& file, Atom atom, char location);
};

/// Unless `all_models`, they stop after the second model of an ensemble.
StructureFile read_pdb(InputFile& file, bool all_models, const Log& log);
StructureFile read_mmcif(InputFile& file, bool all_models);

/// Gives each atom an element that it can have, whatever the file or its reader has guessed.
void settle_elements(Structure& structure, const Log& log);
void take_unknown_elements_as_carbon(Structure& structure, const Log& log);

/// gemmi's own reading of a whole mmCIF file.
gemmi::Structure gemmi_structure(const std::string& mmcif);

std::string pdb_text(const Structure& structure);
std::string mmcif_text(const Structure& structure);

inline constexpr const char* coordinate_rule = "a number from -100000 to 100000";

inline bool is_coordinate(double value) {
  return std::abs(value) <= 1e5;
}

/// 0 if the symbol is no element's.
int atomic_number_of(std::string_view symbol);
std::string element_symbol(int atomic_number);

/// For files without elements. Names such as CA and HG go to the two-letter element only in an
/// ion, or if `two_letters_likely`. 0 if the name tells nothing.
int atomic_number_from_name(const Atom& atom, bool two_letters_likely);

}  // namespace sixdock::detail
