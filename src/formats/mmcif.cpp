// Reading mmCIF. gemmi parses the file; of its tables only atom_site matters here.
#include <algorithm>
#include <array>
#include <gemmi/cif.hpp>
#include <gemmi/mmcif.hpp>
#include <gemmi/numb.hpp>
#include <map>

#include "formats/structure_file.hpp"
#include "formats/text.hpp"
#include "sixdock/resources.hpp"

namespace sixdock::detail {
namespace {

namespace cif = gemmi::cif;

// In the order of `tags`.
enum Column {
  group,
  id,
  symbol,
  label_atom,
  location,
  label_residue,
  label_chain,
  label_number,
  insertion,
  x,
  y,
  z,
  occupancy,
  b_factor,
  charge,
  auth_number,
  auth_residue,
  auth_chain,
  auth_atom,
  model_number,
  column_count
};

constexpr std::array<const char*, column_count> tags{"group_PDB",
                                                     "id",
                                                     "type_symbol",
                                                     "label_atom_id",
                                                     "label_alt_id",
                                                     "label_comp_id",
                                                     "label_asym_id",
                                                     "label_seq_id",
                                                     "pdbx_PDB_ins_code",
                                                     "Cartn_x",
                                                     "Cartn_y",
                                                     "Cartn_z",
                                                     "occupancy",
                                                     "B_iso_or_equiv",
                                                     "pdbx_formal_charge",
                                                     "auth_seq_id",
                                                     "auth_comp_id",
                                                     "auth_asym_id",
                                                     "auth_atom_id",
                                                     "pdbx_PDB_model_num"};

std::string read_text(InputFile& file) {
  constexpr std::size_t most_bytes = 2'000'000'000;
  constexpr std::size_t parsed_bytes_per_byte = 16;
  std::string text;
  std::size_t next_check = 1 << 22;
  while (const auto line = file.read_line()) {
    text.append(*line) += '\n';
    if (text.size() < next_check) continue;
    if (text.size() > most_bytes) file.fail("it is larger than the limit for mmCIF, 2 GB");
    require_memory(text.size() * parsed_bytes_per_byte, "use a part of " + file.name());
    next_check += next_check / 8;
  }
  return text;
}

cif::Document document_in(const std::string& text) {
  tao::pegtl::memory_input<> input(text.data(), text.size(), "");
  cif::Document document;
  cif::parse_input(document, input);
  return document;
}

cif::Document parse_document(const InputFile& file, const std::string& text) {
  try {
    return document_in(text);
  } catch (const std::runtime_error& error) {
    const std::string_view said = error.what();  // ":LINE:COLUMN(BYTE): CAUSE"
    const std::size_t cause = said.find("): ");
    const std::string where = cause == std::string_view::npos
                                  ? excerpt(said)
                                  : "from line " + std::string(words(said, ":").front()) +
                                        excerpt(said.substr(cause + 1), 150);
    file.fail("the mmCIF is cut off or damaged (" + where + ")");
  }
}

/// One row of atom_site.
class Site {
 public:
  Site(const InputFile& file, cif::Table::Row row) : file_(file), row_(row) {}

  /// Empty if the column or the value is missing.
  std::string text(Column column) const {
    // Column 0 of the table is the one that must be there.
    if (!row_.has(column + 1)) return "";
    std::string value = cif::as_string(row_[column + 1]);
    if (!std::all_of(value.begin(), value.end(), is_printable)) refuse(column, "plain ASCII");
    return std::string(trim(value));
  }

  char letter(Column column) const {
    const std::string value = text(column);
    return value.empty() ? ' ' : value[0];
  }

  Atom atom() const {
    Atom atom;
    atom.position = {coordinate(x), coordinate(y), coordinate(z)};
    atom.name = text(either(auth_atom, label_atom));
    atom.residue_name = text(either(auth_residue, label_residue));
    atom.chain = text(row_.has(auth_chain + 1) ? auth_chain : label_chain);
    if (atom.chain.empty()) atom.segment = text(label_chain);
    atom.insertion_code = letter(insertion);
    set_residue_number(atom);
    atom.hetero = text(group) == "HETATM";
    atom.serial = parse<int>(text(id)).value_or(0);
    atom.charge = parse<int>(text(charge)).value_or(0);
    atom.occupancy = static_cast<float>(cif::as_number(text(occupancy), 1));
    atom.b_factor = static_cast<float>(cif::as_number(text(b_factor), 0));
    atom.atomic_number = atomic_number_of(text(symbol));
    return atom;
  }

 private:
  /// The authors' names and numbers are those of the PDB file, and those that users quote.
  Column either(Column auth, Column label) const { return row_.has2(auth + 1) ? auth : label; }

  double coordinate(Column column) const {
    const double value = cif::as_number(text(column));
    if (!is_coordinate(value)) refuse(column, coordinate_rule);
    return value;
  }

  void set_residue_number(Atom& atom) const {
    const Column column = either(auth_number, label_number);
    std::string number = text(column);
    if (number.empty()) return;
    if (is_letter(number.back())) {
      atom.insertion_code = number.back();
      number.pop_back();
    }
    const auto value = parse<int>(number);
    if (!value) refuse(column, "a residue number");
    atom.residue_number = *value;
  }

  [[noreturn]] void refuse(Column column, const std::string& wanted) const {
    file_.fail("in row " + std::to_string(row_.row_index + 1) + " of atom_site, " + tags[column] +
               " is " + (row_.has(column + 1) ? in_quotes(row_[column + 1]) : "missing") +
               ", not " + wanted);
  }

  const InputFile& file_;
  cif::Table::Row row_;
};

}  // namespace

StructureFile read_mmcif(InputFile& file, bool all_models) {
  StructureFile model{.records = read_text(file)};
  cif::Document document = parse_document(file, model.records);
  std::vector<std::string> wanted{tags[x]};
  for (const char* tag : tags) wanted.push_back(std::string("?") + tag);
  for (cif::Block& block : document.blocks) {
    cif::Table table = block.find("_atom_site.", wanted);
    if (table.length() == 0) continue;
    // A model's rows need not be together.
    std::map<std::string, std::size_t> order;
    std::vector<std::vector<int>> models;
    for (const cif::Table::Row row : table) {
      const auto [found, is_new] =
          order.try_emplace(Site(file, row).text(model_number), order.size());
      (is_new ? models.emplace_back() : models[found->second]).push_back(row.row_index);
    }
    for (const std::vector<int>& rows : models) {
      if (!model.atoms.empty()) {
        if (!all_models && is_ensemble(model.atoms, model.boundaries.models)) return model;
        model.boundaries.models.push_back(model.atoms.size());
      }
      for (const int row : rows) {
        const Site site(file, table[row]);
        model.add(file, site.atom(), site.letter(location));
      }
    }
  }
  return model;
}

gemmi::Structure gemmi_structure(const std::string& mmcif) {
  return gemmi::make_structure(document_in(mmcif));
}

}  // namespace sixdock::detail
