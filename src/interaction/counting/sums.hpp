// What the tallies of all analyses have in common: sums of weights, which merge by addition.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "formats/number_stream.hpp"
#include "sixdock/interaction/analyses.hpp"

namespace sixdock::analysis {

using detail::NumberReader;
using detail::NumberWriter;

/// The limit on a stored sum: far above any real one, and low enough that merging cannot overflow.
inline constexpr WeightSum most_weight = WeightSum{1} << 96;

/// Element by element. Either may be empty, which stands for all zeros.
template <class T>
void add_sums(std::vector<T>& into, const std::vector<T>& other) {
  if (into.empty()) into.resize(other.size());
  std::transform(other.begin(), other.end(), into.begin(), into.begin(), std::plus{});
}

}  // namespace sixdock::analysis
