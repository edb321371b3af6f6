// Occupancy: from its tally to maps and their files.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sixdock/interaction/findings.hpp"
#include "sixdock/map.hpp"
#include "sixdock/result_files.hpp"

namespace sixdock::detail {

/// `sums[j]` is of the complexes of exactly level cutoff + j, and the map of those of that level or
/// above, whose total weight is `weights[j]`.
inline std::vector<Grid<float>> occupancy_maps(const Int3& shape,
                                               std::vector<Grid<std::uint64_t>> sums,
                                               std::span<const WeightSum> weights) {
  std::vector<Grid<float>> maps(sums.size(), Grid<float>(sums.empty() ? Int3{} : shape));
  std::vector<std::uint64_t> above;
  for (std::size_t j = sums.size(); j-- > 0;) {
    std::vector<std::uint64_t> own = std::move(sums[j].values);
    if (own.size() > above.size()) own.swap(above);
    std::ranges::transform(own, above, above.begin(), std::plus{});
    const auto total = static_cast<double>(weights[j]);
    std::ranges::transform(above, maps[j].values.begin(), [&](std::uint64_t sum) {
      return sum == 0 ? 0 : static_cast<float>(static_cast<double>(sum) / total);
    });
  }
  return maps;
}

inline std::string occupancy_file_name(int level) {
  return "occupancy_" + std::to_string(level) + ".mrc";
}

inline void add_occupancy_files(ResultFiles& files, const Findings& findings,
                                const Lattice& lattice) {
  for (int j = 0; j < std::ssize(findings.occupancy); ++j) {
    write_mrc(files.stage() / occupancy_file_name(findings.cutoff + j), findings.occupancy[j],
              lattice);
  }
}

}  // namespace sixdock::detail
