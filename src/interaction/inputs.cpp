#include "sixdock/interaction/inputs.hpp"

#include <set>

#include "formats/table.hpp"
#include "sixdock/interaction/setup.hpp"
#include "structure/accessibility.hpp"
#include "structure/monomer.hpp"

namespace sixdock {
namespace detail {
namespace {

using Indices = std::vector<std::size_t>;

Indices residues_in_line(const InputFile& file, const NumberedLine& line, const Structure& molecule,
                         const std::string& role, const Log& log) {
  const std::string where = file.name() + ", line " + std::to_string(line.number) + ": ";
  std::multimap<std::string, const Atom*> backbone_atoms;
  for (const Residue& residue : residues(molecule)) {
    if (const Atom* atom = backbone_atom_of(residue))
      backbone_atoms.emplace(upper(residue_number_text(*atom)), atom);
  }
  std::set<std::size_t> selected;
  std::vector<std::string> missing;
  // A spreadsheet that parts cells with semicolons may write 27,0.
  const bool semicolons = line.text.find(';') != std::string::npos;
  for (const std::string_view word : words(line.text, semicolons ? " \t;\"" : " \t,\"")) {
    const std::size_t number_start = word.find(':') + 1;
    const auto residue = parse_residue_number(word.substr(number_start));
    if (!residue)
      throw Error(where + in_quotes(word) + " is not a residue such as 27, 52A or B:27");
    const auto [first, end] = backbone_atoms.equal_range(upper(residue_number_text(
        {.residue_number = residue->number, .insertion_code = residue->insertion_code})));
    bool found = false;
    for (auto entry = first; entry != end; ++entry) {
      if (number_start > 0 && chain_name(*entry->second) != word.substr(0, number_start - 1))
        continue;
      selected.insert(entry->second - molecule.atoms.data());
      found = true;
    }
    if (!found) missing.push_back(excerpt(word));
  }
  const std::string fault = where + "the " + role + " has no CA or O3' atom in " + listed(missing);
  if (selected.empty()) throw Error(fault);
  if (!missing.empty()) warn(log, fault + "; left out");
  inform(log, "Selected residues of the " + role + ": " + std::to_string(selected.size()));
  return {selected.begin(), selected.end()};
}

Indices exposed_residues(const Structure& molecule, const std::string& role, const Log& log) {
  constexpr double least_accessibility = 0.4;
  const SolventAccessibility surface(molecule);
  const std::size_t count = surface.backbone_atoms().size();
  if (surface.atom_count() <= 3 * count) {
    throw Error(option("contacts=True", "-is auto") + " needs the " + role +
                " as a protein or nucleic acid with all its atoms; give " +
                option("contacts", "-is") + " a file of residues");
  }
  Indices exposed;
  for (std::size_t i = 0; i < count; ++i) {
    allow_interruption();
    if (surface.relative_accessibility(i) < least_accessibility) continue;
    exposed.push_back(surface.backbone_atoms()[i] - molecule.atoms.data());
  }
  inform(log, "Surface residues of the " + role + ": " + std::to_string(exposed.size()) + " of " +
                  std::to_string(count));
  return exposed;
}

using PairKey = std::array<double, 6>;

PairKey key_of(const AtomPair& pair) {
  const auto& [a, b] = pair;
  return {a.x, a.y, a.z, b.x, b.y, b.z};
}

/// `other` is the second end's atom in the copy that has the first. No linker joins an atom to
/// itself, so such a link must be between copies.
bool holds_within_copy(const Restraint& restraint, const Vec3& end, const Atom* other) {
  return other != nullptr && other->position != end && restraint.miss(end, other->position) == 0;
}

}  // namespace
}  // namespace detail

ResidueSelection read_selection(const std::filesystem::path& path, const Structure& receptor,
                                const Structure& ligand, const Log& log) {
  return read_selection(detail::open_file(path), receptor, ligand, log);
}

ResidueSelection read_selection(const FileContent& content, const Structure& receptor,
                                const Structure& ligand, const Log& log) {
  using namespace detail;
  InputFile file(content);
  file.expect({Content::text}, "a list of residues");
  const std::vector<NumberedLine> lines = read_table_lines(file, '#');
  if (lines.size() != 2) {
    file.fail("expected two lines of residue numbers, the receptor's and then the ligand's, not " +
              std::to_string(lines.size()));
  }
  return {residues_in_line(file, lines[0], receptor, "receptor", log),
          residues_in_line(file, lines[1], ligand, "ligand", log)};
}

ResidueSelection surface_residues(const Structure& receptor, const Structure& ligand,
                                  const Log& log) {
  return {detail::exposed_residues(receptor, "receptor", log),
          detail::exposed_residues(ligand, "ligand", log)};
}

std::vector<Restraint> either_way_round(std::vector<Restraint> restraints,
                                        const Structure& receptor, const Structure& ligand,
                                        const Log& log) {
  using namespace detail;
  const Monomer fixed(receptor);
  const Monomer scanning(ligand);
  if (!fixed.is_like(scanning)) {
    throw Error(option("homomer=True") +
                " needs two copies of one molecule, numbered alike, but most residues of the "
                "receptor and the ligand differ");
  }
  std::map<std::tuple<std::set<PairKey>, double, double>, std::string> seen;
  for (std::size_t i = 0; i < restraints.size(); ++i) {
    Restraint& restraint = restraints[i];
    const std::string name = "restraint " + std::to_string(restraint_number(restraints, i));
    std::set<PairKey> keys;
    for (const AtomPair& pair : restraint.pairs) keys.insert(key_of(pair));
    bool whole = true;
    for (const AtomPair& pair : std::vector(restraint.pairs)) {
      const Atom* const a = fixed.matching_atom(scanning, pair.ligand);
      const Atom* const b = scanning.matching_atom(fixed, pair.receptor);
      restraint.within_copy |= holds_within_copy(restraint, pair.receptor, a) ||
                               holds_within_copy(restraint, pair.ligand, b);
      if (a == nullptr || b == nullptr) {
        whole = false;
      } else if (const AtomPair turned{a->position, b->position};
                 keys.insert(key_of(turned)).second) {
        restraint.pairs.push_back(turned);
      }
    }
    if (!whole) warn(log, name + " cannot be turned round in full: one copy lacks an atom");
    const auto [twin, is_new] =
        seen.try_emplace({std::move(keys), restraint.min_distance, restraint.max_distance}, name);
    if (!is_new)
      warn(log,
           "with " + option("homomer=True") + ", " + name + " says the same as " + twin->second);
  }
  return restraints;
}

}  // namespace sixdock
