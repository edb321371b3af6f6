// A model's domains, and how well placed models fit.
#include "sixdock/fit/validation.hpp"

#include "bindings.hpp"

namespace sixdock::python {
namespace {

void bind_domains(py::module_& module) {
  py::class_<Piece>(module, "Piece")
      .def(py::init([](std::size_t first, std::size_t end, const std::array<double, 12>& m) {
             const Mat3 rotation{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}};
             return Piece{first, end, {rotation, {m[9], m[10], m[11]}}};
           }),
           "first"_a, "end"_a, "pose"_a)
      .def_readonly("first", &Piece::first)
      .def_readonly("end", &Piece::end)
      .def_readonly("motion", &Piece::motion);
  py::class_<DomainFit>(module, "DomainFit")
      .def_property_readonly("residues",
                             [](const DomainFit& self) { return to_text(self.residues); })
      .def_readonly("size", &DomainFit::size)
      .def_property_readonly("verdict", &DomainFit::verdict)
      .def_readonly("turn", &DomainFit::turn)
      .def_readonly("cc", &DomainFit::cc)
      .def_readonly("share_in_density", &DomainFit::share_in_density);
  module.def("reshaped", &reshaped, "model"_a, "pieces"_a);
  module.def("select_residues", &select_residues, "model"_a, "ranges"_a);
  module.def(
      "with_plddt_as_b_factors",
      [](const Structure& model, const py::object& log) {
        return with_plddt_as_b_factors(model, to_log(log));
      },
      "model"_a, "log"_a);
  module.def(
      "with_pdb_records",
      [](Structure model, std::string records) {
        model.annotations.at(0).records = std::make_shared<std::string>(std::move(records));
        return model;
      },
      "model"_a, "records"_a);
}

void bind_refinement(py::module_& module) {
  py::class_<ModelQuality>(module, "ModelQuality")
      .def_readonly("held_out_fsc", &ModelQuality::held_out_fsc)
      .def_readonly("q_score", &ModelQuality::q_score)
      .def_readonly("bond_deviation", &ModelQuality::bond_deviation)
      .def_readonly("broken_bonds", &ModelQuality::broken_bonds)
      .def_readonly("clashes", &ModelQuality::clashes)
      .def_readonly("ramachandran_outliers", &ModelQuality::ramachandran_outliers);
  py::class_<RefinedResidue>(module, "RefinedResidue")
      .def_property_readonly("chain",
                             [](const RefinedResidue& self) { return to_text(self.chain); })
      .def_readonly("number", &RefinedResidue::number)
      .def_readonly("insertion_code", &RefinedResidue::insertion_code)
      .def_property_readonly("name", [](const RefinedResidue& self) { return to_text(self.name); })
      .def_readonly("shift", &RefinedResidue::shift)
      .def_readonly("q_score", &RefinedResidue::q_score)
      .def_readonly("b_factor", &RefinedResidue::b_factor)
      .def_readonly("is_restored", &RefinedResidue::is_restored)
      .def_readonly("is_doubtful", &RefinedResidue::is_doubtful);
  py::class_<Stretch>(module, "Stretch")
      .def_readonly("subunit", &Stretch::subunit)
      .def_property_readonly("residues", [](const Stretch& self) { return to_text(self.residues); })
      .def_readonly("size", &Stretch::size)
      .def_property_readonly("verdict", &Stretch::verdict);
  py::class_<Refinement>(module, "Refinement")
      .def_readonly("before", &Refinement::before)
      .def_readonly("after", &Refinement::after)
      .def_readonly("held_out_from", &Refinement::held_out_from)
      .def_readonly("held_out_to", &Refinement::held_out_to)
      .def_readonly("is_free", &Refinement::is_free)
      .def_readonly("residues", &Refinement::residues)
      .def_readonly("stretches", &Refinement::stretches);
}

void bind_validation(py::module_& module) {
  bind_domains(module);
  bind_refinement(module);
  py::class_<ResidueFit>(module, "ResidueFit")
      .def_property_readonly("chain", [](const ResidueFit& self) { return to_text(self.chain); })
      .def_readonly("number", &ResidueFit::number)
      .def_readonly("insertion_code", &ResidueFit::insertion_code)
      .def_property_readonly("name", [](const ResidueFit& self) { return to_text(self.name); })
      .def_readonly("cc", &ResidueFit::cc);
  py::class_<Clash>(module, "Clash")
      .def_readonly("first", &Clash::first)
      .def_readonly("second", &Clash::second)
      .def_readonly("pairs", &Clash::pairs)
      .def_readonly("backbone_pairs", &Clash::backbone_pairs)
      .def_property_readonly("interpenetrates", &Clash::interpenetrates);
  py::class_<FscShell>(module, "FscShell")
      .def_readonly("resolution", &FscShell::resolution)
      .def_readonly("correlation", &FscShell::correlation);
  py::class_<Validation>(module, "Validation")
      .def_property_readonly("names",
                             [](const Validation& self) {
                               return std::vector<py::bytes>(self.names.begin(), self.names.end());
                             })
      .def_readonly("domains", &Validation::domains)
      .def_readonly("residues", &Validation::residues)
      .def_readonly("clashes", &Validation::clashes)
      .def_readonly("fsc", &Validation::fsc)
      .def_readonly("fsc_resolution", &Validation::fsc_resolution)
      .def_readonly("refinement", &Validation::refinement)
      .def_readonly("unexplained", &Validation::unexplained);
  module.def("density_round", &density_round, "map"_a, "placed"_a, WithoutGil());
  module.def(
      "with_source",
      [](Structure model, std::string source) {
        model.source = std::move(source);
        return model;
      },
      "model"_a, "source"_a);
}

const Topic validation_topic(bind_validation);

}  // namespace
}  // namespace sixdock::python
