// Proteins' sequences, from a FASTA file.
#pragma once

#include <vector>

#include "formats/files.hpp"
#include "sixdock/links/rows.hpp"

namespace sixdock::detail {

std::vector<FastaEntry> read_fasta(InputFile& file);

}  // namespace sixdock::detail
