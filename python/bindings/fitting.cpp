// Fits and assemblies.
#include <optional>
#include <utility>

#include "bindings.hpp"
#include "first_scan.hpp"
#include "sixdock/fit/assemble.hpp"
#include "work.hpp"

namespace sixdock::python {
namespace {

/// A result that is kept should not keep the prepared map alive.
template <class Result>
std::optional<PreparedMap> take_map(Result& result) {
  return std::exchange(result.map, std::nullopt);
}

void bind_fit_options(py::module_& module) {
  py::class_<SearchOptions>(module, "SearchOptions")
      .def(py::init())
      .def_readwrite("angle", &SearchOptions::angle)
      .def_readwrite("rotations", &SearchOptions::rotations)
      .def_readwrite("laplace", &SearchOptions::laplace)
      .def_readwrite("core_weighted", &SearchOptions::core_weighted)
      .def_readwrite("legacy_weights", &SearchOptions::legacy_weights)
      .def_readwrite("refine", &SearchOptions::refine)
      .def_readwrite("flip_hand", &SearchOptions::flip_hand)
      .def_readwrite("domains", &SearchOptions::domains)
      .def_readwrite("refine_atoms", &SearchOptions::refine_atoms)
      .def_readwrite("refine_voxel_size", &SearchOptions::refine_voxel_size)
      .def_readwrite("threads", &SearchOptions::threads)
      .def("set_progress", [](SearchOptions& self, py::function callback) {
        self.progress = to_progress(std::move(callback));
      });
  py::class_<Region>(module, "Region")
      .def(py::init([](const Xyz& centre, double radius) {
             return Region{from_xyz(centre), radius};
           }),
           "centre"_a, "radius"_a)
      .def_property_readonly("centre", [](const Region& self) { return to_xyz(self.centre); })
      .def_readonly("radius", &Region::radius);
  py::class_<Constraints>(module, "Constraints")
      .def(py::init())
      .def_readwrite("mask", &Constraints::mask)
      .def_readwrite("region", &Constraints::region)
      .def_readwrite("fixed", &Constraints::fixed)
      .def_readwrite("links", &Constraints::links)
      .def_readwrite("predicted_errors", &Constraints::predicted_errors)
      .def_readwrite("link_fraction", &Constraints::link_fraction);
}

void bind_prepared_map(py::module_& module) {
  py::class_<Symmetry>(module, "Symmetry")
      .def_readonly("group", &Symmetry::group)
      .def_readonly("order", &Symmetry::order)
      .def_readonly("rise", &Symmetry::rise)
      .def_readonly("twist", &Symmetry::twist)
      .def_readonly("correlation", &Symmetry::correlation)
      .def_property_readonly("axis", [](const Symmetry& self) { return to_xyz(self.axis()); })
      .def_property_readonly("centre", [](const Symmetry& self) { return to_xyz(self.centre()); });
  py::class_<PreparedMap>(module, "PreparedMap", "A map made ready for refined fits.")
      .def(
          "with_symmetry",
          [](const PreparedMap& self, const std::string& group, std::optional<double> rise,
             std::optional<double> twist, bool in_either_hand, const py::object& log) {
            return self.with_symmetry({group, rise, twist, in_either_hand}, to_log(log));
          },
          "group"_a, "rise"_a, "twist"_a, "in_either_hand"_a, "log"_a, WithoutGil())
      .def("with_half_maps", &PreparedMap::with_half_maps, "first"_a, "second"_a, WithoutGil())
      .def_property_readonly("symmetry", &PreparedMap::symmetry)
      .def_property_readonly("calibration", &PreparedMap::calibration);
  py::class_<Calibration>(module, "Calibration")
      .def(py::init())
      .def_readonly("flipped", &Calibration::flipped)
      .def_readonly("inverted", &Calibration::inverted)
      .def_readonly("voxel_size", &Calibration::voxel_size)
      .def_readonly("given_voxel_size", &Calibration::given_voxel_size);
  module.def("estimated_resolution", &estimated_resolution, "map"_a, WithoutGil());
  module.def("calibrated", &calibrated, "map"_a, "calibration"_a, WithoutGil());
  module.def(
      "prepared_map",
      [](const Map& map, double resolution, const MapOptions& options, const py::object& log) {
        return PreparedMap(map, resolution, options, to_log(log));
      },
      "map"_a, "resolution"_a, "options"_a, "log"_a, WithoutGil());
  module.def(
      "map_for_full_scan",
      [](const Map& map, double resolution, const MapOptions& options, const py::object& log) {
        return PreparedMap::for_full_scan(map, resolution, options, to_log(log));
      },
      "map"_a, "resolution"_a, "options"_a, "log"_a, WithoutGil());
}

void bind_fit(py::module_& module) {
  py::class_<Confidence>(module, "Confidence")
      .def_readonly("copies", &Confidence::copies)
      .def_readonly("gap", &Confidence::gap)
      .def_readonly("share_in_density", &Confidence::share_in_density)
      .def_readonly("probability", &Confidence::probability)
      .def_readonly("is_sure", &Confidence::is_sure);
  py::class_<FitResult>(module, "FitResult")
      .def_readonly("solutions", &FitResult::solutions)
      .def_readonly("lcc", &FitResult::lcc)
      .def_readonly("assessment", &FitResult::assessment)
      .def_readonly("confidence", &FitResult::confidence)
      .def_readonly("validation", &FitResult::validation)
      .def_readonly("other_hand", &FitResult::other_hand)
      .def_readonly("links", &FitResult::links)
      .def_readonly("finest_scan", &FitResult::finest_scan)
      .def_readonly("pieces", &FitResult::pieces)
      .def("take_map", &take_map<FitResult>)
      .def(
          "add_to",
          [](const FitResult& self, ResultFiles& files, const Structure& model, int fits,
             const std::string& delimiter, bool with_lcc, bool as_mmcif) {
            add_results(files, self, model, fits, delimiter, with_lcc, as_mmcif);
          },
          "files"_a, "model"_a, "fits"_a, "delimiter"_a, "with_lcc"_a, "as_mmcif"_a, WithoutGil());
  module.def(
      "fit_on_grid",
      [](const TargetMap& map, const Structure& model, const SearchOptions& options,
         const OpenBackend& on, const py::object& log, const py::object& scan) {
        return fit_on_grid(map, model, options, on.backend, to_log(log), to_first_scan(scan));
      },
      "map"_a, "model"_a, "options"_a, "backend"_a, "log"_a, "scan"_a, WithoutGil());
  module.def(
      "search_and_refine",
      [](const PreparedMap& map, const Structure& model, const SearchOptions& options,
         const Constraints& constraints, const OpenBackend& on, const py::object& log,
         const py::object& scan) {
        return search_and_refine(map, model, options, constraints, on.backend, to_log(log),
                                 to_first_scan(scan));
      },
      "map"_a, "model"_a, "options"_a, "constraints"_a, "backend"_a, "log"_a, "scan"_a,
      WithoutGil());
  module.def(
      "refine_in_place",
      [](const PreparedMap& map, const Structure& model, const SearchOptions& options,
         const Constraints& constraints, const py::object& log) {
        return refine_poses(map, model, {Motion()}, options, constraints, to_log(log));
      },
      "map"_a, "model"_a, "options"_a, "constraints"_a, "log"_a, WithoutGil());
  module.def(
      "score_in_place",
      [](const PreparedMap& map, const Structure& model, const SearchOptions& options,
         const py::object& log) { return score_in_place(map, model, options, to_log(log)); },
      "map"_a, "model"_a, "options"_a, "log"_a, WithoutGil());
}

void bind_assembly(py::module_& module) {
  py::class_<AssemblyModel>(module, "AssemblyModel")
      .def(py::init<Structure, int>(), "structure"_a, "copies"_a);
  module.attr("AS_MANY_AS_FIT") = AssemblyModel::as_many_as_fit;
  py::class_<Placement>(module, "Placement")
      .def_readonly("model", &Placement::model)
      .def_readonly("solution", &Placement::solution)
      .def_readonly("gap", &Placement::gap)
      .def_readonly("probability", &Placement::probability)
      .def_readonly("links", &Placement::links)
      .def_readonly("links_met", &Placement::links_met)
      .def_readonly("pieces", &Placement::pieces)
      .def_property_readonly("name", [](const Placement& self) { return py::bytes(self.name); })
      .def_readonly("likely", &Placement::likely)
      .def_readonly("guess", &Placement::guess)
      .def_readonly("doubt", &Placement::doubt);
  py::class_<Assembly>(module, "Assembly")
      .def_readonly("assessment", &Assembly::assessment)
      .def_readonly("placements", &Assembly::placements)
      .def_readonly("validation", &Assembly::validation)
      .def("take_map", &take_map<Assembly>)
      .def(
          "add_to",
          [](const Assembly& self, ResultFiles& files, const std::vector<AssemblyModel>& models,
             const std::string& delimiter, bool as_mmcif) {
            const auto written = add_results(files, self, models, delimiter, as_mmcif);
            return std::vector<Path>(written.begin(), written.end());
          },
          "files"_a, "models"_a, "delimiter"_a, "as_mmcif"_a, WithoutGil());
  module.def(
      "subunit_names",
      [](const std::vector<std::string>& sources, const std::vector<int>& copies) {
        std::vector<Path> all;
        for (const auto& names : subunit_names(sources, copies))
          all.insert(all.end(), names.begin(), names.end());
        return all;
      },
      "sources"_a, "copies"_a);
  module.def("with_chain_ids", &with_chain_ids, "structure"_a, "ids"_a);
  module.def(
      "assemble",
      [](const PreparedMap& map, const std::vector<AssemblyModel>& models,
         const SearchOptions& options, const Constraints& constraints, const OpenBackend& on,
         const py::object& log, const py::object& store) {
        return assemble(map, models, options, constraints, on.backend, to_log(log),
                        to_store(store));
      },
      "map"_a, "models"_a, "options"_a, "constraints"_a, "backend"_a, "log"_a, "store"_a,
      WithoutGil());
}

void bind_fitting(py::module_& module) {
  bind_fit_options(module);
  bind_prepared_map(module);
  bind_fit(module);
  bind_assembly(module);
}

const Topic fitting_topic(bind_fitting);

}  // namespace
}  // namespace sixdock::python
