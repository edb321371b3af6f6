// The jobs that start from a table of cross-links.
#include "report.hpp"
#include "sixdock/links/check.hpp"
#include "sixdock/links/network.hpp"
#include "sixdock/links/restraints.hpp"
#include "work.hpp"

namespace sixdock::python {
namespace {

using namespace links;

template <class Result>
void add_files_of(const Result& result, ResultFiles& files, const std::string& delimiter) {
  links::add_results(files, result, delimiter);
}

void bind_link_restraints(py::module_& module) {
  py::class_<LinkRestraints>(module, "LinkRestraints")
      .def_readonly("restraints", &LinkRestraints::restraints)
      .def_readonly("assessment", &LinkRestraints::assessment)
      .def_property_readonly("links",
                             [](const LinkRestraints& self) { return to_texts(self.links); })
      .def_property_readonly("text",
                             [](const LinkRestraints& self) { return py::bytes(self.text); })
      .def_property_readonly("annotated_text", [](const LinkRestraints& self) {
        return py::bytes(self.annotated_text);
      });
  module.def(
      "link_restraints",
      [](const LinkTable& table, const std::vector<std::optional<Structure>>& given,
         const MappingOptions& mapping, bool with_copies, const py::object& log) {
        std::vector<Structure> bodies(given.size());
        std::ranges::transform(given, bodies.begin(),
                               [](const auto& one) { return one.value_or(Structure{}); });
        return links::restraints(table, bodies, {mapping, with_copies}, to_log(log));
      },
      "table"_a, "bodies"_a, "mapping"_a, "with_copies"_a, "log"_a, WithoutGil());
  module.def(
      "may_be_link_table",
      [](const File& file) {
        return std::visit([](const auto& from) { return may_be_link_table(from); }, file);
      },
      "file"_a);
  module.def(
      "split_by_chain",
      [](const Structure& structure) {
        std::vector<std::pair<py::str, Structure>> parts;
        for (Structure& part : split_by_chain(structure)) {
          const Atom& atom = part.atoms.front();
          const py::str id = to_text(atom.chain.empty() ? atom.segment : atom.chain);
          parts.emplace_back(id, std::move(part));
        }
        return parts;
      },
      "structure"_a);
}

py::list models_of(const Check& check) {
  py::list all;
  for (const CheckedModel& one : check.models) {
    const LinkCounts& between = one.between_chains;
    all.append(py::dict("rank"_a = one.rank, "name"_a = to_text(one.name), "held"_a = one.all.held,
                        "tested"_a = one.all.tested, "by_chance"_a = one.all.by_chance,
                        "held_between_chains"_a = between.held,
                        "tested_between_chains"_a = between.tested,
                        "by_chance_between_chains"_a = between.by_chance, "clashes"_a = one.clashes,
                        "interpenetrates"_a = one.interpenetrates, "behind"_a = one.behind));
  }
  return all;
}

py::list links_in_best(const Check& check) {
  py::list all;
  for (std::size_t i = 0; i < check.links.size(); ++i) {
    const ListedLink& link = check.links[i];
    const MeasuredLink& here = check.models.front().links[i];
    const auto if_known = [&](double length) {
      return here.is_tested() && std::isfinite(length) ? std::optional(length) : std::nullopt;
    };
    all.append(py::dict("link"_a = i + 1, "end1"_a = to_text(link.end1),
                        "end2"_a = to_text(link.end2), "atoms"_a = to_text(here.atoms),
                        "distance"_a = if_known(here.distance), "bound"_a = if_known(here.bound),
                        "state"_a = here.state(), "linker"_a = to_text(link.linker),
                        "score"_a = to_text(link.score), "fdr"_a = to_text(link.fdr),
                        "rows"_a = to_text(link.rows),
                        "ends"_a = std::array{point(here.ends[0]), point(here.ends[1])}));
  }
  return all;
}

std::vector<std::vector<double>> distances_of(const Check& check) {
  std::vector<std::vector<double>> all;
  for (const CheckedModel& model : check.models) {
    std::vector<double>& row = all.emplace_back();
    for (const MeasuredLink& link : model.links)
      row.push_back(link.is_tested() ? link.distance : NAN);
  }
  return all;
}

/// `read(i)` gives a model, or why it is bad input.
Check check_models(const LinkTable& table, const std::vector<std::string>& names,
                   const py::object& read, const MappingOptions& mapping, bool through_solvent,
                   int threads, const py::object& log) {
  std::vector<ModelToCheck> models;
  for (std::size_t i = 0; i < names.size(); ++i) {
    models.push_back({names[i], [&read, i] {
                        const py::gil_scoped_acquire gil;
                        const py::object model = read(i);
                        if (py::isinstance<py::bytes>(model))
                          throw Error(model.cast<std::string>());
                        return model.cast<Structure>();
                      }});
  }
  return check(table, models, {mapping, through_solvent, threads}, to_log(log));
}

void bind_check(py::module_& module) {
  module.attr("usual_solvent_bound") = usual_solvent_bound;
  py::class_<Check>(module, "Check")
      .def_readonly("assessment", &Check::assessment)
      .def_readonly("best", &Check::best)
      .def_readonly("account", &Check::account)
      .def("models", &models_of)
      .def("links_in_best", &links_in_best)
      .def("distances", &distances_of)
      .def("add_to", &add_files_of<Check>, "files"_a, "delimiter"_a, WithoutGil());
  module.def("check", &check_models, "table"_a, "names"_a, "read"_a, "mapping"_a,
             "through_solvent"_a, "threads"_a, "log"_a, WithoutGil());
}

void bind_network(py::module_& module) {
  py::class_<LinkedPair>(module, "LinkedPair")
      .def_property_readonly("receptor",
                             [](const LinkedPair& self) { return to_text(self.receptor); })
      .def_property_readonly("ligand", [](const LinkedPair& self) { return to_text(self.ligand); })
      .def_property_readonly("links", [](const LinkedPair& self) { return to_texts(self.links); })
      .def_property_readonly("warnings",
                             [](const LinkedPair& self) { return to_texts(self.warnings); })
      .def_property_readonly("answer",
                             [](const LinkedPair& self) { return to_text(self.answer()); })
      .def_property_readonly("kept", &LinkedPair::kept)
      .def_readonly("folder", &LinkedPair::folder)
      .def_readonly("angle", &LinkedPair::angle)
      .def_readonly("result", &LinkedPair::result);
  py::class_<Network>(module, "Network")
      .def_property_readonly("subunits",
                             [](const Network& self) { return to_texts(self.subunits); })
      .def_readonly("pairs", &Network::pairs)
      .def_readonly("single_links", &Network::single_links)
      .def_readonly("account", &Network::account)
      .def_readonly("assessment", &Network::assessment)
      .def("add_to", &add_files_of<Network>, "files"_a, "delimiter"_a, WithoutGil());
  module.def(
      "network",
      [](const LinkTable& table, std::vector<Structure> structures,
         const std::vector<std::string>& names, const MappingOptions& mapping,
         const InteractionOptions& search, bool by_chain, bool full_scan,
         std::optional<double> min_plddt, const OpenBackend& on, int threads,
         const py::object& details, const py::object& log, const py::object& store) {
        for (std::size_t i = 0; i < structures.size(); ++i) structures[i].source = names.at(i);
        const NetworkOptions options{mapping,    search,  by_chain,        full_scan,
                                     on.backend, threads, to_log(details), min_plddt};
        return network(table, std::move(structures), options, to_log(log), to_store(store));
      },
      "table"_a, "structures"_a, "names"_a, "mapping"_a, "search"_a, "by_chain"_a, "full_scan"_a,
      "min_plddt"_a, "backend"_a, "threads"_a, "details"_a, "log"_a, "store"_a, WithoutGil());
}

const Topic link_restraints_topic(bind_link_restraints);
const Topic check_topic(bind_check);
const Topic network_topic(bind_network);

}  // namespace
}  // namespace sixdock::python
