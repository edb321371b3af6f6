// A residue's number as a file gives it.
#pragma once

namespace sixdock::detail {

struct ResidueNumber {
  int number = 0;
  char insertion_code = ' ';
};

}  // namespace sixdock::detail
