// What a job concludes.
#include "sixdock/assessment.hpp"

#include "bindings.hpp"

namespace sixdock::python {
namespace {

void bind_assessment(py::module_& module) {
  py::class_<Doubt>(module, "Doubt")
      .def_readonly("kind", &Doubt::kind)
      .def_readonly("value", &Doubt::value)
      .def_readonly("limit", &Doubt::limit)
      .def_property_readonly("subject", [](const Doubt& self) { return to_text(self.subject); })
      .def_property_readonly("text", [](const Doubt& self) { return to_text(self.text); });
  py::class_<Assessment>(module, "Assessment")
      .def_property_readonly("tone", [](const Assessment& self) { return tone_name(self.tone); })
      .def_property_readonly("headline",
                             [](const Assessment& self) { return to_text(self.headline); })
      .def_property_readonly("findings",
                             [](const Assessment& self) { return to_texts(self.findings); })
      .def_readonly("doubts", &Assessment::doubts);
}

const Topic assessment_topic(bind_assessment);

}  // namespace
}  // namespace sixdock::python
