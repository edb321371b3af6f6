// PDB and mmCIF. Whatever is read can be written, and then reads back as the same atoms.
#include "sixdock/structure.hpp"

#include <set>

#include "formats/structure_file.hpp"
#include "fuzz.hpp"

void sixdock::fuzz::parse(std::string_view bytes) {
  const Structure first = read_structure(file_with(bytes));
  const std::string text =
      fits_pdb_format(first) ? detail::pdb_text(first) : detail::mmcif_text(first);
  try {
    const Structure second =
        read_structure(file_with(text), {}, {.keep_solvent = true, .all_models = true});
    std::set<std::string> ids;
    for (const Atom& atom : first.atoms) ids.insert(atom.chain);
    require(!first.atoms.empty() && first.atoms.size() == second.atoms.size());
    for (std::size_t i = 0; i < first.atoms.size(); ++i) {
      const Atom& a = first.atoms[i];
      const Atom& b = second.atoms[i];
      require(length(a.position - b.position) < 1e-3 && van_der_waals_radius(a.atomic_number) > 0);
      require(a.atomic_number == b.atomic_number && a.residue_number == b.residue_number);
      require(a.name == b.name && a.residue_name == b.residue_name);
      // A chain may be split anew, or take its segment's id, but never joins another.
      require(a.chain == b.chain || a.chain.empty() || !ids.contains(b.chain));
    }
  } catch (const Error&) {
    require(false);
  }
}
