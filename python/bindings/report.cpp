// What a report needs of structures, maps and results, in the layout of docs/reports.md.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <tuple>
#include <utility>

#include "bindings.hpp"
#include "sixdock/density/result.hpp"
#include "sixdock/detail/residues.hpp"
#include "sixdock/fitting/links.hpp"
#include "sixdock/interaction/result.hpp"

namespace sixdock::python {
namespace {

using Point = std::array<double, 3>;
using Pose = std::array<double, 12>;  // A rotation by rows, then a shift.

Point point(const Vec3& v) {
  return {std::round(v.x * 100) / 100, std::round(v.y * 100) / 100, std::round(v.z * 100) / 100};
}

Pose to_pose(const Motion& motion) {
  Pose pose{};
  for (int i = 0; i < 12; ++i)
    pose[i] = i < 9 ? motion.rotation[i / 3][i % 3] : motion.shift[i - 9];
  return pose;
}

Motion to_motion(const Pose& p) {
  return {{{p[0], p[1], p[2]}, {p[3], p[4], p[5]}, {p[6], p[7], p[8]}}, {p[9], p[10], p[11]}};
}

/// Such as "A LYS 27".
std::string residue_label(const Atom& atom) {
  const std::string& chain = atom.chain.empty() ? atom.segment : atom.chain;
  return chain + (chain.empty() ? "" : " ") + atom.residue_name + " " +
         detail::residue_number_text(atom);
}

/// The atom that a backbone passes through, if the residue has one.
const Atom* guide_of(const detail::Residue& residue) {
  for (const char* name : {"CA", "C4'", "P"}) {
    for (const Atom& atom : residue) {
      const bool is_ion_or_cofactor = atom.name == "CA" ? atom.atomic_number != 6 : atom.hetero;
      if (atom.name == name && !is_ion_or_cofactor) return &atom;
    }
  }
  return nullptr;
}

/// Unbroken stretches of backbone. A heavy atom outside any polymer is a stretch by itself.
std::vector<std::vector<Vec3>> stretches_of(const Structure& structure) {
  std::vector<std::vector<Vec3>> all;
  const Atom* last = nullptr;
  for (const detail::Residue& residue : detail::residues(structure)) {
    const Atom* guide = guide_of(residue);
    if (guide != nullptr) {
      const double longest_step = guide->name == "CA" ? 5 : 9;
      const bool goes_on = last != nullptr && last->chain == guide->chain &&
                           length(guide->position - last->position) < longest_step;
      (goes_on ? all.back() : all.emplace_back()).push_back(guide->position);
    } else if (residue.front().residue_name != "HOH") {
      for (const Atom& atom : residue) {
        if (atom.atomic_number > 1) all.push_back({atom.position});
      }
    }
    last = guide;
  }
  if (all.empty()) {
    for (const Atom& atom : structure.atoms) all.push_back({atom.position});
  }
  return all;
}

py::dict backbone(const Structure& structure) {
  constexpr std::size_t most_points = 50'000;
  const auto stretches = stretches_of(structure);
  std::size_t points = 0;
  for (const auto& stretch : stretches) points += stretch.size();
  const std::size_t step = points / most_points + 1;
  std::vector<std::vector<long long>> kept;
  std::size_t seen = 0;
  for (const auto& stretch : stretches) {
    std::vector<long long> tenths;
    for (const Vec3& p : stretch) {
      if (seen++ % step != 0) continue;
      for (int a = 0; a < 3; ++a) tenths.push_back(std::llround(p[a] * 10));
    }
    if (!tenths.empty()) kept.push_back(std::move(tenths));
  }
  return py::dict("name"_a = to_text(structure.source), "centre"_a = point(centre(structure)),
                  "backbone"_a = kept);
}

/// The box of the values above `floor`, on at most a million voxels. Each is the fold, by `join`
/// and from zero, of a cube of the grid's.
template <class T, class Join>
Map coarsened(const Grid<T>& grid, const Lattice& lattice, T floor, int margin, Join join) {
  const Int3 one{1, 1, 1};
  Int3 low = grid.shape;
  Int3 high = -one;
  detail::for_each_point(grid.shape, [&](const Int3& t) {
    if (grid[t] > floor) std::tie(low, high) = std::pair(min_each(low, t), max_each(high, t));
  });
  if (high.x < 0) return {};
  low = max_each(low - one * margin, Int3{});
  high = min_each(high + one * margin, grid.shape - one);
  const Int3 span = high - low;
  int step = 1;
  const auto shape = [&] { return Int3{span.x / step, span.y / step, span.z / step} + one; };
  while (volume(shape()) > 1'000'000) ++step;
  Map coarse{Grid<float>(shape()),
             {lattice.position(low) + to_vec3(one) * ((step - 1) * lattice.spacing / 2),
              lattice.spacing * step}};
  detail::for_each_point(Int3{1, span.y + 1, span.z + 1}, [&](const Int3& row) {
    const T* from = &grid[low + row];
    float* to = &coarse.grid[{0, row.y / step, row.z / step}];
    for (int x = 0; x <= span.x; x += step, ++to) {
      for (int i = x; i < std::min(x + step, span.x + 1); ++i) *to = join(*to, from[i]);
    }
  });
  return coarse;
}

/// A byte b stands for the value base + b * unit.
py::dict in_bytes(const Map& map, double base, double unit, double scale = 1) {
  std::string bytes(map.grid.values.size(), 0);
  std::ranges::transform(map.grid.values, bytes.begin(), [&](double value) {
    const double steps = (value * scale - base) / unit + 0.5;
    return static_cast<char>(steps >= 1 ? static_cast<int>(std::min(steps, 255.0)) : 0);
  });
  const auto [x, y, z] = map.grid.shape;
  return py::dict("shape"_a = std::array{x, y, z}, "origin"_a = point(map.lattice.origin),
                  "spacing"_a = map.lattice.spacing, "base"_a = base, "unit"_a = unit,
                  "values"_a = py::bytes(bytes));
}

float highest(const std::vector<float>& values) {
  float top = 0;
  for (const float value : values) top = value > top && std::isfinite(value) ? value : top;
  return top;
}

py::dict coarse_density(const Map& map) {
  Map sums;
  {
    const py::gil_scoped_release released;
    sums = coarsened(map.grid, map.lattice, highest(map.grid.values) / 10, 3, std::plus<float>());
  }
  const double to_mean = std::pow(map.lattice.spacing / sums.lattice.spacing, 3);
  const double top = highest(sums.grid.values) * to_mean;
  return in_bytes(sums, 0, top > 0 ? top / 255 : 1, to_mean);
}

py::dict coarse_space(const InteractionResult& result) {
  const int base = std::max(static_cast<int>(detail::most_met(result)) - 255, 0);
  const auto larger = [](float a, float b) { return std::max(a, b); };
  return in_bytes(
      coarsened(result.space, result.lattice, static_cast<std::int16_t>(base), 0, larger), base, 1);
}

/// By how many Å the distance lies outside the bounds of a restraint or a link.
template <class Bounds>
double miss(const Bounds& bounds, const Vec3& a, const Vec3& b) {
  const double distance = length(a - b);
  return std::max({bounds.min_distance - distance, distance - bounds.max_distance, 0.0});
}

/// Without compatible sets, the complexes that meet the most decide.
const char* verdict_on(const InteractionResult& result, std::size_t restraint) {
  if (result.at_least[0] == 0) return "untested";
  if (result.findings && !result.findings->sets.empty()) {
    const Verdict verdict = result.findings->verdicts[restraint];
    if (verdict == Verdict::kept) return "kept";
    return verdict == Verdict::alternative ? "alternative" : "rejected";
  }
  const double missed = result.violated[detail::most_met(result)][restraint];
  if (missed == 0) return "kept";
  return missed == 1 ? "rejected" : "undecided";
}

py::list sets_of(const Findings& findings) {
  constexpr std::size_t most_sets = 10;
  py::list all;
  for (const CompatibleSet& set : findings.sets) {
    if (all.size() == most_sets) break;
    std::vector<std::array<Point, 2>> ends;
    for (const Restraint& restraint : findings.restraints) {
      const AtomPair pair = std::ranges::min(restraint.pairs, {}, [&](const AtomPair& p) {
        const Vec3 moved = set.pose(p.ligand);
        return std::pair(miss(restraint, p.receptor, moved), length(p.receptor - moved));
      });
      ends.push_back({point(pair.receptor), point(set.pose(pair.ligand))});
    }
    all.append(py::dict("members"_a = set.members, "complexes"_a = set.count,
                        "spread"_a = set.spread, "pose"_a = to_pose(set.pose),
                        "least_miss"_a = set.least_miss, "ends"_a = ends));
  }
  return all;
}

py::list contacts_of(const Structure& molecule, const std::vector<ResidueContacts>& contacts) {
  py::list all;
  for (const ResidueContacts& residue : contacts) {
    if (residue.at_best == 0) continue;
    const Atom& atom = molecule.atoms[residue.atom];
    all.append(py::dict("residue"_a = to_text(residue_label(atom)), "contacts"_a = residue.at_best,
                        "in_interface"_a = residue.in_interface(), "at"_a = point(atom.position)));
  }
  return all;
}

/// Of the levels from 1 up that have complexes: the highest dozen, and a dozen spread below those.
py::list violations_of(const InteractionResult& result) {
  constexpr std::size_t dozen = 12;
  const std::size_t best = detail::most_met(result);
  const std::size_t step = std::max<std::size_t>((best - 1) / dozen, 1);
  py::list all;
  for (std::size_t k = 1; k <= best; ++k) {
    if (k + dozen <= best && (k - 1) % step != 0) continue;
    all.append(py::dict("level"_a = k, "missed"_a = result.violated[k]));
  }
  return all;
}

py::dict interaction_facts(const InteractionResult& result,
                           const std::vector<const Restraint*>& restraints) {
  if (restraints.size() != result.z_score.size())
    throw Error("these are another search's restraints");
  py::list rows;
  for (std::size_t i = 0; i < restraints.size(); ++i) {
    const Restraint& one = *restraints[i];
    const AtomPair& pair = one.pairs.at(0);
    rows.append(py::dict("label"_a = to_text(one.label),
                         "range"_a = std::array{one.min_distance, one.max_distance},
                         "ends"_a = std::array{point(pair.receptor), point(pair.ligand)},
                         "z_score"_a = result.z_score[i], "verdict"_a = verdict_on(result, i)));
  }
  py::dict facts("at_least"_a = result.at_least, "restraints"_a = rows,
                 "violations"_a = violations_of(result), "space"_a = coarse_space(result),
                 "spacing"_a = result.lattice.spacing);
  if (const auto& found = result.findings) {
    facts["sets"] = sets_of(*found);
    if (found->receptor_contacts.empty()) return facts;
    facts["contacts"] =
        py::dict("cutoff"_a = found->cutoff,
                 "receptor"_a = contacts_of(found->receptor, found->receptor_contacts),
                 "ligand"_a = contacts_of(found->ligand, found->ligand_contacts));
  }
  return facts;
}

using Copy = std::pair<std::size_t, Pose>;  // The index of a model, and where it is.

struct Span {
  std::array<LinkEnd, 2> ends;
  std::array<std::size_t, 2> copies{};
  std::array<Vec3, 2> places;
  std::pair<double, double> miss_and_length;
};

/// The pair of atoms, in two different copies, that comes nearest to meeting the link.
std::optional<Span> best_span(const Link& link, const std::vector<Copy>& copies) {
  std::optional<Span> best;
  for (const auto& [first, second] : link.pairs) {
    for (std::size_t i = 0; i < copies.size(); ++i) {
      if (copies[i].first != first.model) continue;
      const Vec3 a = to_motion(copies[i].second)(first.position);
      for (std::size_t j = 0; j < copies.size(); ++j) {
        if (j == i || copies[j].first != second.model) continue;
        const Vec3 b = to_motion(copies[j].second)(second.position);
        const Span span{{first, second}, {i, j}, {a, b}, {miss(link, a, b), length(a - b)}};
        if (!best || span.miss_and_length < best->miss_and_length) best = span;
      }
    }
  }
  return best;
}

std::string label_of(const LinkEnd& end, const std::vector<const Structure*>& models) {
  const std::vector<Atom>& atoms = models.at(end.model)->atoms;
  const auto atom = std::ranges::find(atoms, end.position, &Atom::position);
  return atom == atoms.end() ? "?" : residue_label(*atom) + " " + atom->name;
}

/// With `touching`, only the links of that model.
py::list placed_links(const std::vector<const Link*>& links,
                      const std::vector<const Structure*>& models, const std::vector<Copy>& copies,
                      std::optional<std::size_t> touching) {
  py::list all;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Link& link = *links[i];
    if (link.is_internal() || (touching && !link.touches(*touching))) continue;
    const std::optional<Span> span = best_span(link, copies);
    if (!span) continue;
    const auto [missed_by, distance] = span->miss_and_length;
    all.append(py::dict("number"_a = i + 1,
                        "label"_a = to_text(label_of(span->ends[0], models) + " - " +
                                            label_of(span->ends[1], models)),
                        "range"_a = std::array{link.min_distance, link.max_distance},
                        "length"_a = distance, "met"_a = missed_by == 0, "copies"_a = span->copies,
                        "ends"_a = std::array{point(span->places[0]), point(span->places[1])}));
  }
  return all;
}

void bind_report(py::module_& module) {
  module.def("backbone", &backbone, "structure"_a);
  module.def("coarse_density", &coarse_density, "map"_a);
  module.def("interaction_facts", &interaction_facts, "result"_a, "restraints"_a);
  module.def("placed_links", &placed_links, "links"_a, "models"_a, "copies"_a, "touching"_a);
  module.def(
      "pose_of", [](const Solution& solution) { return to_pose(solution.motion); }, "solution"_a);
}

const Topic topic(bind_report);

}  // namespace
}  // namespace sixdock::python
