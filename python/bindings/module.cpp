// sixdock._core itself: errors, back ends and input files.
#include <exception>
#include <optional>
#include <system_error>
#include <tuple>

#include "bindings.hpp"
#include "sixdock/delimiter.hpp"
#include "sixdock/map.hpp"
#include "sixdock/plddt.hpp"
#include "sixdock/restraints.hpp"
#include "sixdock/version.hpp"

namespace sixdock::python {
namespace {

const char* kind_name(Error::Kind kind) {
  if (kind == Error::Kind::memory) return "memory";
  return kind == Error::Kind::device ? "device" : "input";
}

void bind_errors(py::module_& module) {
  static const py::handle error_type = py::exception<Error>(module, "Error").release();
  error_type.attr("kind") = kind_name(Error::Kind::input);
  error_type.doc() = "Something that you can put right. `kind` is 'input', 'memory' or 'device'.";
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const Error& error) {
      const py::object raised = error_type(to_text(error.what()));
      raised.attr("kind") = kind_name(error.kind);
      py::set_error(error_type, raised);
    } catch (const std::system_error& error) {  // A file or a thread was refused.
      py::set_error(PyExc_OSError, to_text(error.what()));
    }
  });
}

void bind_backends(py::module_& module) {
  py::class_<OpenBackend>(module, "Backend")
      .def_property_readonly("description", [](const OpenBackend& self) {
        return to_text(self.backend->description());
      });
  module.def(
      "open_backend", [](const std::string& name) { return OpenBackend{open_backend(name)}; },
      "name"_a, WithoutGil());
  module.def("available_cores", &available_cores);
  module.def("require_delimiter", &require_delimiter);
}

void bind_inputs(py::module_& module) {
  py::class_<Structure>(module, "Structure").def("__len__", [](const Structure& self) {
    return self.atoms.size();
  });
  py::class_<Lattice>(module, "Lattice")
      .def_readonly("spacing", &Lattice::spacing)
      .def_property_readonly("origin", [](const Lattice& self) {
        return std::tuple(self.origin.x, self.origin.y, self.origin.z);
      });
  py::class_<Map>(module, "Map").def_readonly("lattice", &Map::lattice);
  py::class_<Restraint>(module, "Restraint")
      .def_readonly("min_distance", &Restraint::min_distance)
      .def_readonly("max_distance", &Restraint::max_distance)
      .def_property_readonly("label", [](const Restraint& self) { return to_text(self.label); });
  module.def("write_structure", &write_structure, "path"_a, "structure"_a, WithoutGil());
  module.def(
      "read_structure",
      [](const Path& path, const py::object& log) { return read_structure(path, to_log(log)); },
      "path"_a, "log"_a, WithoutGil());
  module.def("select_chains", &select_chains, "structure"_a, "chains"_a, WithoutGil());
  module.def(
      "select_by_plddt",
      [](const Structure& model, double least, const py::object& log) {
        return select_by_plddt(model, least, to_log(log));
      },
      "model"_a, "least"_a, "log"_a, WithoutGil());
  module.def(
      "read_map",
      [](const Path& path, std::optional<double> voxel_size, const py::object& log) {
        return read_map(path, voxel_size, to_log(log));
      },
      "path"_a, "voxel_size"_a, "log"_a, WithoutGil());
  module.def(
      "read_restraints",
      [](const Path& path, const Structure& receptor, const Structure& ligand, bool skip_missing,
         const py::object& log, double least_max_distance) {
        return read_restraints(
            path, receptor, ligand,
            {.skip_missing = skip_missing, .least_max_distance = least_max_distance}, to_log(log));
      },
      "path"_a, "receptor"_a, "ligand"_a, "skip_missing"_a, "log"_a,
      "least_max_distance"_a = RestraintFileOptions{}.least_max_distance, WithoutGil());
}

}  // namespace
}  // namespace sixdock::python

PYBIND11_MODULE(_core, module) {
  module.attr("version") = sixdock::version;
  sixdock::python::bind_errors(module);
  sixdock::python::bind_backends(module);
  sixdock::python::bind_inputs(module);
  for (const auto bind : sixdock::python::Topic::all()) bind(module);
  sixdock::python::bind_pickling();
}
