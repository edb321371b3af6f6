#include "structure/solvent.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/structure_file.hpp"
#include "formats/text.hpp"
#include "structure/atom_index.hpp"
#include "structure/atoms.hpp"
#include "structure/neighbours.hpp"
#include "structure/residue_kinds.hpp"

namespace sixdock::detail {
namespace {

/// Å. Two layers of water: an experiment sees next to nothing that is farther from the polymer.
constexpr double adrift_distance = 7;
/// Å. Within this an ion touches the polymer, or the nucleotide or cofactor that holds it there.
constexpr double bound_distance = 4;

// So many of a kind may be adrift in an experimental model, from which a chain has been deleted.
constexpr std::size_t few_waters = 100;
constexpr std::size_t few_ions = 3;
constexpr std::size_t few_molecules = 20;

using Residues = std::vector<Residue>;

/// A structure's residues, sorted by what they are.
struct Contents {
  Residues polymer;
  Residues waters;
  Residues ions;
  Residues markers;
  std::map<std::string, Residues> molecules;  ///< Ligands, lipids and cosolvents, by name.

  explicit Contents(const Structure& structure) {
    for (const Residue& residue : separate_residues(structure)) kind_of(residue).push_back(residue);
  }

 private:
  Residues& kind_of(Residue residue) {
    // The sugars of a glycan reach far out, but are bonded to the protein.
    if (is_polymer(residue) || is_sugar(residue)) return polymer;
    if (is_marker_residue(residue)) return markers;
    if (is_water(residue)) return waters;
    return residue.size() == 1 ? ions : molecules[residue.front().residue_name];
  }
};

/// The polymer's heavy atoms. Most structures need only their number, so the search is built late.
class PolymerAtoms {
 public:
  explicit PolymerAtoms(const Residues& polymer) {
    for (const Residue& residue : polymer) {
      for (const Atom& atom : residue) {
        if (!is_hydrogen(atom)) positions_.push_back(atom.position);
      }
    }
  }

  std::size_t size() const { return positions_.size(); }

  /// `distance` is at most adrift_distance.
  bool is_near(Residue residue, double distance) {
    if (!search_) search_.emplace(positions_, adrift_distance);
    return std::ranges::any_of(
        residue, [&](const Atom& atom) { return search_->any_within(distance, atom.position); });
  }

 private:
  std::vector<Vec3> positions_;
  std::optional<NeighbourSearch> search_;
};

/// What fills a box is mostly adrift, and what an experiment has seen hardly ever is.
bool is_in_bulk(const Residues& kind, std::size_t few, PolymerAtoms& polymer) {
  if (kind.size() <= few) return false;
  const std::size_t adrift = std::ranges::count_if(
      kind, [&](Residue residue) { return !polymer.is_near(residue, adrift_distance); });
  return adrift > few && 4 * adrift > kind.size();
}

/// A crystal has about one water to a residue, and at best three. A mere shell of solvent has more
/// than four, which is one to every two atoms.
bool is_water_in_bulk(const Residues& waters, PolymerAtoms& polymer) {
  return (waters.size() > few_waters && 2 * waters.size() > polymer.size()) ||
         is_in_bulk(waters, few_waters, polymer);
}

/// Alkali metals and halides. In a simulation they touch the polymer only in passing.
bool is_salt(const Atom& ion) {
  constexpr std::array salt{3, 9, 11, 17, 19, 35, 37, 53, 55};
  // An element column that was guessed from the names has sulfur for SOD.
  return std::ranges::count(salt, ion.atomic_number) > 0 ||
         std::ranges::count(salt, atomic_number_from_name(ion, false)) > 0;
}

/// The atoms that are to go, and the words for them.
class Removal {
 public:
  explicit Removal(Structure& structure) : structure_(structure), goes_(structure.atoms.size()) {}

  void add(const Residues& residues, const std::string& what) {
    for (const Residue& residue : residues) {
      std::fill_n(goes_.begin() + (residue.data() - structure_.atoms.data()), residue.size(), true);
    }
    if (!residues.empty()) words_.push_back(what + " (" + std::to_string(residues.size()) + ")");
  }

  bool goes(const Atom& atom) const { return goes_[&atom - structure_.atoms.data()]; }

  void carry_out(const Log& log) {
    if (words_.empty()) return;
    std::erase_if(structure_.atoms, [&](const Atom& atom) { return goes(atom); });
    warn(log, structure_.source + ": left out: " + listed(words_) + "; " +
                  option("keep_solvent=True") + " keeps them");
  }

 private:
  Structure& structure_;
  std::vector<bool> goes_;
  std::vector<std::string> words_;
};

}  // namespace

void leave_out_solvent(Structure& structure, const Log& log) {
  Contents contents(structure);
  if (contents.polymer.empty()) return;
  PolymerAtoms polymer(contents.polymer);
  Removal removal(structure);

  const bool is_solvated = is_water_in_bulk(contents.waters, polymer);
  if (is_solvated) removal.add(contents.waters, "water molecules of the solvent");
  if (is_solvated || is_in_bulk(contents.ions, few_ions, polymer)) {
    std::erase_if(contents.ions, [&](Residue ion) {
      return !is_salt(ion.front()) && polymer.is_near(ion, bound_distance);
    });
    removal.add(contents.ions, "ions in bulk");
  }
  for (const auto& [name, copies] : contents.molecules) {
    if (is_in_bulk(copies, few_molecules, polymer)) removal.add(copies, name + " in bulk");
  }

  for (const Atom& atom : structure.atoms) {
    if (!removal.goes(atom) && is_virtual_site(atom)) contents.markers.emplace_back(&atom, 1);
  }
  if (!contents.markers.empty()) {
    removal.add(contents.markers, "markers that are no atoms, such as " +
                                      atom_label(contents.markers.front().front()));
  }
  removal.carry_out(log);
}

}  // namespace sixdock::detail
