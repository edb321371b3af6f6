// Serial and residue numbers that have outgrown the PDB format's columns.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace sixdock::detail {

/// Whether some program writes a number so, in a field of `width` columns. `text` is trimmed.
bool is_pdb_number(std::string_view text, std::size_t width);

/// What a file's fields of one kind stand for, in order. They are read together, because 2710 or
/// A010 means one number or another by its neighbours. Stars and the like count on by one.
std::vector<int> read_pdb_numbers(const std::vector<std::string>& fields, std::size_t width);

}  // namespace sixdock::detail
