#include "formats/text.hpp"

#include <gemmi/atof.hpp>

namespace sixdock::detail {

std::from_chars_result read_number(const char* first, const char* last, double& value) {
  const auto result = fast_float::from_chars(first, last, value);
  return {result.ptr, result.ec};
}

}  // namespace sixdock::detail
