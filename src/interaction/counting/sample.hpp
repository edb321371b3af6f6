// Random samples of complexes. A sample is the complexes of lowest hash, so it is the same however
// the work was shared out.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "interaction/counting/complex_rows.hpp"
#include "interaction/counting/sums.hpp"

namespace sixdock::analysis {

using detail::FoundComplex;

/// SplitMix64's mixing step. No two complexes have the same hash. Stored partial results depend on
/// it, so it must not change.
inline std::uint64_t hash_of(const FoundComplex& complex) {
  std::uint64_t h = (std::uint64_t{complex.rotation} << 33 | complex.point) + 0x9E3779B97F4A7C15;
  h = (h ^ h >> 30) * 0xBF58476D1CE4E5B9;
  h = (h ^ h >> 27) * 0x94D049BB133111EB;
  return h ^ h >> 31;
}

inline constexpr std::uint64_t highest_hash = ~std::uint64_t{0};

inline void sort_by_hash(std::vector<FoundComplex>& complexes) {
  std::ranges::sort(complexes, {}, [](const FoundComplex& complex) { return hash_of(complex); });
}

/// Appends the row's complexes whose hash is at most `hash_limit`.
inline void add_to_sample(const ComplexRow& complex_row, std::size_t rotation, const Int3& shape,
                          std::uint64_t hash_limit, std::vector<FoundComplex>& sample) {
  const std::uint64_t row =
      static_cast<std::uint64_t>(complex_row.start.z) * shape.y + complex_row.start.y;
  for_each_bit(complex_row.bits, [&](int x) {
    const FoundComplex complex{row * shape.x + complex_row.start.x + x,
                               static_cast<std::uint32_t>(rotation),
                               static_cast<std::uint32_t>(complex_row.level)};
    if (hash_of(complex) <= hash_limit) sample.push_back(complex);
  });
}

inline void put_sample(NumberWriter& out, const std::vector<FoundComplex>& complexes) {
  out.put(complexes.size());
  for (const FoundComplex& complex : complexes) {
    out.put(complex.point);
    out.put(complex.rotation);
    out.put(complex.level);
  }
}

inline std::vector<FoundComplex> read_sample(NumberReader& in, const InteractionProblem& problem) {
  std::vector<FoundComplex> complexes(in.length("the number of complexes"));
  for (FoundComplex& complex : complexes) {
    complex.point = in.below(volume(problem.shape), "a complex's place");
    complex.rotation = in.below(problem.rotations.size(), "a complex's rotation");
    complex.level = in.at_most(problem.restraints.size(), "a complex's restraints");
  }
  return complexes;
}

}  // namespace sixdock::analysis
