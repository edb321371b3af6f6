// What a protein's name says: whether it may be a decoy's, and what else it may be called.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sixdock/links/rows.hpp"

namespace sixdock::links {

/// Search engines mark a reversed or shuffled sequence in its name. But Reverse_transcriptase has
/// such a name too, so it counts only against a protein that is in no chain.
bool looks_like_decoy(std::string_view name);

/// Why a row is left out if its proteins are in no chain: as a decoy, or as of other proteins.
std::string_view why_unplaced(const LinkRow& row);

/// Such as sp, P08518 and Rpb2. What follows a decoy's mark is the name of another protein.
std::vector<std::string_view> parts_of_name(std::string_view name);

/// The names that are just what was typed; failing that, those with such a part; failing that,
/// such a part in any letter case.
std::vector<std::string> names_called(const std::string& typed,
                                      const std::vector<std::string_view>& names);

}  // namespace sixdock::links
