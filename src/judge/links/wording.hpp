// Phrases that both ways of judging use.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "sixdock/detail/text.hpp"

namespace sixdock::judging {

/// Such as "48,493". It is rounded down as in the tables, but never to none.
inline std::string count_text(double complexes) {
  std::string text =
      detail::fixed_text(complexes > 0 ? std::max(std::floor(complexes), 1.0) : 0, 0);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, ",");
  return text;
}

inline std::string complexes_text(double complexes) {
  const std::string count = count_text(complexes);
  return count + (count == "1" ? " complex" : " complexes");
}

inline std::string cut_text(double without, double with) {
  return "cuts the complexes that meet the others from " + count_text(without) + " to " +
         (with > 0 ? count_text(with) : "none on the grid");
}

inline std::string handful_doubt(double complexes) {
  if (complexes == 0) return "the kept restraints hold together only between the grid's points";
  return "the kept restraints hold together in only " + complexes_text(complexes);
}

inline const char* const lenient_doubt = "most false links would have been kept too";
inline const char* const intra_reason = "one copy meets it alone, so it says nothing of the other";

}  // namespace sixdock::judging
