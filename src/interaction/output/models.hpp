// Adding models to a set of result files.
#pragma once

#include <string>

#include "sixdock/detail/staging.hpp"
#include "sixdock/structure.hpp"

namespace sixdock::detail {

/// As PDB, or as mmCIF if that cannot hold it. Returns the file's name.
inline std::string add_model(StagedFiles& files, const std::string& stem, const Structure& model) {
  std::string name = stem + (fits_pdb_format(model) ? ".pdb" : ".cif");
  write_structure(files.add(name), model);
  return name;
}

}  // namespace sixdock::detail
