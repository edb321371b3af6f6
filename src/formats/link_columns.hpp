// One row of a table of cross-links, read by what its header says of the columns.
#pragma once

#include "formats/link_header.hpp"

namespace sixdock::detail {

/// Fills in a row that knows its place. What cannot be read becomes its fault.
void read_link_row(const LinkHeader& header, Cells cells, LinkRow& row);

/// Whether its number is one that can only count in the protein.
bool lies_past_peptide(const RowEnd& end);

/// Applies what is known of the row's table only after its last row.
void settle(LinkRow& row);

}  // namespace sixdock::detail
