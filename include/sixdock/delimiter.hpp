// What may part the columns of a result table.
#pragma once

#include <string>

#include "sixdock/error.hpp"

namespace sixdock {

/// Every writer of tables checks this. A program may do so before it starts a long search.
inline void require_delimiter(const std::string& delimiter) {
  if (delimiter.find_first_of("0123456789.-\r\n") == std::string::npos) return;
  throw Error(option("delimiter") +
              " must not hold a digit, a point, a minus sign or a line break");
}

}  // namespace sixdock
