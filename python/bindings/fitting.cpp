// Refined fits, screens and assemblies.
#include <optional>

#include "bindings.hpp"
#include "sixdock/fit/assemble.hpp"
#include "sixdock/fit/voxel_size.hpp"
#include "work.hpp"

namespace sixdock::python {
namespace {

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

void bind_fit(py::module_& module) {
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
             std::optional<double> twist, const py::object& log) {
            return self.with_symmetry({group, rise, twist}, to_log(log));
          },
          "group"_a, "rise"_a, "twist"_a, "log"_a, WithoutGil())
      .def_property_readonly("symmetry", &PreparedMap::symmetry);
  module.def("best_voxel_scale", &best_voxel_scale, "map"_a, "placed"_a, "options"_a, WithoutGil());
  py::class_<VoxelScale>(module, "VoxelScale")
      .def_readonly("factor", &VoxelScale::factor)
      .def_readonly("gain", &VoxelScale::gain);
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
  py::class_<Confidence>(module, "Confidence")
      .def(py::init<int, double, double, bool>(), "copies"_a, "gap"_a, "share_in_density"_a,
           "is_sure"_a)
      .def_readonly("copies", &Confidence::copies)
      .def_readonly("gap", &Confidence::gap)
      .def_readonly("share_in_density", &Confidence::share_in_density)
      .def_readonly("is_sure", &Confidence::is_sure);
  module.attr("sure_gap") = Confidence::sure;
  module.attr("sure_share") = Confidence::sure_share;
  py::class_<FitResult>(module, "FitResult")
      .def_property_readonly("found",
                             [](const FitResult& self) -> const DensityResult& { return self; })
      .def_readonly("confidence", &FitResult::confidence)
      .def_readonly("flipped", &FitResult::flipped)
      .def_readonly("hand_gap", &FitResult::hand_gap)
      .def_readonly("links_met", &FitResult::links_met)
      .def_readonly("links", &FitResult::links)
      .def_readonly("finest_scan", &FitResult::finest_scan)
      .def_readonly("pieces", &FitResult::pieces)
      .def_readonly("domains", &FitResult::domains)
      .def_readonly("loose_residues", &FitResult::loose_residues)
      .def_readonly("interpenetrates", &FitResult::interpenetrates)
      .def_readonly("mirror_fits_better", &FitResult::mirror_fits_better);
  py::class_<FitSearch>(module, "FitSearch")
      .def(py::init([](const PreparedMap& map, const Structure& model, const SearchOptions& options,
                       const Constraints& constraints, const OpenBackend& on,
                       const py::object& log) {
             const py::gil_scoped_release released;
             FitSearch search(map, model, options, constraints, to_log(log));
             search.require_room(*on.backend);
             return search;
           }),
           "map"_a, "model"_a, "options"_a, "constraints"_a, "backend"_a, "log"_a)
      .def_property_readonly("problem", &FitSearch::problem)
      .def(
          "result",
          [](const FitSearch& self, const DensityPartial& partial, const OpenBackend& on) {
            return self.result(partial, on.backend);
          },
          "partial"_a, "backend"_a, WithoutGil());
  module.def(
      "search_and_refine",
      [](const PreparedMap& map, const Structure& model, const SearchOptions& options,
         const OpenBackend& on) { return search_and_refine(map, model, options, {}, on.backend); },
      "map"_a, "model"_a, "options"_a, "backend"_a, WithoutGil());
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
  py::class_<Placement>(module, "Placement")
      .def_readonly("model", &Placement::model)
      .def_readonly("solution", &Placement::solution)
      .def_readonly("gap", &Placement::gap)
      .def_readonly("links", &Placement::links)
      .def_readonly("links_met", &Placement::links_met)
      .def_readonly("pieces", &Placement::pieces)
      .def_readonly("domains", &Placement::domains)
      .def_readonly("likely", &Placement::likely)
      .def_readonly("doubt", &Placement::doubt);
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
  module.def(
      "add_assembly",
      [](ResultFiles& files, const std::vector<AssemblyModel>& models,
         const std::vector<std::vector<std::string>>& names,
         const std::vector<Placement>& placements, const std::string& delimiter, bool as_mmcif) {
        const auto written = add_assembly(files, models, names, placements, delimiter, as_mmcif);
        return std::vector<Path>(written.begin(), written.end());
      },
      "files"_a, "models"_a, "names"_a, "placements"_a, "delimiter"_a, "as_mmcif"_a, WithoutGil());
  module.def("add_likely_poses", &add_likely_poses, "files"_a, "models"_a, "names"_a,
             "placements"_a, "delimiter"_a, "as_mmcif"_a, WithoutGil());
}

void bind_fitting(py::module_& module) {
  bind_fit_options(module);
  bind_fit(module);
  bind_assembly(module);
}

const Topic fitting_topic(bind_fitting);

}  // namespace
}  // namespace sixdock::python
