// Refined fits, screens, assemblies, and the tools for maps.
#include <optional>
#include <tuple>

#include "bindings.hpp"
#include "sixdock/density/files.hpp"
#include "sixdock/fitting/files.hpp"
#include "sixdock/fitting/fit.hpp"
#include "sixdock/map_tools.hpp"

namespace sixdock::python {
namespace {

void bind_options(py::module_& module) {
  py::class_<Link>(module, "Link").def_property_readonly("is_between_models", [](const Link& self) {
    return !self.pairs.empty() && !self.is_internal();
  });
  module.def(
      "read_links",
      [](const Path& path, const std::vector<Structure>& models, bool skip_missing,
         const py::object& log) {
        return read_links(path, models, {.skip_missing = skip_missing}, to_log(log));
      },
      "path"_a, "models"_a, "skip_missing"_a, "log"_a, WithoutGil());
  module.def("with_chain_ids", &with_chain_ids, "structure"_a, "ids"_a);
  py::class_<FitOptions>(module, "FitOptions")
      .def(py::init())
      .def_readwrite("density", &FitOptions::density)
      .def_readwrite("choose_angle", &FitOptions::choose_angle)
      .def_readwrite("choose_filter", &FitOptions::choose_filter)
      .def_readwrite("threads", &FitOptions::threads)
      .def_readwrite("links", &FitOptions::links)
      .def_readwrite("link_fraction", &FitOptions::link_fraction)
      .def_readwrite("refine", &FitOptions::refine)
      .def_readwrite("flip_hand", &FitOptions::flip_hand)
      .def_readwrite("mask", &FitOptions::mask)
      .def_readwrite("fixed", &FitOptions::fixed)
      .def("set_progress",
           [](FitOptions& self, py::function callback) {
             self.progress = to_progress(std::move(callback));
           })
      .def("set_region", [](FitOptions& self, double x, double y, double z, double radius) {
        self.region = {{x, y, z}, radius};
      });
}

void bind_fit(py::module_& module) {
  py::class_<detail::Terrain>(module, "Terrain").doc() = "A map made ready for refined fits.";
  module.def(
      "make_terrain",
      [](const Map& map, double resolution, const DensityOptions& options, const py::object& log) {
        return detail::make_terrain(map, resolution, options, to_log(log));
      },
      "map"_a, "resolution"_a, "options"_a, "log"_a, WithoutGil());
  py::class_<Confidence>(module, "Confidence")
      .def_readonly_static("sure", &Confidence::sure)
      .def_readonly("copies", &Confidence::copies)
      .def_readonly("gap", &Confidence::gap);
  py::class_<FitResult>(module, "FitResult")
      .def_property_readonly("found",
                             [](const FitResult& self) -> const DensityResult& { return self; })
      .def_readonly("confidence", &FitResult::confidence)
      .def_readonly("flipped", &FitResult::flipped)
      .def_readonly("hand_gap", &FitResult::hand_gap)
      .def_readonly("links_met", &FitResult::links_met);
  py::class_<Fit>(module, "Fit")
      .def(py::init([](const detail::Terrain& terrain, const Structure& model,
                       const FitOptions& options, const py::object& log) {
             const py::gil_scoped_release released;
             return std::make_unique<Fit>(terrain, model, options, to_log(log));
           }),
           "terrain"_a, "model"_a, "options"_a, "log"_a)
      .def_property_readonly("problem", &Fit::problem)
      .def_property_readonly("links", &Fit::links)
      .def("result", &Fit::result, "partial"_a, WithoutGil());
  module.def(
      "score_table",
      [](const Map& map, double resolution, const Structure& model, const DensityOptions& options,
         const std::string& delimiter, const py::object& log) {
        const Solution score = score_in_place(map, resolution, model, options, to_log(log));
        return py::bytes(detail::table_text(detail::solutions_table({score}), delimiter));
      },
      "map"_a, "resolution"_a, "model"_a, "options"_a, "delimiter"_a, "log"_a);
}

/// A screened model as plain numbers, for the journal of a screen.
using Numbers = std::vector<double>;

Numbers to_numbers(const Screened& fit) {
  const Solution& best = fit.best;
  Numbers all{best.rel_z, best.cc, fit.confidence.gap, static_cast<double>(fit.confidence.copies),
              static_cast<double>(fit.atoms)};
  for (const Vec3& v : {best.position, best.rotation.x, best.rotation.y, best.rotation.z}) {
    all.insert(all.end(), {v.x, v.y, v.z});
  }
  return all;
}

Screened from_numbers(const Numbers& all) {
  const auto three = [&](std::size_t i) { return Vec3{all.at(i), all.at(i + 1), all.at(i + 2)}; };
  return {{.cc = all.at(1),
           .rel_z = all.at(0),
           .position = three(5),
           .rotation = {three(8), three(11), three(14)}},
          {static_cast<int>(all.at(3)), all.at(2)},
          static_cast<std::size_t>(all.at(4))};
}

void bind_screen(py::module_& module) {
  py::class_<Screen>(module, "Screen")
      .def(py::init<detail::Terrain, FitOptions>(), "terrain"_a, "options"_a)
      .def(
          "fit",
          [](const Screen& self, const Structure& model, const OpenBackend& on) {
            return to_numbers(self.fit(model, on.backend));
          },
          "model"_a, "backend"_a, WithoutGil());
  module.def(
      "write_screen",
      [](const Path& directory,
         const std::vector<std::tuple<std::string, Numbers, std::string>>& rows,
         const std::string& delimiter) {
        std::vector<ScreenRow> all;
        for (const auto& [model, numbers, error] : rows) {
          all.push_back({model, {}, error});
          if (!numbers.empty()) all.back().fit = from_numbers(numbers);
        }
        write_screen(directory, std::move(all), delimiter);
      },
      "directory"_a, "rows"_a, "delimiter"_a, WithoutGil());
  module.def(
      "write_fit",
      [](const Path& directory, const std::string& stem, const Structure& model,
         const Numbers& fit) { write_fit(directory, stem, model, from_numbers(fit).best); },
      "directory"_a, "stem"_a, "model"_a, "fit"_a, WithoutGil());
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
      .def_readonly("doubt", &Placement::doubt);
  module.def(
      "assemble",
      [](const detail::Terrain& terrain, const std::vector<AssemblyModel>& models,
         const FitOptions& options, const OpenBackend& on, const py::object& log) {
        return detail::assemble(terrain, models, options, on.backend, to_log(log));
      },
      "terrain"_a, "models"_a, "options"_a, "backend"_a, "log"_a, WithoutGil());
  module.def(
      "write_assembly",
      [](const Path& directory, const std::vector<AssemblyModel>& models,
         const std::vector<std::vector<std::string>>& names,
         const std::vector<Placement>& placements, const std::string& delimiter) {
        const auto written = write_assembly(directory, models, names, placements, delimiter);
        return std::vector<Path>(written.begin(), written.end());
      },
      "directory"_a, "models"_a, "names"_a, "placements"_a, "delimiter"_a, WithoutGil());
}

void bind_map_tools(py::module_& module) {
  module.def("flipped", &flipped, "map"_a, WithoutGil());
  module.def("with_voxel_size", &with_voxel_size, "map"_a, "voxel_size"_a, WithoutGil());
  module.def("trimmed_map", &trimmed_map, "map"_a, "cutoff"_a, WithoutGil());
  module.def("at_resolution", &at_resolution, "map"_a, "resolution"_a, "target"_a, "rate"_a,
             WithoutGil());
  module.def("simulated_map", &simulated_map, "model"_a, "resolution"_a, WithoutGil());
  py::enum_<MapFormat>(module, "MapFormat")
      .value("mrc", MapFormat::mrc)
      .value("ccp4", MapFormat::ccp4)
      .value("xplor", MapFormat::xplor);
  module.def(
      "write_map",
      [](const Path& path, const Map& map, MapFormat format, const py::object& log) {
        write_map(path, map, format, to_log(log));
      },
      "path"_a, "map"_a, "format"_a, "log"_a, WithoutGil());
}

void bind_fitting(py::module_& module) {
  bind_options(module);
  bind_fit(module);
  bind_screen(module);
  bind_assembly(module);
  bind_map_tools(module);
}

const Topic fitting_topic(bind_fitting);

}  // namespace
}  // namespace sixdock::python
