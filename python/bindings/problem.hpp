// What the bindings of the searches have in common.
#pragma once

#include <string>
#include <tuple>

#include "bindings.hpp"

namespace sixdock::python {

inline Int3 shape_of(const InteractionProblem& problem) {
  return problem.shape;
}

inline Int3 shape_of(const DensityProblem& problem) {
  return problem.target.shape;
}

inline Int3 shape_of(const ScoredProblem& problem) {
  return problem.shape();
}

template <class Problem>
py::class_<Problem> bind_problem(py::module_& module, const std::string& prefix) {
  py::class_<typename Problem::Partial>(module, (prefix + "Partial").c_str()).doc() =
      "What a scan has found.";
  return py::class_<Problem>(module, (prefix + "Problem").c_str())
      .def_property_readonly("angle", [](const Problem& self) { return self.rotations.angle; })
      .def_property_readonly("rotations", [](const Problem& self) { return self.rotations.size(); })
      .def_property_readonly("voxel_spacing",
                             [](const Problem& self) { return self.lattice.spacing; })
      .def_property_readonly("shape",
                             [](const Problem& self) {
                               const Int3 shape = shape_of(self);
                               return std::tuple(shape.x, shape.y, shape.z);
                             })
      .def(
          "scan",
          [](const Problem& self, const OpenBackend& on, int threads, py::function progress) {
            const ScanOptions options{threads, to_progress(std::move(progress))};
            const py::gil_scoped_release released;
            return scan(self, on.backend, options);
          },
          "backend"_a, "threads"_a, "progress"_a);
}

}  // namespace sixdock::python
