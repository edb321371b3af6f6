// The listing of complexes: from its tally to complexes.out.
#pragma once

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <string>
#include <vector>

#include "interaction/listing/tally.hpp"
#include "interaction/placed_complex.hpp"
#include "sixdock/detail/table.hpp"
#include "sixdock/detail/text.hpp"

namespace sixdock::detail {

inline std::string list_header(const InteractionProblem& problem, const ListingTally& tally,
                               std::size_t written) {
  const auto file_name = [](const Structure& molecule) {
    std::string name = std::filesystem::path(molecule.source).filename().string();
    std::ranges::replace_if(
        name, [](unsigned char c) { return c < ' '; }, '?');
    return name;
  };
  const int lowest = analysis::lowest_listed_level(tally);
  const auto all =
      std::accumulate(tally.count.begin() + lowest, tally.count.end(), std::uint64_t{0});
  const Vec3& c = problem.ligand_centre;
  return "# consistent restraints: at least " + std::to_string(lowest) + " (" +
         short_text(tally.options.percent) + "% of the most found, " +
         std::to_string(analysis::highest_level(tally.count)) + ", of " +
         std::to_string(problem.restraints.size()) + ")\n# complexes: " + std::to_string(written) +
         " written of " + std::to_string(all) +
         "\n# fixed chain: " + file_name(problem.analyses->receptor) +
         "\n# scanning chain: " + file_name(problem.analyses->ligand) +
         "\n# scanning chain center: " + fixed_text(c.x, 3) + " " + fixed_text(c.y, 3) + " " +
         fixed_text(c.z, 3) + "\n# voxel spacing: " + short_text(problem.lattice.spacing) +
         "\n# rotational sampling: " + short_text(problem.rotations.angle) +
         "\n# model rotation restraints x y z r11 r12 r13 r21 r22 r23 r31 r32 r33\n";
}

/// Those that meet more restraints come first. Within a level they stay in the hash's order, so
/// that the first few are a random sample too.
inline ComplexList complex_list(const InteractionProblem& problem, ListingTally& tally) {
  std::vector<FoundComplex>& found = tally.complexes;
  if (tally.options.most > 0) found.resize(std::min(found.size(), tally.options.most));
  std::ranges::stable_sort(found, std::greater{}, &FoundComplex::level);
  ComplexList list{list_header(problem, tally, found.size()), problem.ligand_centre};
  for (const FoundComplex& complex : found) {
    list.complexes.push_back(placed_complex(problem, complex));
    list.complexes.back().model = list.complexes.size();
  }
  return list;
}

inline std::string complexes_text(const ComplexList& list) {
  std::string text = list.header;
  for (const ListedComplex& complex : list.complexes) {
    Row row{std::to_string(complex.model), std::to_string(complex.rotation),
            std::to_string(complex.restraints)};
    for (int a = 0; a < 3; ++a) row.push_back(fixed_text(complex.position[a], 3));
    for (int i = 0; i < 9; ++i) row.push_back(fixed_text(complex.matrix[i / 3][i % 3], 6));
    text += delimited_line(row, " ");
  }
  return text;
}

}  // namespace sixdock::detail
