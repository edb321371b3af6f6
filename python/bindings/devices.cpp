// The devices of the GPU back ends.
#include "sixdock/devices.hpp"

#include "bindings.hpp"

namespace sixdock::python {
namespace {

void bind_devices(py::module_& module) {
  const auto text = [](std::string DeviceInfo::*member) {
    return [member](const DeviceInfo& self) { return to_text(self.*member); };
  };
  py::class_<DeviceInfo>(module, "DeviceInfo")
      .def_readonly("id", &DeviceInfo::id)
      .def_readonly("type", &DeviceInfo::type)
      .def_property_readonly("vendor", text(&DeviceInfo::vendor))
      .def_property_readonly("model", text(&DeviceInfo::model))
      .def_property_readonly("driver", text(&DeviceInfo::driver))
      .def_readonly("memory", &DeviceInfo::memory)
      .def_readonly("clock", &DeviceInfo::clock)
      .def_readonly("preferred", &DeviceInfo::preferred);
  module.def("list_devices", &list_devices, "backend"_a, WithoutGil());
  module.def(
      "open_any_gpu",
      [](const py::function& log, std::optional<int> batch_size) {
        const Log kept = [log = py::handle(log)](Severity severity, const std::string& line) {
          const py::gil_scoped_acquire gil;
          log(severity == Severity::warning, to_text(line));
        };
        const py::gil_scoped_release without_gil;
        return OpenBackend{open_any_gpu(kept, batch_size)};
      },
      "log"_a, "batch_size"_a, py::keep_alive<0, 1>());
  module.def("self_test", &self_test, "backend"_a, WithoutGil());
}

const Topic devices_topic(bind_devices);

}  // namespace
}  // namespace sixdock::python
