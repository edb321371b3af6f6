// The jobs that start from a table of cross-links.
#include "bindings.hpp"
#include "links/check.hpp"
#include "links/network.hpp"
#include "links/restraints.hpp"

namespace sixdock::python {
namespace {

using namespace links;

void bind_links(py::module_& module) {
  module.def("protein_chains", [](const Structure& structure) {
    std::vector<py::bytes> names;
    for (const Chain& chain : protein_chains(structure, 0)) names.emplace_back(chain.name);
    return names;
  });
  module.def(
      "restraints_text",
      [](const LinkTable& table, const std::vector<std::optional<Structure>>& given,
         const MappingOptions& options, bool with_notes, const py::object& log) {
        std::vector<Structure> bodies(given.size());
        std::ranges::transform(given, bodies.begin(),
                               [](const auto& one) { return one.value_or(Structure{}); });
        return py::bytes(restraints_text(table, bodies, options, with_notes, to_log(log)));
      },
      "table"_a, "bodies"_a, "options"_a, "with_notes"_a, "log"_a);
  module.def(
      "measure_links",
      [](const LinkTable& table, const Structure& model, const MappingOptions& options,
         bool through_solvent, const py::object& log) {
        Account account;
        const std::vector<MeasuredLink> measured = [&] {
          const py::gil_scoped_release released;
          return measure_links(table, model, options, through_solvent, to_log(log), account);
        }();
        py::dict spans;
        py::dict links;
        for (const MeasuredLink& one : measured) {
          const Link& link = one.link;
          spans[py::int_(link.id)] = py::make_tuple(
              one.left_out, one.distance, one.bound, one.chance, to_text(one.atoms),
              one.is_between_chains, std::array{to_xyz(one.ends[0]), to_xyz(one.ends[1])});
          links[py::int_(link.id)] = py::dict(
              "end1"_a = to_text(link.end_text(0)), "end2"_a = to_text(link.end_text(1)),
              "linker"_a = to_text(link.row.linker),
              "score"_a = to_text(link.row.score.value_or("")),
              "fdr"_a = to_text(link.row.fdr.value_or("")), "rows"_a = to_texts(link.rows));
        }
        return py::make_tuple(spans, links, account.text());
      },
      "table"_a, "model"_a, "options"_a, "through_solvent"_a, "log"_a);
  module.def("clashes_between_chains", &clashes_between_chains, "model"_a, WithoutGil());
  module.def(
      "link_network",
      [](const LinkTable& table, const std::vector<Structure>& bodies,
         const MappingOptions& options, const py::object& log) {
        const Network network = link_network(table, bodies, options, to_log(log));
        py::list subunits;
        py::list pairs;
        for (const Subunit& one : network.subunits) {
          subunits.append(py::make_tuple(to_texts(one.proteins), one.copy_of));
        }
        for (const LinkedPair& one : network.pairs) {
          pairs.append(py::make_tuple(one.receptor, one.ligand, py::bytes(one.restraints),
                                      to_texts(one.notes)));
        }
        return py::make_tuple(subunits, pairs, network.account);
      },
      "table"_a, "subunits"_a, "options"_a, "log"_a);
}

const Topic links_topic(bind_links);

}  // namespace
}  // namespace sixdock::python
