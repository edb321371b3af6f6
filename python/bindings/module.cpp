// sixdock._core itself: errors, back ends and input files.
#include <chrono>
#include <exception>
#include <optional>
#include <system_error>
#include <tuple>
#include <variant>

#include "bindings.hpp"
#include "sixdock/delimiter.hpp"
#include "sixdock/gzip.hpp"
#include "sixdock/interruption.hpp"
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
  module.def("option", &option, "keyword"_a, "flag"_a = "");
  module.def("is_command", [] { return names_options_by_flag; });
  module.def("become_command", [] { names_options_by_flag = true; });
}

unsigned long main_thread = 0;

/// Runs Python's signal handlers, so that Ctrl-C comes back as an exception. Only the main thread
/// has any, and it waits for the GIL to run them, so it does that only now and then.
void heed_signals() {
  if (PyThread_get_thread_ident() != main_thread) return;
  using Clock = std::chrono::steady_clock;
  static Clock::time_point next;
  if (Clock::now() < next) return;
  const py::gil_scoped_acquire gil;
  next = Clock::now() + std::chrono::milliseconds(50);
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

void let_signals_interrupt() {
  const py::object thread = py::module_::import("threading").attr("main_thread")();
  main_thread = thread.attr("ident").cast<unsigned long>();
  interruption_check = heed_signals;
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
  py::class_<Map>(module, "Map")
      .def_readonly("lattice", &Map::lattice)
      .def_property_readonly("shape", [](const Map& self) {
        return std::tuple(self.grid.shape.x, self.grid.shape.y, self.grid.shape.z);
      });
  py::class_<FileContent>(module, "FileContent")
      .def(py::init([](std::string name, const py::bytes& content, std::string line_word) {
             FileContent made(std::move(name), std::string_view(content));
             made.line_word = std::move(line_word);
             return made;
           }),
           "name"_a, "content"_a, "line_word"_a = "line", py::keep_alive<1, 3>())
      .def_static(
          "in_pieces",
          [](std::string name, const py::function& next_piece, std::optional<std::size_t> size) {
            const auto next = [next_piece = py::handle(next_piece)] {
              const py::gil_scoped_acquire gil;
              return next_piece().cast<std::string>();
            };
            return FileContent(std::move(name), next, size);
          },
          "name"_a, "next_piece"_a, "size"_a, py::keep_alive<0, 2>());
  module.def(
      "unpacked",
      [](const FileContent& file, std::size_t most) { return py::bytes(unpacked(file, most)); },
      "file"_a, "most"_a);
  module.def("write_structure", &write_structure, "path"_a, "structure"_a, WithoutGil());
  py::class_<StructureFileOptions>(module, "StructureFileOptions")
      .def(py::init())
      .def_readwrite("keep_solvent", &StructureFileOptions::keep_solvent)
      .def_readwrite("all_models", &StructureFileOptions::all_models);
  module.def(
      "read_structure",
      [](const File& file, const StructureFileOptions& options, const py::object& log) {
        return std::visit([&](auto& from) { return read_structure(from, to_log(log), options); },
                          file);
      },
      "file"_a, "options"_a, "log"_a, WithoutGil());
  module.def("select_chains", &select_chains, "structure"_a, "chains"_a, WithoutGil());
  module.def(
      "select_by_plddt",
      [](const Structure& model, double least, const py::object& log) {
        return select_by_plddt(model, least, to_log(log));
      },
      "model"_a, "least"_a, "log"_a, WithoutGil());
  module.def(
      "read_map",
      [](const File& file, std::optional<double> voxel_size, const py::object& log) {
        return std::visit([&](auto& from) { return read_map(from, voxel_size, to_log(log)); },
                          file);
      },
      "file"_a, "voxel_size"_a, "log"_a, WithoutGil());
}

void bind_restraints(py::module_& module) {
  py::class_<Restraint>(module, "Restraint")
      .def_readonly("min_distance", &Restraint::min_distance)
      .def_readonly("max_distance", &Restraint::max_distance)
      .def_property_readonly("label", [](const Restraint& self) { return to_text(self.label); });
  py::class_<RestraintFileOptions>(module, "RestraintFileOptions")
      .def(py::init())
      .def_readwrite("skip_missing", &RestraintFileOptions::skip_missing)
      .def_readwrite("least_max_distance", &RestraintFileOptions::least_max_distance);
  module.def(
      "read_restraints",
      [](const File& file, const Structure& receptor, const Structure& ligand,
         const RestraintFileOptions& options, const py::object& log) {
        return std::visit(
            [&](auto& from) {
              return read_restraints(from, receptor, ligand, options, to_log(log));
            },
            file);
      },
      "file"_a, "receptor"_a, "ligand"_a, "options"_a, "log"_a, WithoutGil());
  module.def(
      "read_restraints_among",
      [](const File& file, const std::vector<Structure>& models,
         const RestraintFileOptions& options, const py::object& log) {
        return std::visit(
            [&](auto& from) { return read_restraints(from, models, options, to_log(log)); }, file);
      },
      "file"_a, "models"_a, "options"_a, "log"_a, WithoutGil());
}

}  // namespace
}  // namespace sixdock::python

PYBIND11_MODULE(_core, module) {
  module.attr("version") = sixdock::version;
  sixdock::python::bind_errors(module);
  sixdock::python::let_signals_interrupt();
  sixdock::python::bind_backends(module);
  sixdock::python::bind_inputs(module);
  sixdock::python::bind_restraints(module);
  for (const auto bind : sixdock::python::Topic::all()) bind(module);
  sixdock::python::bind_pickling();
}
