// The density fit.
#include "problem.hpp"
#include "sixdock/density/files.hpp"
#include "sixdock/density/result.hpp"
#include "sixdock/density/setup.hpp"

namespace sixdock::python {
namespace {

void bind_density(py::module_& module) {
  py::class_<DensityOptions>(module, "DensityOptions")
      .def(py::init())
      .def_readwrite("angle", &DensityOptions::angle)
      .def_readwrite("laplace", &DensityOptions::laplace)
      .def_readwrite("core_weighted", &DensityOptions::core_weighted)
      .def_readwrite("legacy_weights", &DensityOptions::legacy_weights)
      .def_readwrite("resample", &DensityOptions::resample)
      .def_readwrite("resampling_rate", &DensityOptions::resampling_rate)
      .def_readwrite("trim", &DensityOptions::trim)
      .def_readwrite("trimming_cutoff", &DensityOptions::trimming_cutoff)
      .def_readwrite("rotations", &DensityOptions::rotations);
  py::class_<Solution>(module, "Solution")
      .def_readonly("cc", &Solution::cc)
      .def_readonly("rel_z", &Solution::rel_z)
      .def_property_readonly("pose", [](const Solution& self) {
        std::vector<double> all;
        for (const Vec3& v : {self.position, self.rotation.x, self.rotation.y, self.rotation.z}) {
          all.insert(all.end(), {v.x, v.y, v.z});
        }
        return all;
      });
  py::class_<DensityResult>(module, "DensityResult")
      .def_readonly("lcc", &DensityResult::lcc)
      .def_readonly("solutions", &DensityResult::solutions)
      .def(
          "write",
          [](const DensityResult& self, const Path& directory, const Structure& model, int fits,
             const std::string& delimiter) {
            write_results(directory, self, model, fits, delimiter);
          },
          "directory"_a, "model"_a, "fits"_a, "delimiter"_a, WithoutGil());
  bind_problem<DensityProblem>(module, "Density")
      .def("result", &density_result, "partial"_a, WithoutGil());
  module.def(
      "prepared_map",
      [](const Map& map, double resolution, const DensityOptions& options, const py::object& log) {
        return detail::prepared_map(map, resolution, options, to_log(log));
      },
      "map"_a, "resolution"_a, "options"_a, "log"_a, WithoutGil());
  module.def(
      "density_problem",
      [](const Map& prepared, double resolution, const Structure& model,
         const DensityOptions& options, const py::object& log) {
        return detail::problem_on_prepared_map(prepared, resolution, model, options, to_log(log));
      },
      "prepared"_a, "resolution"_a, "model"_a, "options"_a, "log"_a, WithoutGil());
}

const Topic density_topic(bind_density);

}  // namespace
}  // namespace sixdock::python
