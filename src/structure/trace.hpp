// A model as the chain of its amino acids and nucleotides.
#pragma once

#include <cstddef>
#include <vector>

#include "sixdock/detail/residues.hpp"

namespace sixdock::detail {

/// The model must outlive it.
struct Trace {
  std::vector<Residue> residues;  ///< All of the model's.
  // These have an entry for each amino acid and nucleotide.
  std::vector<std::size_t> indices;  ///< Into `residues`.
  std::vector<const Atom*> atoms;    ///< The one that the backbone passes through.
  std::vector<Vec3> places;          ///< Of that atom.

  explicit Trace(const Structure& model) : residues(detail::residues(model)) {
    for (std::size_t i = 0; i < residues.size(); ++i) {
      const Atom* const atom = trace_atom(residues[i]);
      if (atom == nullptr) continue;
      indices.push_back(i);
      atoms.push_back(atom);
      places.push_back(atom->position);
    }
  }

  std::size_t size() const { return atoms.size(); }
  bool in_one_chain(std::size_t a, std::size_t b) const {
    return atoms[a]->chain == atoms[b]->chain && atoms[a]->segment == atoms[b]->segment;
  }
  /// Such as "A:1-148".
  std::string range_text(std::size_t first, std::size_t last) const {
    const std::string& chain = atoms[first]->chain;
    return chain + (chain.empty() ? "" : ":") + std::to_string(atoms[first]->residue_number) + "-" +
           std::to_string(atoms[last]->residue_number);
  }
};

/// For each traced residue, the others whose trace atoms are within 10 Å.
using ContactLists = std::vector<std::vector<std::size_t>>;
ContactLists contacts_of(const Trace& trace);

/// For each traced residue, whether it is predicted too badly to be fitted. None is, in a model
/// without pLDDT.
std::vector<bool> badly_predicted(const Trace& trace, const ContactLists& contacts);

}  // namespace sixdock::detail
