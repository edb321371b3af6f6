// Some tables list a link's two peptides in another order than its proteins, such as longer first.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "sixdock/links/rows.hpp"

namespace sixdock::links {

/// Gives each peptide to the end that it fits. At the right end it agrees with the protein's other
/// links: it has the same place in them, or it lies in one of the `sequences` at the same offset.
/// Where nothing speaks for either order, the table's holds.
void order_peptides(std::vector<LinkRow>& rows, const std::set<std::string>& sequences);

}  // namespace sixdock::links
