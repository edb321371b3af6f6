// Reading a table of cross-links, row by row.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "sixdock/links/rows.hpp"

namespace sixdock::detail {

/// Hands over each row as it is read. Use `settle` on them after the last. Returns the roles among
/// `named` whose columns this table has.
std::set<std::string> read_link_table(const FileContent& file, const NamedColumns& named,
                                      const std::function<void(LinkRow&)>& take);

}  // namespace sixdock::detail
