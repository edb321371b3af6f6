#include "interaction/docking/scan_setup.hpp"

#include <algorithm>
#include <cmath>

#include "sixdock/detail/boxes.hpp"

namespace sixdock::docking {
namespace {

using namespace detail;

/// Distances from the ligand's centre, in Å.
struct Radii {
  double inner = 0;  ///< Nearer than this, the receptor would lie in the ligand however it turned.
  double outer = 0;  ///< Farther, only its tips could touch.
};

Radii radii_of(const Molecule& ligand) {
  std::vector<double> all;
  all.reserve(ligand.heavy.atoms.size());
  for (const Atom& atom : ligand.heavy.atoms) all.push_back(length(atom.position));
  std::ranges::sort(all);
  // A solid ball of n atoms has a radius of 1.6 times the cube root of n. A cleft may reach
  // halfway.
  const std::size_t outermost = all.size() * 19 / 20;
  std::size_t solid = 0;
  while (solid < outermost && all[solid] < 1.75 * std::cbrt(static_cast<double>(solid + 1)) + 1.5)
    ++solid;
  return {all[solid] / 2, std::max(all[outermost], contact_range)};
}

/// Ones where the ligand's centre is worth trying.
Patch<std::uint8_t> hopeful_places(const Molecule& receptor, const Radii& radii,
                                   const ScoredProblem& problem, const Lattice& lattice) {
  const Structure some{
      "", rigid::subsample(receptor.heavy.atoms, receptor.heavy.atoms.size() / 8 + 200)};
  const auto within = [&](double radius) {
    return union_of(spheres(some, lattice, [&](const Atom&) { return std::max(radius, 0.0); }));
  };
  Patch<std::uint8_t> places = within(radii.outer);
  const Patch<std::uint8_t> buried = within(radii.inner);
  Grid<float> gains(places.grid.shape);
  for (const ScoredProblem::Link& link : problem.links) {
    std::vector<Sphere> reaches;
    for (const auto& [fixed, moving] : link.pairs) {
      reaches.push_back({(fixed - lattice.origin) / lattice.spacing,
                         (link.max_distance + length(moving)) / lattice.spacing});
    }
    const Patch<std::uint8_t> reached = union_of(reaches, {places.low, places.high()});
    for_each_point(reached.low, reached.high(), [&](const Int3& t) {
      if (reached.at(t) != 0) gains[t - places.low] += static_cast<float>(link.gain);
    });
  }
  for_each_point(gains.shape, [&](const Int3& t) {
    if (gains[t] < problem.least_link_gain || buried.at(t + places.low) != 0) places.grid[t] = 0;
  });
  const Bounds tight = bounds_where(places.grid, [](std::uint8_t value) { return value != 0; });
  return {places.low + tight.low, cropped(places.grid, tight)};
}

/// The part of the receptor's field that the ligand reads from those places, and the periodic box
/// in which it reads no other copy of that.
struct Layout {
  Lattice lattice;
  Patch<std::uint8_t> places;
  Bounds field;
  Int3 box;
};

Layout layout_at(double spacing, const Molecule& receptor, const Radii& radii,
                 const ScoredProblem& problem) {
  const auto [low, high] = extent(receptor.heavy);
  Layout layout{{low, spacing}};
  layout.places = hopeful_places(receptor, radii, problem, layout.lattice);
  const Bounds places{layout.places.low, layout.places.high()};
  const auto rim = static_cast<int>(contact_range / spacing);
  const auto reach = static_cast<int>(radii.outer / spacing);
  const Bounds all = widened({{}, to_int3((high - low) / spacing)}, rim, whole_lattice);
  layout.field = widened(places, reach + rim, all);
  // The rims of two copies may overlap: tips that reach them gain next to nothing.
  const Int3 least = max_each(places.high - layout.field.low, layout.field.high - places.low);
  const int margin = reach - rim;
  layout.box = scored_box(max_each(least + Int3{margin, margin, margin}, places.shape()));
  return layout;
}

}  // namespace

ScoredProblem scored_problem(const Molecule& receptor, const Molecule& ligand,
                             std::vector<ScoredProblem::Link> links, double least_gain) {
  // In Å. A finer grid finds no more. Large molecules get a coarser one, which saves time, and
  // giants one that fits in memory.
  constexpr double finest = 3;
  constexpr double coarsest = 3.5;
  constexpr double usual_points = 40 * 40 * 40;
  constexpr double most_points = 4e6;

  ScoredProblem problem{.links = std::move(links), .least_link_gain = least_gain};
  const Radii radii = radii_of(ligand);
  Layout layout = layout_at(coarsest, receptor, radii, problem);
  const auto spacing_for = [&](double points) {
    return coarsest * std::cbrt(static_cast<double>(volume(layout.box)) / points);
  };
  const double spacing =
      std::max(std::clamp(spacing_for(usual_points), finest, coarsest), spacing_for(most_points));
  if (spacing != coarsest) layout = layout_at(spacing, receptor, radii, problem);
  const Patch<std::uint8_t>& places = layout.places;
  if (places.grid.values.empty()) return problem;

  const double h = layout.lattice.spacing;
  problem.lattice = {layout.lattice.position(places.low), h};
  // Between the grid's points and rotations lies a pose that overlaps less.
  Shapes softer = free_shapes;
  softer.overlap_cost *= 0.8;
  const Grid<Float4> field = field_of(
      receptor, softer, {layout.lattice.position(layout.field.low), h}, layout.field.shape());
  // Reading with the ligand's bare main chain would cost a quarter more, and finds no more.
  for (int c = 0; c < channels - 1; ++c) {
    ScoredProblem::Channel& channel = problem.channels.emplace_back();
    channel.field = Grid<float>(layout.box);
    for_each_point(field.shape, [&](const Int3& t) {
      channel.field[wrap(t + layout.field.low - places.low, layout.box)] += field[t][c];
    });
    for (std::size_t i = 0; i < ligand.weights.size(); ++i) {
      const float weight = free_shapes.weights(ligand.weights[i])[c];
      if (weight != 0) channel.points.push_back({ligand.heavy.atoms[i].position, weight});
    }
    if (c > 0 && channel.points.empty()) problem.channels.pop_back();
  }
  for_each_point(places.grid.shape, [&](const Int3& t) {
    if (places.grid[t] == 0) return;
    problem.places.push_back(static_cast<std::uint32_t>(problem.channels[0].field.index(t)));
  });
  return problem;
}

}  // namespace sixdock::docking
