// The interaction-space search.
#include <algorithm>

#include "problem.hpp"
#include "sixdock/interaction/files.hpp"
#include "sixdock/interaction/result.hpp"
#include "sixdock/interaction/setup.hpp"

namespace sixdock::python {
namespace {

py::dict contacts_by_residue(const Structure& molecule, const std::vector<ResidueContacts>& all) {
  py::dict found;
  for (const ResidueContacts& one : all) {
    const Atom& atom = molecule.atoms[one.atom];
    std::string name = atom.chain.empty() ? atom.segment : atom.chain;
    name += ':' + std::to_string(atom.residue_number);
    if (atom.insertion_code != ' ') name += atom.insertion_code;
    found[to_text(name)] = one.at_best;
  }
  return found;
}

void bind_findings(py::module_& module) {
  py::class_<CompatibleSet>(module, "CompatibleSet")
      .def_readonly("members", &CompatibleSet::members);
  py::class_<DockedPose>(module, "DockedPose")
      .def_readonly("pose", &DockedPose::pose)
      .def_readonly("score", &DockedPose::score);
  module.def("distance_in_pose", &distance_in_pose, "restraint"_a, "pose"_a);
  py::class_<Findings>(module, "Findings")
      .def_readonly("poses", &Findings::poses)
      .def_readonly("pose_is_fixed", &Findings::pose_is_fixed)
      .def_readonly("kept_by_chance", &Findings::kept_by_chance)
      .def_readonly("cutoff", &Findings::cutoff)
      .def_readonly("receptor", &Findings::receptor)
      .def_readonly("ligand", &Findings::ligand)
      .def_readonly("restraints", &Findings::restraints)
      .def_readonly("sets", &Findings::sets)
      .def_property_readonly("receptor_contacts",
                             [](const Findings& self) {
                               return contacts_by_residue(self.receptor, self.receptor_contacts);
                             })
      .def_property_readonly("ligand_contacts", [](const Findings& self) {
        return contacts_by_residue(self.ligand, self.ligand_contacts);
      });
}

void bind_interaction(py::module_& module) {
  py::class_<InteractionOptions>(module, "InteractionOptions")
      .def(py::init())
      .def_readwrite("angle", &InteractionOptions::angle)
      .def_readwrite("voxel_spacing", &InteractionOptions::voxel_spacing)
      .def_readwrite("interaction_radius", &InteractionOptions::interaction_radius)
      .def_readwrite("max_clash", &InteractionOptions::max_clash)
      .def_readwrite("min_interaction", &InteractionOptions::min_interaction)
      .def_readwrite("analyses", &InteractionOptions::analyses)
      .def_readwrite("rotations", &InteractionOptions::rotations);
  bind_findings(module);
  py::class_<InteractionResult>(module, "InteractionResult")
      .def_readonly("count", &InteractionResult::count)
      .def_readonly("at_least", &InteractionResult::at_least)
      .def_readonly("violated", &InteractionResult::violated)
      .def_readonly("mean_violation", &InteractionResult::mean_violation)
      .def_readonly("link_probabilities", &InteractionResult::link_probabilities)
      .def_property_readonly("pose_probabilities", &InteractionResult::pose_probabilities)
      .def_readonly("z_score", &InteractionResult::z_score)
      .def_property_readonly("most_met", &InteractionResult::most_met)
      .def_property_readonly("verdicts",
                             [](const InteractionResult& self) {
                               std::vector<std::string> names(self.verdicts.size());
                               std::ranges::transform(self.verdicts, names.begin(), verdict_name);
                               return names;
                             })
      .def_property_readonly("reasons",
                             [](const InteractionResult& self) { return to_texts(self.reasons); })
      .def_property_readonly("doubts",
                             [](const InteractionResult& self) { return to_texts(self.doubts); })
      .def_readonly("assessment", &InteractionResult::assessment)
      .def_readonly("numbers", &InteractionResult::numbers)
      .def_readonly("lattice", &InteractionResult::lattice)
      .def_property_readonly(
          "findings",
          [](const InteractionResult& self) { return self.findings ? &*self.findings : nullptr; })
      .def(
          "add_to",
          [](const InteractionResult& self, ResultFiles& files, const std::string& delimiter) {
            add_results(files, self, delimiter);
          },
          "files"_a, "delimiter"_a, WithoutGil());
  bind_problem<InteractionProblem>(module, "Interaction")
      .def(
          "result",
          [](const InteractionProblem& self, const InteractionPartial& partial,
             const py::object& log, int threads, const OpenBackend& on) {
            return interaction_result(self, partial, to_log(log), threads, on.backend);
          },
          "partial"_a, "log"_a, "threads"_a, "backend"_a, WithoutGil());
  module.def(
      "interaction_problem",
      [](const Structure& receptor, const Structure& ligand,
         const std::vector<Restraint>& restraints, const InteractionOptions& options,
         const py::object& log) {
        return interaction_problem(receptor, ligand, restraints, options, to_log(log));
      },
      "receptor"_a, "ligand"_a, "restraints"_a, "options"_a, "log"_a, WithoutGil());
}

const Topic interaction_topic(bind_interaction);

}  // namespace
}  // namespace sixdock::python
