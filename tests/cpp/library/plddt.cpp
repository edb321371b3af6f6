// What a predictor says of its model: pLDDT, which B-factors must not pass for, and PAE.
#include "sixdock/plddt.hpp"

#include <numeric>

#include "library/helpers.hpp"
#include "sixdock/pae.hpp"

using namespace sixdock;
using namespace sixdock::testing;

namespace {

constexpr int core_size = 64;
constexpr int tail_size = 10;

/// A cube of residues, and a tail that leaves it. Each has a CA and a side chain of one atom.
Structure model_with(float core, float tail, float side_chain_change = 0) {
  Structure model{"model.pdb", {}};
  for (int i = 0; i < core_size + tail_size; ++i) {
    const bool in_core = i < core_size;
    const Int3 cell = in_core ? Int3{i % 4, i / 4 % 4, i / 16} : Int3{i - core_size + 4, 3, 3};
    Atom atom{to_vec3(cell) * 5, 6, "CA", "ALA", i + 1};
    atom.b_factor = in_core ? core : tail;
    model.atoms.push_back(atom);
    atom.name = "CB";
    atom.b_factor += side_chain_change;
    model.atoms.push_back(atom);
  }
  return model;
}

std::size_t residues_kept(const Structure& model, double least, const Log& log = {}) {
  return select_by_plddt(model, least, log).atoms.size() / 2;
}

}  // namespace

TEST_CASE("a loose tail of low confidence is trimmed unasked, and real B-factors are left alone") {
  const Structure trimmed = without_badly_predicted(model_with(90, 40));
  CHECK(trimmed.atoms.size() / 2 + trimmed.dropped.size() == core_size + tail_size);
  CHECK(trimmed.dropped.size() >= tail_size - 2);
  CHECK(trimmed.dropped.size() <= tail_size);
  CHECK(without_badly_predicted(model_with(90, 85)).dropped.empty());
  CHECK(without_badly_predicted(model_with(20, 60)).dropped.empty());
}

TEST_CASE("residues are kept or dropped whole, by their mean pLDDT on either scale") {
  CHECK(residues_kept(model_with(90, 40), 70) == core_size);
  CHECK(residues_kept(model_with(0.7F, 0.4F), 70) == core_size);
  CHECK(residues_kept(model_with(90, 74, -10), 70) == core_size);
  CHECK(residues_kept(model_with(90, 76, -10), 70) == core_size + tail_size);
  CHECK_THROWS_WITH(residues_kept(model_with(45, 30), 70), mentions("lower min_plddt"));
  CHECK_THROWS_WITH(residues_kept(model_with(90, 40), 0.7), mentions("scale of 0 to 100"));

  Structure with_ion = model_with(90, 40);
  with_ion.atoms.push_back({{}, 30, "ZN", "ZN", 200, ' ', "", "", true, 0, 0, 1, 140});
  CHECK(select_by_plddt(with_ion, 70).dropped.size() == tail_size);
}

TEST_CASE("B-factors are not taken for pLDDT, to trim by or to convert") {
  const Structure model = GENERATE(model_with(30, 80),       // Highest outside.
                                   model_with(85, 99),       //
                                   model_with(75, 60, 0.5),  // Higher in the side chains.
                                   model_with(130, 60), model_with(50, 50), model_with(0, 0));
  Transcript said;
  CHECK(residues_kept(model, 70, said.log()) == core_size + tail_size);
  CHECK_THAT(said.warnings, mentions("model.pdb holds no pLDDT"));
  CHECK(with_plddt_as_b_factors(model).atoms.back().b_factor == model.atoms.back().b_factor);
}

TEST_CASE("the PAE's rows are matched to the tokens of each predictor") {
  Structure model{"model.cif", {}};
  const bool is_hetero = GENERATE(true, false);
  const auto add = [&](const char* chain, const char* residue, bool hetero,
                       const std::vector<std::string>& names) {
    const int number = static_cast<int>(model.atoms.size());
    for (const std::string& name : names) {
      const Vec3 place{static_cast<double>(model.atoms.size()), 0, 0};
      model.atoms.push_back(
          {place, name == "H" ? 1 : 6, name, residue, number, ' ', chain, "", hetero});
    }
  };
  add("A", "GLY", false, {"N", "CA"});
  add("A", "SEP", is_hetero, {"N", "CA", "P", "H"});
  add("B", "SAM", is_hetero, {"N", "CA", "C4'", "C5'"});
  add("C", "UNK", false, {"N", "CA"});
  const auto rows_of = [&](std::size_t size) {
    std::vector<float> matrix(size * size);
    std::iota(matrix.begin(), matrix.end(), 0);
    std::vector<float> values = predicted_errors_of(model, model, matrix, "pae.npz").values;
    values.resize(4);
    return values;
  };
  CHECK(rows_of(4) == std::vector<float>{0, 1, 2, 3});
  CHECK(rows_of(9) == std::vector<float>{0, 2, 5, 8});
  CHECK(rows_of(7) == std::vector<float>{0, 1, 3, 6});
  CHECK(rows_of(3) == std::vector<float>{0, 1, 1, 2});
  CHECK(most_pae_rows(model) == 9);
  CHECK_THROWS_WITH(rows_of(8), mentions("pae.npz has the PAE of 8 residues, but model.cif has 4"));
}
