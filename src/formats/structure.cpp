// What is common to the structure formats: the steps of reading, alternate locations and chains.
#include "sixdock/structure.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "formats/structure_file.hpp"
#include "formats/text.hpp"
#include "sixdock/resources.hpp"
#include "structure/atom_index.hpp"
#include "structure/residue_kinds.hpp"
#include "structure/solvent.hpp"

namespace sixdock {
namespace detail {
namespace {

constexpr std::size_t most_atoms = 10'000'000;

/// Marks, among the atoms of one residue number, those that lose to another location.
void mark_losers(const StructureFile& model, const std::vector<std::size_t>& residue,
                 std::vector<bool>& lost) {
  const auto& atoms = model.atoms;
  const auto& letter = model.locations;
  const auto beats = [&](std::size_t a, std::size_t b) {
    return atoms[a].occupancy > atoms[b].occupancy;
  };
  // The locations may be different residues, of which one must be kept whole.
  std::size_t top = *std::find_if(residue.begin(), residue.end(),
                                  [&](std::size_t i) { return letter[i] != ' '; });
  for (const std::size_t i : residue) {
    if (letter[i] != ' ' && beats(i, top)) top = i;
  }
  std::array<bool, 256> of_top_residue{};
  of_top_residue[' '] = true;
  for (const std::size_t i : residue) {
    if (atoms[i].residue_name != atoms[top].residue_name) continue;
    of_top_residue[static_cast<unsigned char>(letter[i])] = true;
  }
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> best;
  const auto best_like = [&](std::size_t i) -> std::size_t& {
    return best.try_emplace({atoms[i].residue_name, atoms[i].name}, i).first->second;
  };
  for (const std::size_t i : residue) {
    if (beats(i, best_like(i))) best_like(i) = i;
  }
  for (const std::size_t i : residue) {
    lost[i] =
        !of_top_residue[static_cast<unsigned char>(letter[i])] || letter[i] != letter[best_like(i)];
  }
}

/// Returns how many atoms were left out.
std::size_t keep_best_locations(StructureFile& model) {
  using Place = std::tuple<int, char, std::string_view, std::string_view>;
  const auto place = [&](std::size_t i) -> Place {
    const Atom& atom = model.atoms[i];
    return {atom.residue_number, atom.insertion_code, atom.chain, atom.segment};
  };
  const std::size_t count = model.atoms.size();
  std::map<Place, std::vector<std::size_t>> residues;
  for (std::size_t i = 0; i < count; ++i) {
    if (model.locations[i] != ' ') residues.try_emplace(place(i));
  }
  if (residues.empty()) return 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (const auto found = residues.find(place(i)); found != residues.end()) {
      found->second.push_back(i);
    }
  }
  std::vector<bool> lost(count);
  for (const auto& residue : residues) mark_losers(model, residue.second, lost);
  const Atom* first = model.atoms.data();
  return std::erase_if(model.atoms, [&](const Atom& atom) { return lost[&atom - first]; });
}

Annotations sequences_of(const Structure& structure) {
  std::map<std::string, std::vector<std::string>> sequences;
  for (const Residue& residue : residues(structure)) {
    const Atom& atom = residue.front();
    std::vector<std::string>& sequence = sequences[atom.chain];
    // Chains that go by their segments share the blank id, and so no sequence is kept for it.
    const bool goes_by_id = !atom.chain.empty() || atom.segment.empty();
    if (goes_by_id && trace_atom(residue) != nullptr) sequence.push_back(atom.residue_name);
  }
  Annotations made;
  for (auto& [id, sequence] : sequences) made.chains.push_back({id, id, std::move(sequence)});
  return made;
}

/// It takes the file's atoms.
Structure structure_of(StructureFile& model, std::string source,
                       const StructureFileOptions& options, const Log& log) {
  if (model.atoms.empty()) throw Error(source + " has no atoms");
  for (const Atom& atom : model.atoms) {
    const auto [x, y, z] = atom.position;
    if (is_coordinate(x) && is_coordinate(y) && is_coordinate(z)) continue;
    throw Error(source + ": a coordinate of " + atom_label(atom) + " is not " + coordinate_rule);
  }
  settle_chains(model.atoms, model.locations, model.boundaries, options.all_models, source, log);
  if (const std::size_t count = keep_best_locations(model)) {
    inform(log, source + ": of alternate locations the most occupied are used; " +
                    std::to_string(count) + " atoms were left out");
  }
  Structure structure{std::move(source), std::move(model.atoms)};
  settle_elements(structure, log);
  if (!options.keep_solvent) leave_out_solvent(structure, log);
  take_unknown_elements_as_carbon(structure, log);
  structure.annotations = {sequences_of(structure)};
  return structure;
}

}  // namespace

void StructureFile::add(const InputFile& file, Atom atom, char location) {
  if (atoms.size() == most_atoms) file.fail("it has more atoms than the limit, 10 million");
  if (atoms.size() == atoms.capacity() && atoms.size() > 100'000) {
    require_memory(3 * atoms.size() * sizeof(Atom), "use a part of " + file.name());
  }
  if (!std::isfinite(atom.occupancy)) atom.occupancy = 1;
  if (!std::isfinite(atom.b_factor)) atom.b_factor = 0;
  atoms.push_back(std::move(atom));
  locations += location == '\0' ? ' ' : location;
}

}  // namespace detail

Structure make_structure(std::string source, std::vector<Atom> atoms, std::string locations,
                         const Log& log, const StructureFileOptions& options,
                         const std::vector<std::size_t>& later_models) {
  locations.resize(atoms.size(), ' ');
  detail::StructureFile model{std::move(atoms), std::move(locations), {later_models}};
  return detail::structure_of(model, std::move(source), options, log);
}

Structure read_structure(const std::filesystem::path& path, const Log& log,
                         const StructureFileOptions& options) {
  return read_structure(detail::open_file(path), log, options);
}

Structure read_structure(const FileContent& content, const Log& log,
                         const StructureFileOptions& options) {
  using namespace detail;
  InputFile file(content);
  file.expect({Content::pdb, Content::mmcif, Content::text}, "a structure (PDB or mmCIF)");
  file.refuse_gzip_bombs();
  StructureFile model = file.content() == Content::mmcif ? read_mmcif(file, options.all_models)
                                                         : read_pdb(file, options.all_models, log);
  if (model.atoms.empty()) file.fail("it holds no atoms; expected a structure (PDB or mmCIF)");
  Structure made = structure_of(model, file.name(), options, log);
  if (made.atoms.empty())
    file.fail("it holds only solvent or markers; " + option("keep_solvent=True") + " keeps them");
  made.annotations.front().records = std::make_shared<std::string>(std::move(model.records));
  made.annotations.front().is_mmcif = file.content() == Content::mmcif;
  return made;
}

bool is_coarse(const Structure& structure) {
  using namespace detail;
  constexpr std::size_t backbone_atoms = 4;
  std::size_t polymer = 0;
  std::size_t coarse = 0;
  for (const Residue& residue : separate_residues(structure)) {
    if (!is_polymer(residue)) continue;
    ++polymer;
    coarse += residue.size() < backbone_atoms || has_backbone_bead(residue) ? 1 : 0;
  }
  return 2 * coarse > polymer;
}

void write_structure(const std::filesystem::path& path, const Structure& structure) {
  using namespace detail;
  const std::string ending = upper(path.extension().string());
  const bool as_mmcif = ending == ".CIF" || ending == ".MMCIF";
  if (!as_mmcif && !fits_pdb_format(structure)) {
    throw Error("cannot write " + path.string() +
                ": a name, number or coordinate is too long for the PDB format; use .cif");
  }
  write_file(path, {as_mmcif ? mmcif_text(structure) : pdb_text(structure)});
}

void rename_in_annotations(Structure& structure, const std::map<std::string, std::string>& ids) {
  for (Annotations& notes : structure.annotations) {
    std::erase_if(notes.chains, [&](const auto& chain) { return !ids.contains(chain.id); });
    for (Annotations::Chain& chain : notes.chains) chain.id = ids.at(chain.id);
  }
}

Structure select_chains(const Structure& structure, const std::vector<std::string>& chains) {
  const auto holds = [](const std::vector<std::string>& names, const std::string& name) {
    return std::find(names.begin(), names.end(), name) != names.end();
  };
  const std::vector<std::string> present = detail::chain_names(structure);
  for (const std::string& chain : chains) {
    if (holds(present, chain)) continue;
    throw Error(structure.source + " has no chain " + detail::excerpt(chain) + "; it has " +
                detail::listed(present));
  }
  Structure selected = structure;
  selected.atoms = std::vector<Atom>();  // clear() would keep the room for all of them.
  for (const Atom& atom : structure.atoms) {
    if (holds(chains, detail::chain_name(atom))) selected.atoms.push_back(atom);
  }
  return selected;
}

}  // namespace sixdock
