// Phrases that both ways of judging use.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "judge/fit.hpp"
#include "judge/link_limits.hpp"
#include "sixdock/assessment.hpp"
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

inline Doubt lenient_doubt(std::optional<double> kept_by_chance) {
  return {"lenient", kept_by_chance, most_kept_by_chance, "",
          "Most false links would have been kept too."};
}

}  // namespace sixdock::judging
