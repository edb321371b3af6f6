// A fit's first scan, which a command may share out or resume.
#pragma once

#include <utility>

#include "bindings.hpp"
#include "sixdock/fit/fit.hpp"

namespace sixdock::python {

/// Python's `scan` takes a problem, which it must not keep, and gives the whole partial result.
inline FirstScan to_first_scan(const py::object& scan) {
  const auto any = [&scan]<class Problem>(const Problem& problem) {
    const py::gil_scoped_acquire gil;
    const py::object partial = scan(py::cast(&problem, py::return_value_policy::reference));
    return std::move(partial.cast<typename Problem::Partial&>());
  };
  return {any, any};
}

}  // namespace sixdock::python
