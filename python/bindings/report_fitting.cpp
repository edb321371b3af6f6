// What a report holds of fitted models: their poses, and the links between them.
#include <optional>

#include "report.hpp"
#include "sixdock/fit/links.hpp"

namespace sixdock::python {
namespace {

/// With `touching`, only the links of that model.
py::list placed_links(const std::vector<const Restraint*>& links,
                      const std::vector<const Structure*>& models,
                      const std::vector<PlacedCopy>& copies, std::optional<std::size_t> touching) {
  const auto label = [&](const RestraintEnd& end) {
    const Atom& atom = models.at(end.model)->atoms.at(end.atom);
    return residue_label(atom) + " " + atom.name;
  };
  py::list all;
  for (std::size_t i = 0; i < links.size(); ++i) {
    const Restraint& link = *links[i];
    if (holds_within_a_model(link) || (touching && !link.touches(*touching))) continue;
    const std::optional<LinkSpan> span = best_span(link, copies);
    if (!span) continue;
    const auto& [first, second] = span->ends;
    all.append(
        py::dict("number"_a = i + 1, "label"_a = to_text(label(first) + " - " + label(second)),
                 "range"_a = std::array{link.min_distance, link.max_distance},
                 "length"_a = span->length, "met"_a = span->miss == 0, "copies"_a = span->copies,
                 "ends"_a = std::array{point(first), point(second)}));
  }
  return all;
}

void bind_report_fitting(py::module_& module) {
  py::class_<PlacedCopy>(module, "PlacedCopy")
      .def(py::init<std::size_t, Motion>(), "model"_a, "motion"_a);
  module.def("placed_links", &placed_links, "links"_a, "models"_a, "copies"_a, "touching"_a);
  module.def("recorded_pose", &recorded_pose, "motion"_a);
}

const Topic report_fitting_topic(bind_report_fitting);

}  // namespace
}  // namespace sixdock::python
