// Which columns of a spreadsheet hold the eight fields of a DisVis restraint.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/table.hpp"

namespace sixdock::detail {

class RestraintColumns {
 public:
  /// Returns whether the line names the eight columns. If so, later rows are read by it.
  bool take_header(std::string_view line);

  /// chain1 resi1 atom1 chain2 resi2 atom2 min max, without the row's notes.
  std::optional<Fields> fields(std::string_view row) const;

 private:
  std::string_view separator_;
  std::size_t count_ = 0;             ///< Of the header's columns.
  std::vector<std::size_t> columns_;  ///< Of each field. Empty without a header.
};

}  // namespace sixdock::detail
