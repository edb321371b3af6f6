// Adding models to a set of result files.
#pragma once

#include <string>

#include "sixdock/result_files.hpp"
#include "sixdock/structure.hpp"

namespace sixdock::detail {

/// As PDB, or as mmCIF if that cannot hold it. Returns the file's name.
inline std::string add_model(ResultFiles& files, const std::string& stem, const Structure& model) {
  std::string name = stem + (fits_pdb_format(model) ? ".pdb" : ".cif");
  write_structure(files.stage() / name, model);
  return name;
}

}  // namespace sixdock::detail
