// The density fit.
#include "problem.hpp"
#include "sixdock/density/files.hpp"
#include "sixdock/density/result.hpp"
#include "sixdock/density/setup.hpp"

namespace sixdock::python {
namespace {

void bind_solution(py::module_& module) {
  py::class_<Motion>(module, "Motion").def(py::init());
  py::class_<Solution>(module, "Solution")
      .def(py::init([](double cc, double rel_z, const Xyz& position,
                       const std::array<Xyz, 3>& rows) {
             return Solution{.cc = cc,
                             .rel_z = rel_z,
                             .position = from_xyz(position),
                             .rotation = {from_xyz(rows[0]), from_xyz(rows[1]), from_xyz(rows[2])}};
           }),
           "cc"_a, "rel_z"_a, "position"_a, "rotation"_a)
      .def_readonly("cc", &Solution::cc)
      .def_readonly("rel_z", &Solution::rel_z)
      .def_readonly("llg", &Solution::llg)
      .def_property_readonly("position", [](const Solution& self) { return to_xyz(self.position); })
      .def_property_readonly("rotation",
                             [](const Solution& self) {
                               return std::array{to_xyz(self.rotation.x), to_xyz(self.rotation.y),
                                                 to_xyz(self.rotation.z)};
                             })
      .def(
          "motion_of",
          [](const Solution& self, const Structure& model) {
            return motion_to(centre(model), self.position, self.rotation);
          },
          "model"_a);
  module.def("moved", &moved, "structure"_a, "motion"_a);
  module.def(
      "solutions_text",
      [](const std::vector<Solution>& solutions, const std::string& delimiter) {
        return py::bytes(solutions_text(solutions, delimiter));
      },
      "solutions"_a, "delimiter"_a);
}

void bind_density(py::module_& module) {
  py::class_<MapOptions>(module, "MapOptions")
      .def(py::init())
      .def_readwrite("resample", &MapOptions::resample)
      .def_readwrite("resampling_rate", &MapOptions::resampling_rate)
      .def_readwrite("trim", &MapOptions::trim)
      .def_readwrite("trimming_cutoff", &MapOptions::trimming_cutoff);
  py::class_<DensityOptions>(module, "DensityOptions")
      .def(py::init())
      .def_readwrite("angle", &DensityOptions::angle)
      .def_readwrite("laplace", &DensityOptions::laplace);
  bind_solution(module);
  bind_problem<DensityProblem>(module, "Density");
  bind_problem<ScoredProblem>(module, "Scored");
  py::class_<TargetMap>(module, "TargetMap").doc() = "A map made ready for plain scans.";
  module.def(
      "target_map",
      [](const Map& map, double resolution, const MapOptions& options, const py::object& log) {
        return target_map(map, resolution, options, to_log(log));
      },
      "map"_a, "resolution"_a, "options"_a, "log"_a, WithoutGil());
}

const Topic density_topic(bind_density);

}  // namespace
}  // namespace sixdock::python
