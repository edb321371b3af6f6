// Tables that hold users' text, for a spreadsheet.
#pragma once

#include <string>
#include <vector>

namespace sixdock {

/// With commas unless there is a delimiter. No cell is split, or taken for a formula.
std::string csv_text(const std::vector<std::string>& names,
                     const std::vector<std::vector<std::string>>& rows,
                     const std::string& delimiter = "");

}  // namespace sixdock
