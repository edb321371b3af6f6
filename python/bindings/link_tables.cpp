// Tables of cross-links: reading them, and placing them in structures.
#include "bindings.hpp"
#include "sixdock/links/mapping.hpp"
#include "sixdock/links/table.hpp"

namespace sixdock::python {
namespace {

using namespace links;

/// Proteins, their residues, the peptide, and the linked residue's place in it.
using EndParts = std::tuple<std::vector<std::string>, std::vector<int>, std::string, int>;

RowEnd row_end(const EndParts& parts) {
  const auto& [proteins, residues, peptide, in_peptide] = parts;
  const bool has_peptide = in_peptide >= 1 && in_peptide <= std::ssize(peptide);
  RowEnd end{{}, has_peptide ? peptide : "", in_peptide};
  for (std::size_t i = 0; i < proteins.size(); ++i) {
    end.sites.push_back({proteins[i]});
    if (i < residues.size()) end.sites.back().residue = {residues[i]};
  }
  return end;
}

void bind_link_tables(py::module_& module) {
  py::class_<LinkRow>(module, "LinkRow")
      .def(py::init([](std::string file, std::string place, const std::array<EndParts, 2>& ends,
                       std::string left_out, std::string fault, std::optional<std::string> score,
                       std::optional<std::string> fdr, std::string linker) {
             return LinkRow{
                 std::move(file),     std::move(place), {row_end(ends[0]), row_end(ends[1])},
                 std::move(left_out), std::move(fault), std::move(score),
                 std::move(fdr),      std::move(linker)};
           }),
           "file"_a, "place"_a, "ends"_a, "left_out"_a, "fault"_a, "score"_a, "fdr"_a, "linker"_a);
  py::class_<FastaEntry>(module, "FastaEntry").doc() = "A named sequence.";
  module.def("read_link_table", &read_link_rows, "file"_a, WithoutGil());
  module.def("read_fasta", &read_fasta, "file"_a, WithoutGil());
  py::class_<TableOptions>(module, "TableOptions")
      .def(py::init())
      .def_readwrite("min_distance", &TableOptions::min_distance)
      .def_readwrite("max_distance", &TableOptions::max_distance)
      .def_readwrite("linkers", &TableOptions::linkers)
      .def_readwrite("min_score", &TableOptions::min_score)
      .def_readwrite("max_score", &TableOptions::max_score)
      .def_readwrite("max_fdr", &TableOptions::max_fdr);
  py::class_<LinkTable>(module, "LinkTable")
      .def(py::init([](std::vector<LinkRow> rows, std::vector<FastaEntry> fasta,
                       const TableOptions& options, const py::object& log) {
             return link_table(std::move(rows), std::move(fasta), options, to_log(log));
           }),
           "rows"_a, "fasta"_a, "options"_a, "log"_a)
      .def("links",
           [](const LinkTable& self) {
             py::list all;
             for (const Link& link : self.links) {
               all.append(py::dict(
                   "end1"_a = to_text(link.end_text(0)), "end2"_a = to_text(link.end_text(1)),
                   "linker"_a = to_text(link.row.linker),
                   "score"_a = to_text(link.row.score.value_or("")),
                   "fdr"_a = to_text(link.row.fdr.value_or("")), "rows"_a = to_texts(link.rows)));
             }
             return all;
           })
      .def(
          "account",
          [](const LinkTable& self, const std::vector<std::string>& left_out) {
            Account account = self.account;
            for (std::size_t i = 0; i < self.links.size(); ++i) {
              account.add(self.links[i], left_out.at(i));
            }
            return account.text();
          },
          "left_out"_a);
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
