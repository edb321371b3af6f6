// Dropping residues by their pLDDT.
#include "sixdock/plddt.hpp"

#include "catch.hpp"

using namespace sixdock;

namespace {

/// Two atoms to a residue.
Structure model_with(const std::vector<float>& values) {
  Structure model{"model.pdb", {}};
  for (const float value : values) {
    const int residue = static_cast<int>(model.atoms.size()) / 2 + 1;
    model.atoms.push_back({.residue_number = residue, .b_factor = value});
  }
  return model;
}

std::vector<int> residues_kept(const std::vector<float>& values, double least) {
  std::vector<int> numbers;
  for (const Atom& atom : select_by_plddt(model_with(values), least).atoms) {
    numbers.push_back(atom.residue_number);
  }
  return numbers;
}

}  // namespace

TEST_CASE("residues are kept or dropped whole, by their mean pLDDT on either scale") {
  const std::vector<int> expected{1, 1, 3, 3};
  CHECK(residues_kept({90, 60, 75, 60, 70, 70}, 70) == expected);
  CHECK(residues_kept({0.9F, 0.6F, 0.75F, 0.6F, 0.7F, 0.7F}, 70) == expected);
  CHECK(residues_kept({150, 0}, 0).size() == 2);
}

TEST_CASE("what cannot be pLDDT is refused") {
  CHECK_THROWS_WITH(residues_kept({20, 130}, 70), mentions("model.pdb holds no pLDDT"));
  CHECK_THROWS_WITH(residues_kept({0, 0}, 70), mentions("holds no pLDDT"));
  CHECK_THROWS_WITH(residues_kept({20, 30}, 70), mentions("lower min_plddt"));
  CHECK_THROWS_WITH(residues_kept({80, 90}, 0.7), mentions("scale of 0 to 100"));
}
