// Phrases that both ways of judging use.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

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

inline std::string cut_text(double without, double with) {
  return "cuts the complexes that meet the others from " + count_text(without) + " to " +
         (with > 0 ? count_text(with) : "none on the grid");
}

inline Doubt handful_doubt(double complexes, const std::string& though = "") {
  const std::string where =
      complexes == 0 ? "only between the grid's points" : "in only " + complexes_text(complexes);
  return {"few_complexes", complexes, handful, "",
          "The kept restraints hold together " + where + though + "."};
}

inline Doubt lenient_doubt(std::optional<double> kept_by_chance) {
  return {"lenient", kept_by_chance, most_kept_by_chance, "",
          "Most false links would have been kept too."};
}

inline const char* const intra_reason = "one copy meets it alone, so it says nothing of the other";

}  // namespace sixdock::judging
