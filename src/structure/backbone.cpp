#include "sixdock/backbone.hpp"

#include "structure/atoms.hpp"

namespace sixdock {

std::vector<std::vector<Vec3>> backbone_traces(const Structure& structure) {
  std::vector<std::vector<Vec3>> all;
  const Atom* last = nullptr;
  for (const detail::Residue& residue : detail::residues(structure)) {
    const Atom* traced = detail::trace_atom(residue);
    if (traced != nullptr) {
      const bool goes_on = last != nullptr && last->chain == traced->chain &&
                           detail::are_consecutive(*last, *traced);
      (goes_on ? all.back() : all.emplace_back()).push_back(traced->position);
    } else if (residue.front().residue_name != "HOH") {
      for (const Atom& atom : residue) {
        if (atom.atomic_number > 1) all.push_back({atom.position});
      }
    }
    last = traced;
  }
  if (all.empty()) {
    for (const Atom& atom : structure.atoms) all.push_back({atom.position});
  }
  return all;
}

}  // namespace sixdock
