// What a report holds of fitted models: their poses, and the links between them.
#include <optional>

#include "report.hpp"
#include "sixdock/fit/links.hpp"
#include "sixdock/fit/validation.hpp"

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

bool follows(const ResidueFit& one, const ResidueFit& last) {
  const double longest_step = one.number - last.number <= 1 ? 9 : 5;  // Å; any more is a gap.
  return one.chain == last.chain && length(one.position - last.position) < longest_step;
}

/// For each fitted subunit, its unbroken stretches: places in tenths of an Å, and cc in hundredths.
py::list residue_fits(const Validation& validation) {
  py::list subunits;
  for (const std::vector<ResidueFit>& residues : validation.residues) {
    py::list stretches;
    for (auto one = residues.begin(); one != residues.end();) {
      std::vector<long long> places;
      std::vector<long long> scores;
      std::vector<int> numbers;
      const ResidueFit* last = nullptr;
      for (; one != residues.end() && (last == nullptr || follows(*one, *last)); last = &*one++) {
        for (int a = 0; a < 3; ++a) places.push_back(std::llround(one->position[a] * 10));
        scores.push_back(std::llround(one->cc * 100));
        numbers.push_back(one->number);
      }
      stretches.append(py::dict("chain"_a = to_text(last->chain), "numbers"_a = numbers,
                                "places"_a = places, "cc"_a = scores));
    }
    subunits.append(stretches);
  }
  return subunits;
}

void bind_report_fitting(py::module_& module) {
  py::class_<PlacedCopy>(module, "PlacedCopy")
      .def(py::init<std::size_t, Motion, Pieces>(), "model"_a, "motion"_a, "pieces"_a);
  module.def("placed_links", &placed_links, "links"_a, "models"_a, "copies"_a, "touching"_a);
  module.def("residue_fits", &residue_fits, "validation"_a);
  module.def("recorded_pose", &recorded_pose, "motion"_a);
}

const Topic report_fitting_topic(bind_report_fitting);

}  // namespace
}  // namespace sixdock::python
