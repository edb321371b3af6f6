// Writing mmCIF with what refinement programs need: entities, sequences, helices, sheets and bonds.
#include <cmath>
#include <gemmi/align.hpp>
#include <gemmi/enumstr.hpp>
#include <gemmi/modify.hpp>
#include <gemmi/pdb.hpp>
#include <gemmi/polyheur.hpp>
#include <gemmi/to_cif.hpp>
#include <gemmi/to_mmcif.hpp>
#include <map>
#include <set>
#include <sstream>

#include "formats/structure_file.hpp"
#include "sixdock/detail/residues.hpp"

namespace sixdock::detail {
namespace {

using EntityOfChain = std::map<std::string, gemmi::Entity>;

gemmi::Residue gemmi_residue(const Residue& residue) {
  const Atom& first = residue.front();
  gemmi::Residue made(gemmi::ResidueId{
      {first.residue_number, first.insertion_code}, first.segment, first.residue_name});
  made.het_flag = first.hetero ? 'H' : 'A';
  for (const Atom& atom : residue) {
    gemmi::Atom& copy = made.atoms.emplace_back();
    copy.name = atom.name;
    copy.element = gemmi::Element(atom.atomic_number);
    const auto rounded = [&](int axis) { return std::round(atom.position[axis] * 1000) / 1000; };
    copy.pos = {rounded(0), rounded(1), rounded(2)};
    copy.charge = static_cast<signed char>(atom.charge);
    copy.occ = atom.occupancy;
    copy.b_iso = atom.b_factor;
  }
  return made;
}

gemmi::Structure gemmi_atoms(const Structure& structure) {
  gemmi::Structure made;
  made.name = "model";
  made.spacegroup_hm = "P 1";
  std::vector<gemmi::Chain>& chains = made.models.emplace_back(1).chains;
  const Atom* last = nullptr;
  for (const Residue& residue : residues(structure)) {
    const Atom& atom = residue.front();
    if (last == nullptr || last->chain != atom.chain || last->segment != atom.segment) {
      chains.emplace_back(atom.chain.empty() ? atom.segment : atom.chain);
    }
    chains.back().residues.push_back(gemmi_residue(residue));
    last = &atom;
  }
  gemmi::add_entity_types(made, true);
  gemmi::assign_subchains(made, true, false);
  // mmCIF has no segments. PyMOL keeps them here too.
  for (gemmi::Chain& chain : chains) {
    for (gemmi::Residue& one : chain.residues) {
      const std::string& name = one.segment.empty() ? chain.name : one.segment;
      const bool is_named = one.entity_type == gemmi::EntityType::Polymer || chain.name.empty();
      if (is_named && !name.empty()) one.subchain = name;
    }
  }
  return made;
}

/// Records that gemmi can't read are no reason to lose a result.
gemmi::Structure gemmi_records(const Annotations& notes) try {
  if (!notes.records) return {};
  return notes.is_mmcif ? gemmi_structure(*notes.records)
                        : gemmi::read_pdb_string(*notes.records, "");
} catch (const std::exception&) {
  return {};
}

gemmi::Entity entity_in(const gemmi::Structure& file, const Annotations::Chain& chain) {
  const gemmi::Chain* found =
      file.models.empty() ? nullptr : file.models[0].find_chain(chain.in_file);
  const gemmi::Entity* entity =
      found != nullptr ? file.get_entity_of(found->get_polymer()) : file.get_entity(chain.in_file);
  if (entity != nullptr && !entity->full_sequence.empty()) return *entity;
  gemmi::Entity as_read("");
  as_read.full_sequence = chain.sequence;
  return as_read;
}

/// gemmi writes only the records whose residues are there.
void add_records(gemmi::Structure& to, const Annotations& notes, EntityOfChain& entities) {
  gemmi::Structure file = gemmi_records(notes);
  std::map<std::string, std::string> ids;
  for (const Annotations::Chain& chain : notes.chains) {
    ids[chain.in_file] = chain.id;
    entities.try_emplace(chain.id, entity_in(file, chain));
  }
  gemmi::process_addresses(file, [&](gemmi::AtomAddress& address) {
    address.chain_name = ids.contains(address.chain_name) ? ids[address.chain_name] : "left out";
    address.altloc = '\0';
  });
  to.helices.insert(to.helices.end(), file.helices.begin(), file.helices.end());
  to.cispeps.insert(to.cispeps.end(), file.cispeps.begin(), file.cispeps.end());
  for (const gemmi::Sheet& sheet : file.sheets) {
    const std::string name = "S" + std::to_string(to.sheets.size() + 1);
    to.sheets.emplace_back(sheet).name = name;
  }
  for (const gemmi::Connection& bond : file.connections) {
    if (bond.asu == gemmi::Asu::Different) continue;  // To a neighbour in the crystal.
    const std::string name =
        gemmi::connection_type_to_string(bond.type) + std::to_string(to.connections.size() + 1);
    to.connections.emplace_back(bond).name = name;
  }
}

void add_entities(gemmi::Structure& to, const EntityOfChain& known) {
  gemmi::ensure_entities(to);
  for (gemmi::Chain& chain : to.models[0].chains) {
    const gemmi::ResidueSpan polymer = chain.get_polymer();
    gemmi::Entity* const entity = to.get_entity_of(polymer);
    if (entity == nullptr || !entity->full_sequence.empty()) continue;
    if (const auto found = known.find(chain.name); found != known.end()) {
      entity->full_sequence = found->second.full_sequence;
      entity->dbrefs = found->second.dbrefs;
    }
    if (entity->full_sequence.empty()) entity->full_sequence = polymer.extract_sequence();
  }
  gemmi::deduplicate_entities(to);
  for (std::size_t i = 0; i < to.entities.size(); ++i) to.entities[i].name = std::to_string(i + 1);
  gemmi::assign_label_seq_id(to, true);
}

/// The table from which Biopython takes sequences. gemmi does not write it.
void add_sequence_scheme(gemmi::cif::Block& block, const gemmi::Structure& structure) {
  using gemmi::cif::quote;
  gemmi::cif::Loop& loop = block.init_mmcif_loop(
      "_pdbx_poly_seq_scheme.",
      {"asym_id", "entity_id", "seq_id", "mon_id", "pdb_seq_num", "pdb_ins_code", "pdb_strand_id"});
  for (const gemmi::Chain& chain : structure.models[0].chains) {
    const gemmi::ConstResidueSpan polymer = chain.get_polymer();
    const gemmi::Entity* const entity = structure.get_entity_of(polymer);
    if (entity == nullptr) continue;
    std::map<int, gemmi::SeqId> numbers;
    for (const gemmi::Residue& one : polymer) numbers[one.label_seq.value] = one.seqid;
    int place = 0;
    for (const std::string& name : entity->full_sequence) {
      const gemmi::SeqId& id = numbers[++place];
      loop.add_row({quote(polymer.subchain_id()), entity->name, std::to_string(place),
                    quote(gemmi::Entity::first_mon(name)), id.num.str(),
                    id.has_icode() ? quote({id.icode}) : ".", quote(chain.name)});
    }
  }
}

/// gemmi numbers the atoms afresh, which is needed only if some share a number.
void restore_serials(gemmi::cif::Block& block, const Structure& structure) {
  std::set<int> serials;
  for (const Atom& atom : structure.atoms) serials.insert(atom.serial);
  if (serials.size() < structure.atoms.size()) return;
  auto atom = structure.atoms.begin();
  for (std::string& id : block.find_values("_atom_site.id")) id = std::to_string(atom++->serial);
}

/// gemmi leaves these bare, and so a blank or a space in a name would shift the columns.
void quote_names(gemmi::cif::Block& block) {
  for (const char* tag : {"_struct_asym.id", "_struct_ref_seq.pdbx_strand_id",
                          "_entity_poly_seq.mon_id", "_atom_site.pdbx_PDB_ins_code"}) {
    for (std::string& id : block.find_values(tag)) {
      if (id != "?") id = gemmi::cif::quote(id);
    }
  }
}

}  // namespace

std::string mmcif_text(const Structure& structure) {
  gemmi::Structure made = gemmi_atoms(structure);
  EntityOfChain entities;
  for (const Annotations& notes : structure.annotations) add_records(made, notes, entities);
  add_entities(made, entities);
  gemmi::MmcifOutputGroups groups(true);
  groups.auth_all = true;
  gemmi::cif::Block block = gemmi::make_mmcif_block(made, groups);
  restore_serials(block, structure);
  quote_names(block);
  add_sequence_scheme(block, made);
  std::ostringstream text;
  gemmi::cif::write_cif_block_to_stream(text, block);
  return text.str();
}

}  // namespace sixdock::detail
