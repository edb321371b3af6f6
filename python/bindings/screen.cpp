// Screens.
#include "sixdock/fit/screen.hpp"

#include "bindings.hpp"

namespace sixdock::python {
namespace {

void bind_screen(py::module_& module) {
  py::class_<Screened>(module, "Screened")
      .def(py::init<Solution, Confidence, std::size_t, Pieces, std::string, bool,
                    std::vector<Region>>(),
           "best"_a, "confidence"_a, "atoms"_a, "pieces"_a, "misfits"_a, "is_coarse"_a = false,
           "sites"_a = std::vector<Region>())
      .def_readonly("sites", &Screened::sites)
      .def_readonly("is_coarse", &Screened::is_coarse)
      .def_readonly("misfits", &Screened::misfits)
      .def_readonly("pieces", &Screened::pieces)
      .def_readonly("best", &Screened::best)
      .def_readonly("confidence", &Screened::confidence)
      .def_readonly("atoms", &Screened::atoms);
  py::class_<Screener>(module, "Screener")
      .def(py::init([](const PreparedMap& map, const SearchOptions& options,
                       const Constraints& constraints, const OpenBackend& on,
                       const py::object& log) {
             const py::gil_scoped_release released;
             Screener screener(map, options, constraints, to_log(log));
             screener.require_room(*on.backend);
             return screener;
           }),
           "map"_a, "options"_a, "constraints"_a, "backend"_a, "log"_a)
      .def(
          "glance",
          [](const Screener& self, const Structure& model, const OpenBackend& on) {
            return self.glance(model, on.backend);
          },
          "model"_a, "backend"_a, WithoutGil())
      .def(
          "fit",
          [](const Screener& self, const Structure& model, const OpenBackend& on, int threads,
             bool may_go_finer) { return self.fit(model, on.backend, threads, may_go_finer); },
          "model"_a, "backend"_a, "threads"_a, "may_go_finer"_a, WithoutGil());
  py::class_<ScreenRow>(module, "ScreenRow")
      .def(py::init<std::string, std::optional<Screened>, std::string, std::optional<double>,
                    bool>(),
           "model"_a, "fit"_a, "error"_a, "e_value"_a, "is_match"_a);
  module.def("add_screen", &add_screen, "files"_a, "rows"_a, "delimiter"_a, WithoutGil());
  module.def("add_fit", &add_fit, "files"_a, "stem"_a, "model"_a, "solution"_a, "as_mmcif"_a,
             WithoutGil());
}

const Topic screen_topic(bind_screen);

}  // namespace
}  // namespace sixdock::python
