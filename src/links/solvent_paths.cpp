#include "links/solvent_paths.hpp"

#include <algorithm>
#include <limits>
#include <queue>

#include "sixdock/detail/boxes.hpp"
#include "sixdock/detail/spheres.hpp"
#include "sixdock/resources.hpp"
#include "structure/residue_kinds.hpp"

namespace sixdock::links {
namespace {

constexpr double grid_step = 1;       // Å
constexpr double probe_radius = 1.4;  // Å. A linker's chain is about as thick as a water.
constexpr double own_room = 4;        // Å that the linked atom itself keeps the solvent away.
constexpr float unreached = std::numeric_limits<float>::infinity();
constexpr std::uint8_t no_move = 255;
/// A path of steps to neighbouring points is at most this many times as long as a straight one.
constexpr double zigzag = 1.13;

enum PointKind : std::uint8_t { enclosed, blocked, solvent };

/// The length of the shortest path of steps, were nothing in the way.
float steps_across(const Int3& d) {
  const int most = std::max({std::abs(d.x), std::abs(d.y), std::abs(d.z)});
  const int least = std::min({std::abs(d.x), std::abs(d.y), std::abs(d.z)});
  const int middle = std::abs(d.x) + std::abs(d.y) + std::abs(d.z) - most - least;
  return static_cast<float>(grid_step * (most + 0.41421 * middle + 0.31783 * least));
}

Int3 nearest_point(const Lattice& lattice, const Vec3& place) {
  const Vec3 p = (place - lattice.origin) / lattice.spacing + Vec3{0.5, 0.5, 0.5};
  return {static_cast<int>(p.x), static_cast<int>(p.y), static_cast<int>(p.z)};
}

}  // namespace

SolventPaths::SolventPaths(const Structure& structure) {
  const Structure solid = detail::dry_heavy_atoms(structure);
  const auto [low, high] = detail::extent(solid);
  const Vec3 rim{8, 8, 8};  // Room for a path round the outermost atom, within a blocked border.
  const Vec3 size = (high - low + rim * 2) / grid_step;
  if (!(size.x * size.y * size.z < 2e9)) {
    throw Error(structure.source + ": it is too large for paths through solvent");
  }
  lattice_ = {low - rim, grid_step};
  const Int3 shape = nearest_point(lattice_, high + rim);
  detail::require_memory(volume(shape) * 10, "use straight distances");
  kinds_ = Grid<std::uint8_t>(shape);
  const detail::Bounds all = detail::all_of(shape);
  for (const detail::Sphere& one : detail::van_der_waals_spheres(solid, lattice_, probe_radius)) {
    for_each_run(one, all,
                 [&](const Int3& at, int count) { std::fill_n(&kinds_[at], count, blocked); });
  }
  detail::for_each_point(shape, [&](const Int3& t) {
    const Int3 to_border = min_each(t, all.high - t);
    if (std::min({to_border.x, to_border.y, to_border.z}) == 0) kinds_[t] = blocked;
  });
  detail::for_each_point({-1, -1, -1}, {1, 1, 1}, [&](const Int3& by) {
    const std::ptrdiff_t offset = (std::ptrdiff_t{by.z} * shape.y + by.y) * shape.x + by.x;
    if (offset != 0) moves_.push_back({by, offset, steps_across(by)});
  });
  flood();
  reached_.assign(kinds_.values.size(), unreached);
  came_by_.resize(kinds_.values.size());
}

/// The solvent is what can be reached from outside, so a closed cavity is not part of it.
void SolventPaths::flood() {
  std::uint8_t* const kinds = kinds_.values.data();
  std::vector<std::size_t> pending{kinds_.index({1, 1, 1})};
  while (!pending.empty()) {
    std::size_t first = pending.back();
    pending.pop_back();
    if (kinds[first] != enclosed) continue;
    std::size_t end = first;
    while (kinds[first - 1] == enclosed) --first;
    while (kinds[end] == enclosed) ++end;
    std::fill(kinds + first, kinds + end, solvent);
    for (const Move& move : moves_) {
      if (move.by.x != 0) continue;
      for (std::size_t at = first - 1 + move.offset; at <= end + move.offset; ++at) {
        const bool starts_run = at == first - 1 + move.offset || kinds[at - 1] != enclosed;
        if (kinds[at] == enclosed && starts_run) pending.push_back(at);
      }
    }
  }
}

Exits SolventPaths::exits(const Atom& atom, detail::Residue residue) const {
  // A model may lack a side chain. That would reach this much farther than the atoms that it has.
  constexpr double unmodelled_reach = 2;
  const bool is_stub =
      residue.size() <= 5 && atom.residue_name != "GLY" && atom.residue_name != "ALA";
  const double reach = probe_radius + grid_step + (is_stub ? unmodelled_reach : 0);
  Exits found{atom.position, {}};
  for (const Atom& own : residue) {
    if (own.name == "N" || own.name == "C" || own.name == "O" || own.atomic_number == 1) continue;
    const detail::Sphere sphere{(own.position - lattice_.origin) / grid_step,
                                (van_der_waals_radius(own.atomic_number) + reach) / grid_step};
    for_each_run(sphere, detail::all_of(kinds_.shape), [&](const Int3& first, int count) {
      for (std::size_t at = kinds_.index(first); count > 0; --count, ++at) {
        if (kinds_.values[at] == solvent) found.points.push_back(static_cast<std::uint32_t>(at));
      }
    });
  }
  std::ranges::sort(found.points);
  found.points.erase(std::unique(found.points.begin(), found.points.end()), found.points.end());
  return found;
}

// An A* search. The way into and out of the solvent is measured in steps too, so that the estimate
// of what is left never overshoots.
double SolventPaths::shortest(const Exits& from, const Exits& to, double limit) {
  detail::allow_interruption();
  if (from.points.empty() || to.points.empty()) return unreached;
  const Int3 start = nearest_point(lattice_, from.start);
  const Int3 goal = nearest_point(lattice_, to.start);
  const double most_steps = zigzag * limit + 2 * grid_step;
  using Entry = std::pair<float, std::uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  const auto reach = [&](std::uint32_t point, const Int3& t, float length, std::uint8_t move) {
    const float whole = length + steps_across(goal - t);
    if (whole > most_steps) return;
    if (reached_[point] == unreached) touched_.push_back(point);
    reached_[point] = length;
    came_by_[point] = move;
    // Of the many paths that are equally short, that which has got farthest goes on.
    queue.emplace(whole - length * 1e-3F, point);
  };
  for (const std::uint32_t point : std::exchange(touched_, {})) reached_[point] = unreached;
  for (const std::uint32_t point : from.points) {
    reach(point, kinds_.point(point), steps_across(kinds_.point(point) - start), no_move);
  }
  while (!queue.empty()) {
    const std::uint32_t point = queue.top().second;
    queue.pop();
    const float length = reached_[point];
    if (length < 0) continue;
    if (std::ranges::binary_search(to.points, point)) return pulled_taut(from, to, point);
    reached_[point] = -1;  // Done with.
    const Int3 t = kinds_.point(point);
    for (std::size_t m = 0; m < moves_.size(); ++m) {
      const Move& move = moves_[m];
      const auto next = static_cast<std::uint32_t>(point + move.offset);
      if (kinds_.values[next] != solvent || length + move.length >= reached_[next] - 1e-3F)
        continue;
      reach(next, t + move.by, length + move.length, static_cast<std::uint8_t>(m));
    }
  }
  return unreached;
}

/// The length of the path that ends at `last`, with every corner cut that can be. It may pass
/// through the room that the linked atoms take.
double SolventPaths::pulled_taut(const Exits& from, const Exits& to, std::uint32_t last) const {
  std::vector<Vec3> path{to.start, position(last)};
  for (std::uint32_t at = last; came_by_[at] != no_move; path.push_back(position(at))) {
    at = static_cast<std::uint32_t>(at - moves_[came_by_[at]].offset);
  }
  path.push_back(from.start);
  const auto is_at_end = [&](const Vec3& place) {
    return length(place - to.start) <= own_room || length(place - from.start) <= own_room;
  };
  const auto is_clear = [&](const Vec3& a, const Vec3& b) {
    const int steps = static_cast<int>(length(b - a) / grid_step) + 1;
    for (int step = 1; step < steps; ++step) {
      const Vec3 place = a + (b - a) * step / steps;
      if (kinds_[nearest_point(lattice_, place)] != solvent && !is_at_end(place)) return false;
    }
    return true;
  };
  std::vector<double> lengths(path.size(), unreached);
  lengths[0] = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double by_line = lengths[j] + length(path[i] - path[j]);
      if (by_line < lengths[i] && (j + 1 == i || is_clear(path[j], path[i]))) lengths[i] = by_line;
    }
  }
  return lengths.back();
}

}  // namespace sixdock::links
