// One map's fit into another.
#include "sixdock/fit/superposition.hpp"

#include "bindings.hpp"
#include "first_scan.hpp"

namespace sixdock::python {
namespace {

/// With the shift as the fourth column.
std::array<std::array<double, 4>, 3> rows_of(const MapPlacement& placement) {
  const auto& [matrix, shift] = placement.transform;
  std::array<std::array<double, 4>, 3> rows{};
  for (int a = 0; a < 3; ++a) rows[a] = {matrix[a].x, matrix[a].y, matrix[a].z, shift[a]};
  return rows;
}

void bind_superposition(py::module_& module) {
  py::class_<MapPlacement>(module, "MapPlacement")
      .def_readonly("transform", &MapPlacement::transform)
      .def_property_readonly("rows", &rows_of)
      .def_readonly("cc", &MapPlacement::cc)
      .def_readonly("llg", &MapPlacement::llg);
  py::class_<Superposition>(module, "Superposition")
      .def_readonly("assessment", &Superposition::assessment)
      .def_readonly("confidence", &Superposition::confidence)
      .def_readonly("placements", &Superposition::placements)
      .def_readonly("resolution", &Superposition::resolution)
      .def_readonly("is_mirrored", &Superposition::is_mirrored)
      .def_readonly("is_map_inverted", &Superposition::is_map_inverted)
      .def_readonly("is_model_inverted", &Superposition::is_model_inverted)
      .def_readonly("scale", &Superposition::scale)
      .def(
          "add_to",
          [](const Superposition& self, ResultFiles& files, const Map& map, const Map& model,
             int fits, const std::string& delimiter) {
            add_results(files, self, map, model, fits, delimiter);
          },
          "files"_a, "map"_a, "model"_a, "fits"_a, "delimiter"_a, WithoutGil());
  module.def(
      "superpose",
      [](const Map& map, double resolution, const Map& model,
         std::optional<double> model_resolution, const SearchOptions& search,
         const Constraints& constraints, const MapOptions& preparation, const std::string& symmetry,
         const OpenBackend& on, const py::object& log, const py::object& scan) {
        return superpose(map, resolution, model,
                         {model_resolution, search, constraints, preparation, {symmetry}},
                         on.backend, to_log(log), to_first_scan(scan));
      },
      "map"_a, "resolution"_a, "model"_a, "model_resolution"_a, "search"_a, "constraints"_a,
      "preparation"_a, "symmetry"_a, "backend"_a, "log"_a, "scan"_a, WithoutGil());
  module.def("transformed", &transformed, "model"_a, "transform"_a, "onto"_a, WithoutGil());
}

const Topic superposition_topic(bind_superposition);

}  // namespace
}  // namespace sixdock::python
