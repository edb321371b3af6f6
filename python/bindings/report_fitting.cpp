// What a report holds of fitted models: their poses, and the links between them.
#include <algorithm>
#include <optional>
#include <utility>

#include "report.hpp"
#include "sixdock/density/result.hpp"
#include "sixdock/fitting/links.hpp"

namespace sixdock::python {
namespace {

Motion to_motion(const Pose& p) {
  return {{{p[0], p[1], p[2]}, {p[3], p[4], p[5]}, {p[6], p[7], p[8]}}, {p[9], p[10], p[11]}};
}

/// By how many Å the distance lies outside the bounds of a link.
double miss(const Link& bounds, const Vec3& a, const Vec3& b) {
  const double distance = length(a - b);
  return std::max({bounds.min_distance - distance, distance - bounds.max_distance, 0.0});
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

void bind_report_fitting(py::module_& module) {
  module.def("placed_links", &placed_links, "links"_a, "models"_a, "copies"_a, "touching"_a);
  module.def(
      "pose_of", [](const Solution& solution) { return to_pose(solution.motion); }, "solution"_a);
}

const Topic report_fitting_topic(bind_report_fitting);

}  // namespace
}  // namespace sixdock::python
