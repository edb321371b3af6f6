// Tables of cross-links: reading them, and placing them in structures.
#include "bindings.hpp"
#include "sixdock/links/mapping.hpp"
#include "sixdock/links/table.hpp"

namespace sixdock::python {
namespace {

using namespace links;

void bind_link_tables(py::module_& module) {
  module.attr("most_table_bytes") = most_table_bytes;
  module.def("is_link_table", &is_link_table, "file"_a, "columns"_a);
  py::class_<TableOptions>(module, "TableOptions")
      .def(py::init())
      .def_readwrite("min_distance", &TableOptions::min_distance)
      .def_readwrite("max_distance", &TableOptions::max_distance)
      .def_readwrite("linkers", &TableOptions::linkers)
      .def_readwrite("min_score", &TableOptions::min_score)
      .def_readwrite("max_score", &TableOptions::max_score)
      .def_readwrite("max_fdr", &TableOptions::max_fdr)
      .def_readwrite("columns", &TableOptions::columns)
      .def_readwrite("usual_bound", &TableOptions::usual_bound);
  py::class_<LinkTable>(module, "LinkTable")
      .def(py::init([](const std::vector<TableFile>& tables, const std::vector<TableFile>& fasta,
                       const TableOptions& options, const py::object& log) {
             return link_table(tables, fasta, options, to_log(log));
           }),
           "tables"_a, "fasta"_a, "options"_a, "log"_a);
}

void bind_link_mapping(py::module_& module) {
  py::class_<ProteinChain>(module, "ProteinChain")
      .def(py::init<std::string, std::string, int, int>(), "protein"_a, "chain"_a, "body"_a,
           "offset"_a);
  py::class_<MappingOptions>(module, "MappingOptions")
      .def(py::init())
      .def_readwrite("chains", &MappingOptions::chains)
      .def_readwrite("atom", &MappingOptions::atom)
      .def_readwrite("max_move", &MappingOptions::max_move);
}

const Topic link_tables_topic(bind_link_tables);
const Topic link_mapping_topic(bind_link_mapping);

}  // namespace
}  // namespace sixdock::python
