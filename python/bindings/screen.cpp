// Screens.
#include "sixdock/fit/screen.hpp"

#include "bindings.hpp"
#include "work.hpp"

namespace sixdock::python {
namespace {

/// open(i) gives a model's key and its reader. That gives the atoms, or why there are none.
LibraryModel opened_by(const py::function& open, std::size_t index) {
  const py::gil_scoped_acquire gil;
  const py::tuple opened = open(index);
  const std::shared_ptr<py::object> read(new py::object(opened[1]), [](py::object* last) {
    const py::gil_scoped_acquire again;
    delete last;
  });
  return {opened[0].cast<std::string>(), [read] {
            const py::gil_scoped_acquire again;
            const py::object atoms = (*read)();
            if (py::isinstance<py::bytes>(atoms)) throw Error(atoms.cast<std::string>());
            return atoms.cast<Structure>();
          }};
}

ScreenResult screen_of(const PreparedMap& map, std::vector<std::string> names,
                       const py::function& open, const py::function& watch,
                       const SearchOptions& options, const Constraints& constraints,
                       const OpenBackend& on, const py::object& log, const py::object& store) {
  const Library library{std::move(names), [&](std::size_t i) { return opened_by(open, i); },
                        [&](const ScreenStep& step) {
                          const py::gil_scoped_acquire gil;
                          watch(ScreenStep(step));
                        }};
  return screen(map, library, options, constraints, on.backend, to_log(log), to_store(store));
}

void bind_screen(py::module_& module) {
  py::class_<Screened>(module, "Screened")
      .def_readonly("is_coarse", &Screened::is_coarse)
      .def_property_readonly("misfits", [](const Screened& self) { return to_text(self.misfits); })
      .def_readonly("pieces", &Screened::pieces)
      .def_readonly("best", &Screened::best)
      .def_readonly("confidence", &Screened::confidence)
      .def_readonly("atoms", &Screened::atoms);
  py::class_<ScreenRow>(module, "ScreenRow")
      .def_property_readonly("model", [](const ScreenRow& self) { return py::bytes(self.model); })
      .def_readonly("index", &ScreenRow::index)
      .def_readonly("key", &ScreenRow::key)
      .def_readonly("fit", &ScreenRow::fit)
      .def_property_readonly("error", [](const ScreenRow& self) { return to_text(self.error); })
      .def_readonly("e_value", &ScreenRow::e_value)
      .def_readonly("is_match", &ScreenRow::is_match)
      .def(
          "renamed",
          [](ScreenRow self, const py::bytes& model) {
            self.model = model;
            return self;
          },
          "model"_a);
  py::class_<ScreenStep>(module, "ScreenStep")
      .def_property_readonly(
          "is_glance", [](const ScreenStep& self) { return self.stage == ScreenStage::glance; })
      .def_property_readonly(
          "is_follow_up",
          [](const ScreenStep& self) { return self.stage == ScreenStage::follow_up; })
      .def_readonly("done", &ScreenStep::done)
      .def_readonly("total", &ScreenStep::total)
      .def_readonly("row", &ScreenStep::row)
      .def_readonly("is_recalled", &ScreenStep::is_recalled);
  py::class_<ScreenResult>(module, "ScreenResult")
      .def_property_readonly("rows", [](const ScreenResult& self) { return self.rows; })
      .def("take_map", [](ScreenResult& self) { return std::exchange(self.map, std::nullopt); })
      .def_readonly("answer", &ScreenResult::answer)
      .def_readonly("assessment", &ScreenResult::assessment)
      .def_property_readonly("verdict", &ScreenResult::verdict);
  module.def("screen", &screen_of, "map"_a, "names"_a, "open"_a, "watch"_a, "options"_a,
             "constraints"_a, "backend"_a, "log"_a, "store"_a, WithoutGil());
  module.def("screen_result", &screen_result, "rows"_a, "calibration"_a);
  module.def("add_screen", &add_screen, "files"_a, "result"_a, "delimiter"_a, WithoutGil());
  module.def("add_fit", &add_fit, "files"_a, "stem"_a, "model"_a, "solution"_a, "as_mmcif"_a,
             WithoutGil());
}

const Topic screen_topic(bind_screen);

}  // namespace
}  // namespace sixdock::python
