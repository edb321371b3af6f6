// Cross-link analysis: its inputs, and what is done with its files.
#include "bindings.hpp"
#include "sixdock/complexes.hpp"
#include "sixdock/interaction/findings.hpp"
#include "sixdock/interaction/inputs.hpp"
#include "sixdock/plddt.hpp"

namespace sixdock::python {
namespace {

void bind_requests(py::module_& module) {
  py::class_<ResidueSelection>(module, "ResidueSelection").doc() = "Residues of both molecules.";
  py::class_<ComplexListing>(module, "ComplexListing")
      .def(py::init())
      .def_readwrite("percent", &ComplexListing::percent)
      .def_readwrite("most", &ComplexListing::most);
  py::class_<Analyses>(module, "Analyses")
      .def(py::init<bool, std::optional<ResidueSelection>, std::optional<int>,
                    std::optional<ComplexListing>, bool>(),
           "occupancy"_a, "selection"_a, "cutoff"_a, "listing"_a, "dock"_a);
  module.def(
      "read_selection",
      [](const File& file, const Structure& receptor, const Structure& ligand,
         const py::object& log) {
        return std::visit(
            [&](auto& from) { return read_selection(from, receptor, ligand, to_log(log)); }, file);
      },
      "file"_a, "receptor"_a, "ligand"_a, "log"_a, WithoutGil());
  module.def(
      "surface_residues",
      [](const Structure& receptor, const Structure& ligand, const py::object& log) {
        return surface_residues(receptor, ligand, to_log(log));
      },
      "receptor"_a, "ligand"_a, "log"_a, WithoutGil());
  module.def(
      "without_badly_predicted",
      [](const Structure& model, const py::object& log) {
        return without_badly_predicted(model, to_log(log));
      },
      "model"_a, "log"_a, WithoutGil());
  module.def(
      "either_way_round",
      [](const std::vector<Restraint>& restraints, const Structure& receptor,
         const Structure& ligand, const py::object& log) {
        return either_way_round(restraints, receptor, ligand, to_log(log));
      },
      "restraints"_a, "receptor"_a, "ligand"_a, "log"_a, WithoutGil());
}

void bind_complexes(py::module_& module) {
  py::class_<ComplexList>(module, "ComplexList").def("__len__", [](const ComplexList& self) {
    return self.complexes.size();
  });
  py::class_<ClusterOptions>(module, "ClusterOptions")
      .def(py::init())
      .def_readwrite("rmsd", &ClusterOptions::rmsd)
      .def_readwrite("target", &ClusterOptions::target)
      .def_readwrite("min_population", &ClusterOptions::min_population);
  py::class_<Clustering>(module, "Clustering")
      .def_readonly("rmsd", &Clustering::rmsd)
      .def("__len__", [](const Clustering& self) { return self.clusters.size(); });
  module.def("read_complexes", &read_complexes, "path"_a, WithoutGil());
  module.def("cluster_complexes", &cluster_complexes, "complexes"_a, "ligand"_a, "options"_a,
             WithoutGil());
  module.def(
      "add_complexes",
      [](ResultFiles& files, const ComplexList& list, const Structure& receptor,
         const Structure& ligand, std::size_t most, const std::optional<Clustering>& clustering,
         const py::object& log) {
        return add_complexes(files, list, receptor, ligand, most, clustering, to_log(log));
      },
      "files"_a, "complexes"_a, "receptor"_a, "ligand"_a, "most"_a, "clustering"_a, "log"_a,
      WithoutGil());
  module.def("complexes_without", &complexes_without, "exact_sets"_a, "dropped"_a, WithoutGil());
}

void bind_analyses(py::module_& module) {
  bind_requests(module);
  bind_complexes(module);
}

const Topic analyses_topic(bind_analyses);

}  // namespace
}  // namespace sixdock::python
