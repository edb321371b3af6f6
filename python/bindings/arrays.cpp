// From NumPy arrays and plain values to the library's types, and back. Grids are indexed [z, y, x].
#include <pybind11/numpy.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "bindings.hpp"
#include "sixdock/ensemble.hpp"
#include "sixdock/interaction/result.hpp"
#include "sixdock/map.hpp"
#include "sixdock/pae.hpp"
#include "sixdock/rotations.hpp"

namespace sixdock::python {
namespace {

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

Vec3 vec3(const double* v) {
  return {v[0], v[1], v[2]};
}

Mat3 mat3(const double* m) {
  return {vec3(m), vec3(m + 3), vec3(m + 6)};
}

py::array read_only(py::array view) {
  view.attr("flags").attr("writeable") = false;
  return view;
}

/// The view keeps the owner alive.
template <class T>
py::array view_of(const Grid<T>& grid, const py::object& owner) {
  const auto [x, y, z] = grid.shape;
  return read_only(py::array_t<T>({z, y, x}, grid.values.data(), owner));
}

/// Position, atomic number, name, alternate location, residue name, number and insertion code,
/// chain, segment, whether it is a HETATM, serial, charge, occupancy and B.
using AtomRow = std::tuple<std::array<double, 3>, int, std::string, char, std::string, int, char,
                           std::string, std::string, bool, int, int, float, float>;

/// Each model is an iterable of rows.
Structure structure_from(std::string source, const py::iterable& models,
                         const StructureFileOptions& options, const py::object& log) {
  std::vector<Atom> atoms;
  std::string locations;
  std::vector<std::size_t> later_models;
  for (const py::handle rows : models) {
    if (!options.all_models && is_ensemble(atoms, later_models)) break;
    if (!atoms.empty()) later_models.push_back(atoms.size());
    for (const py::handle row : rows) {
      Atom& a = atoms.emplace_back();
      std::array<double, 3> position{};
      char location = 0;
      std::tie(position, a.atomic_number, a.name, location, a.residue_name, a.residue_number,
               a.insertion_code, a.chain, a.segment, a.hetero, a.serial, a.charge, a.occupancy,
               a.b_factor) = row.cast<AtomRow>();
      a.position = vec3(position.data());
      locations += location == '\0' ? ' ' : location;
    }
  }
  return make_structure(std::move(source), std::move(atoms), locations, to_log(log), options,
                        later_models);
}

Map map_from(const Array<float>& values, double voxel_size, const std::array<double, 3>& origin) {
  const auto length = [&](int axis) { return static_cast<int>(values.shape(axis)); };
  Map map{Grid<float>({length(2), length(1), length(0)}), {vec3(origin.data()), voxel_size}};
  std::copy_n(values.data(), map.grid.values.size(), map.grid.values.begin());
  return map;
}

void bind_array_inputs(py::module_& module) {
  py::class_<RotationSet>(module, "RotationSet")
      .def(py::init([](const std::vector<std::array<double, 9>>& rows) {
             std::vector<Mat3> matrices(rows.size());
             std::ranges::transform(rows, matrices.begin(), [](auto& m) { return mat3(m.data()); });
             return rotation_set(std::move(matrices));
           }),
           "matrices"_a);
  module.def("structure_from", &structure_from, "source"_a, "models"_a, "options"_a, "log"_a);
  py::class_<PredictedErrors>(module, "PredictedErrors").def(py::init());
  module.def(
      "predicted_errors_of",
      [](const Structure& part, const Structure& whole, const Array<float>& matrix,
         const std::string& source) {
        const std::span values(matrix.data(), static_cast<std::size_t>(matrix.size()));
        return predicted_errors_of(part, whole, values, source);
      },
      "part"_a, "whole"_a, "matrix"_a, "source"_a);
  module.def("most_pae_rows", &most_pae_rows, "whole"_a);
  module.def("map_from", &map_from, "values"_a, "voxel_size"_a, "origin"_a);
  module.def(
      "restraint_between",
      [](const Xyz& receptor, const Xyz& ligand, double least, double most) {
        return Restraint{{{RestraintEnd(from_xyz(receptor), 0), RestraintEnd(from_xyz(ligand), 1)}},
                         least,
                         most};
      },
      "receptor"_a, "ligand"_a, "min_distance"_a, "max_distance"_a);
}

void bind_views(py::module_& module) {
  module.def("map_values",
             [](const py::object& map) { return view_of(map.cast<const Map&>().grid, map); });
  module.def("space_values", [](const py::object& result) {
    return view_of(result.cast<const InteractionResult&>().space, result);
  });
  module.def("occupancy_values", [](const py::object& findings) {
    py::list views;
    for (const auto& grid : findings.cast<const Findings&>().occupancy) {
      views.append(view_of(grid, findings));
    }
    return views;
  });
  module.def("coordinates", [](const py::object& structure) {
    const std::vector<Atom>& atoms = structure.cast<const Structure&>().atoms;
    return read_only(py::array_t<double>({atoms.size(), std::size_t{3}},
                                         {sizeof(Atom), sizeof(double)}, &atoms.at(0).position.x,
                                         structure));
  });
}

void bind_arrays(py::module_& module) {
  bind_array_inputs(module);
  bind_views(module);
}

const Topic arrays_topic(bind_arrays);

}  // namespace
}  // namespace sixdock::python
