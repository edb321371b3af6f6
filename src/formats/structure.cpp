// What is common to the structure formats: elements, alternate locations and chains.
#include "sixdock/structure.hpp"

#include <algorithm>
#include <array>
#include <gemmi/elem.hpp>
#include <map>
#include <tuple>
#include <utility>

#include "formats/atom_index.hpp"
#include "formats/structure_file.hpp"
#include "formats/text.hpp"
#include "sixdock/resources.hpp"

namespace sixdock {
namespace detail {
namespace {

constexpr std::size_t most_atoms = 10'000'000;
constexpr int carbon = 6;

gemmi::Element element(int atomic_number) {
  return gemmi::Element(atomic_number >= 0 && atomic_number <= 118 ? atomic_number : 0);
}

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

void take_unknown_elements_as_carbon(Structure& structure, const Log& log) {
  std::size_t count = 0;
  std::string example;
  for (Atom& atom : structure.atoms) {
    if (atom.atomic_number != 0) continue;
    if (count++ == 0) example = atom_label(atom);
    atom.atomic_number = carbon;
  }
  if (count == 0) return;
  warn(log, structure.source + ": atoms of no known element count as carbon (" +
                std::to_string(count) + ", such as " + example + ")");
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

int atomic_number_of(std::string_view symbol) {
  if (symbol.size() > 2 || !std::all_of(symbol.begin(), symbol.end(), is_letter)) return 0;
  return gemmi::Element(std::string(symbol)).atomic_number();
}

std::string element_symbol(int atomic_number) {
  return element(atomic_number).uname();
}

int atomic_number_from_name(const Atom& atom, bool two_letters_likely) {
  constexpr std::string_view digits_and_signs = "0123456789+-";
  const std::string name = upper(trim(atom.name, digits_and_signs));
  const bool is_ion = name == upper(trim(atom.residue_name, digits_and_signs));
  constexpr std::array<std::pair<std::string_view, int>, 4> charmm_ions{
      {{"SOD", 11}, {"POT", 19}, {"CAL", 20}, {"CES", 55}}};
  for (const auto& [ion, number] : charmm_ions) {
    if (is_ion && name == ion) return number;
  }
  if (name.empty()) return 0;
  const std::string two = name.substr(0, 2);
  const bool is_rare = name.find_first_of("HDCNOPS") != 0 || two == "CL" || two == "SE";
  if (atom.name.size() < 4 && (two_letters_likely || is_rare || (is_ion && name == two))) {
    if (const int number = atomic_number_of(two)) return number;
  }
  // Old files mark the parts of a cofactor with a letter in front: AC5*, AO1P.
  const bool is_marked = atom.name.size() == 4 && name[0] == 'A';
  return atomic_number_of(name.substr(is_marked ? 1 : 0, 1));
}

}  // namespace detail

Structure make_structure(std::string source, std::vector<Atom> atoms, std::string locations,
                         const Log& log) {
  using namespace detail;
  if (atoms.empty()) throw Error(source + " has no atoms");
  locations.resize(atoms.size(), ' ');
  for (const Atom& atom : atoms) {
    const auto [x, y, z] = atom.position;
    if (is_coordinate(x) && is_coordinate(y) && is_coordinate(z)) continue;
    throw Error(source + ": a coordinate of " + atom_label(atom) + " is not " + coordinate_rule);
  }
  StructureFile model{std::move(atoms), std::move(locations)};
  if (const std::size_t count = keep_best_locations(model)) {
    inform(log, source + ": of alternate locations the most occupied are used; " +
                    std::to_string(count) + " atoms were left out");
  }
  Structure structure{std::move(source), std::move(model.atoms)};
  take_unknown_elements_as_carbon(structure, log);
  return structure;
}

Structure read_structure(const std::filesystem::path& path, const Log& log) {
  using namespace detail;
  InputFile file(path);
  file.expect({Content::pdb, Content::mmcif, Content::text}, "a structure (PDB or mmCIF)");
  file.refuse_gzip_bombs();
  StructureFile model = file.content() == Content::mmcif ? read_mmcif(file) : read_pdb(file, log);
  if (model.atoms.empty()) file.fail("it holds no atoms; expected a structure (PDB or mmCIF)");
  if (model.has_more_models) {
    warn(log, file.name() + ": only the first of its models is used; the others were left out");
  }
  return make_structure(file.name(), std::move(model.atoms), std::move(model.locations), log);
}

void write_structure(const std::filesystem::path& path, const Structure& structure) {
  using namespace detail;
  const bool as_mmcif = upper(path.extension().string()) == ".CIF";
  if (!as_mmcif && !fits_pdb_format(structure)) {
    throw Error("cannot write " + path.string() +
                ": a name, number or coordinate is too long for the PDB format; use .cif");
  }
  write_file(path, {as_mmcif ? mmcif_text(structure) : pdb_text(structure)});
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
  Structure selected{structure.source, {}};
  for (const Atom& atom : structure.atoms) {
    if (holds(chains, detail::chain_name(atom))) selected.atoms.push_back(atom);
  }
  return selected;
}

double van_der_waals_radius(int atomic_number) {
  constexpr std::array<std::pair<int, double>, 17> bondi{{{1, 1.2},
                                                          {6, 1.7},
                                                          {7, 1.55},
                                                          {8, 1.52},
                                                          {9, 1.47},
                                                          {11, 2.27},
                                                          {12, 1.73},
                                                          {15, 1.8},
                                                          {16, 1.8},
                                                          {17, 1.75},
                                                          {19, 2.75},
                                                          {28, 1.63},
                                                          {29, 1.4},
                                                          {30, 1.39},
                                                          {34, 1.9},
                                                          {35, 1.85},
                                                          {53, 1.98}}};
  for (const auto& [number, radius] : bondi) {
    if (number == atomic_number) return radius;
  }
  // gemmi's are floats, given to two decimals.
  return std::round(detail::element(atomic_number).vdw_r() * 100.0) / 100;
}

}  // namespace sixdock
