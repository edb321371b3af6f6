// The box of a scan that keeps the best rotation at each of some places.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "cpu/axes.hpp"
#include "cpu/fft/correlator.hpp"
#include "cpu/layout.hpp"
#include "cpu/orbit.hpp"

namespace sixdock::cpu {

struct PlacedBox {
  detail::AxisMap axes;  ///< From the problem's to the box's.
  Box box;
  bool shares_quarter_turn;
  CandidateLayout layout;

  /// `places` are indices into `grid`. `forwards` is as for correlation_cost().
  PlacedBox(const RotationSet& rotations, const Grid<float>& grid,
            const std::vector<std::uint32_t>& places, double forwards, const Kernels& kernels)
      : axes(cheapest_axes(rotations, grid, places, forwards, kernels.lanes)),
        box(kernels, axes(grid.shape)),
        shares_quarter_turn(cpu::shares_quarter_turn(rotations, box.shape)),
        layout(grid, places, axes, box) {}

  Buffer<float> spectrum_of(const Grid<float>& fixed, bool squared = false) const {
    const auto points = static_cast<float>(volume(box.shape));
    Body reflected;
    reflected.reset(box, {{}, fixed.shape - Int3{1, 1, 1}}, {axes.axis, {-1, -1, -1}});
    detail::for_each_point(fixed.shape, [&](const Int3& t) {
      reflected.add(t, (squared ? fixed[t] * fixed[t] : fixed[t]) / points);
    });
    return Correlator().spectrum(box, reflected, {});
  }

  /// One for each time that the moving body is transformed.
  int parts(const RotationSet& set) const { return groups_in(set) / (shares_quarter_turn ? 2 : 1); }

  /// The numbers of the group whose first rotation turns the orbit's body by `turn` in the box.
  std::array<std::size_t, 4> group_rotations(const RotationSet& set, std::size_t unit,
                                             const detail::AxisMap& turn) const {
    constexpr Int3 probe{1, 2, 3};
    std::array<std::size_t, 4> rotations{};
    for (const int i : group_turns(set)) {
      const Int3 turned = after({.sign = detail::half_turns[i]}, turn)(probe);
      const auto is_it = [&](const detail::AxisMap& g) { return axes(g(probe)) == turned; };
      rotations[i] = unit * set.orbit_size + (std::ranges::find_if(detail::cube_rotations, is_it) -
                                              detail::cube_rotations.begin());
    }
    return rotations;
  }
};

/// The half turns that a real body goes through, each together with the one after it.
inline std::span<const int> paired_turns(const RotationSet& rotations) {
  static constexpr std::array<int, 2> even{0, 2};
  return {even.data(), (group_turns(rotations).size() + 1) / 2};
}

/// The signs of the half turn about the box's x, before `turn`.
inline Int3 partner_of(const detail::AxisMap& turn) {
  Int3 partner{-1, -1, -1};
  partner[turn.axis.x] = 1;
  return partner;
}

}  // namespace sixdock::cpu
