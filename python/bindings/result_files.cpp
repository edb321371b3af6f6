// The writer of results.
#include "sixdock/result_files.hpp"

#include <set>
#include <string_view>

#include "bindings.hpp"

namespace sixdock::python {
namespace {

void bind_result_files(py::module_& module) {
  py::class_<ResultFiles>(module, "ResultFiles")
      .def(py::init([](const Path& directory, const std::string& job, const py::function& log) {
             // The writer outlives this call, so it needs a handle of its own on the log.
             const auto kept = [log = py::handle(log)](Severity severity, const std::string& line) {
               const py::gil_scoped_acquire gil;
               log(severity == Severity::warning, to_text(line));
             };
             const py::gil_scoped_release released;
             return std::make_unique<ResultFiles>(directory, job, kept);
           }),
           "directory"_a, "job"_a, "log"_a, py::keep_alive<1, 4>())
      .def_property_readonly("stage", &ResultFiles::stage)
      .def("add_text", &ResultFiles::add_text, "name"_a, "text"_a, WithoutGil())
      .def(
          "with_final_paths",
          [](const ResultFiles& self, const py::bytes& message) {
            return to_text(self.with_final_paths(message));
          },
          "message"_a)
      .def("protect", &ResultFiles::protect, "input"_a)
      .def("place_of", &ResultFiles::place_of, "input"_a)
      .def(
          "outdate",
          [](ResultFiles& self, const py::function& test) {
            self.outdate([test = py::handle(test)](const std::string& name) {
              const py::gil_scoped_acquire gil;
              return test(py::bytes(name)).cast<bool>();
            });
          },
          "test"_a, py::keep_alive<1, 2>())
      .def("commit", &ResultFiles::commit, WithoutGil())
      .def("close", &ResultFiles::close, WithoutGil());
  module.def(
      "files_written_by",
      [](const Path& directory, const std::string& job) {
        const std::set<std::string> names = files_written_by(directory, job);
        return std::vector<Path>(names.begin(), names.end());
      },
      "directory"_a, "job"_a, WithoutGil());
}

const Topic result_files_topic(bind_result_files);

}  // namespace
}  // namespace sixdock::python
