#pragma once

#include <cmath>

namespace sixdock::detail {

/// The chance of `hits` or more in that many tries.
inline double binomial_tail(int hits, int tries, double chance) {
  if (chance >= 1) return 1;
  double sum = 0;
  double ways = 1;
  for (int k = tries; k >= hits; --k) {
    sum += ways * std::pow(chance, k) * std::pow(1 - chance, tries - k);
    ways *= k / (tries - k + 1.0);
  }
  return sum;
}

}  // namespace sixdock::detail
