// The tools for maps.
#include "sixdock/map_tools.hpp"

#include "bindings.hpp"

namespace sixdock::python {
namespace {

void bind_map_tools(py::module_& module) {
  module.def("flipped", &flipped, "map"_a, WithoutGil());
  module.def("with_voxel_size", &with_voxel_size, "map"_a, "voxel_size"_a, WithoutGil());
  module.def("trimmed_map", &trimmed_map, "map"_a, "cutoff"_a, WithoutGil());
  module.def("at_resolution", &at_resolution, "map"_a, "resolution"_a, "target"_a, "rate"_a,
             WithoutGil());
  module.def("simulated_map", &simulated_map, "model"_a, "resolution"_a, WithoutGil());
  module.def("without_model", &without_model, "map"_a, "resolution"_a, "placed"_a, WithoutGil());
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

const Topic map_tools_topic(bind_map_tools);

}  // namespace
}  // namespace sixdock::python
