// What the sources of sixdock._core share. Each .cpp here binds one topic.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>
#include <pybind11/typing.h>

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "sixdock/file_content.hpp"
#include "sixdock/scan.hpp"

namespace sixdock::python {

namespace py = pybind11;
using py::literals::operator""_a;  // NOLINT(misc-unused-using-decls)

using Path = std::filesystem::path;
using File = std::variant<Path, FileContent>;
// Functions bound with this take Python objects by reference only, as a copy would need the GIL.
using WithoutGil = py::call_guard<py::gil_scoped_release>;

/// A source file joins the module with `const Topic x_topic(bind_x);`. Topics are bound in no
/// set order, so one may take and return another's classes, but not add to them.
struct Topic {
  using Bind = void (*)(py::module_&);

  explicit Topic(Bind bind) noexcept { all().push_back(bind); }
  static std::vector<Bind>& all() {
    static std::vector<Bind> topics;
    return topics;
  }
};

/// Adds to the classes that the topics have bound.
void bind_pickling();

struct OpenBackend {
  std::shared_ptr<const Backend> backend;
};

/// Messages quote paths and files, which may hold any bytes.
inline py::str to_text(const std::string& bytes) {
  return py::bytes(bytes).attr("decode")("utf-8", "backslashreplace");
}

inline py::typing::List<py::str> to_texts(const std::vector<std::string>& lines) {
  py::typing::List<py::str> texts;
  for (const std::string& line : lines) texts.append(to_text(line));
  return texts;
}

inline Log to_log(const py::object& callback) {
  return [&callback](Severity severity, const std::string& line) {
    const py::gil_scoped_acquire gil;
    callback(severity == Severity::warning, to_text(line));
  };
}

/// A call into Python also runs its signal handlers, so Ctrl-C comes back as an exception.
inline Progress to_progress(py::function callback) {
  const std::shared_ptr<py::function> held(new py::function(std::move(callback)),
                                           [](py::function* last) {
                                             const py::gil_scoped_acquire gil;
                                             delete last;
                                           });
  return [held](std::size_t done, std::size_t total) {
    const py::gil_scoped_acquire gil;
    (*held)(done, total);
    return true;
  };
}

using Xyz = std::array<double, 3>;

inline Xyz to_xyz(const Vec3& v) {
  return {v.x, v.y, v.z};
}

inline Vec3 from_xyz(const Xyz& v) {
  return {v[0], v[1], v[2]};
}

}  // namespace sixdock::python
