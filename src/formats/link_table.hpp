// Reading the rows of a cross-link table.
#pragma once

#include <vector>

#include "formats/files.hpp"
#include "sixdock/links/rows.hpp"
#include "structure/atom_index.hpp"

namespace sixdock::detail {

std::vector<LinkRow> read_link_table(InputFile& file);

}  // namespace sixdock::detail
