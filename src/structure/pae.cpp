#include "sixdock/pae.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "structure/atom_index.hpp"
#include "structure/atoms.hpp"
#include "structure/residue_kinds.hpp"

namespace sixdock {
namespace detail {
namespace {

enum class Tokens { none, one, by_atom };

/// How a predictor cuts a model into tokens. A standard residue is always one.
struct Tokeniser {
  Tokens modified_residue;
  Tokens ligand;
};

constexpr Tokeniser finest_tokeniser{Tokens::by_atom, Tokens::by_atom};
constexpr std::array<Tokeniser, 4> tokenisers{{
    {Tokens::one, Tokens::one},      // AlphaFold 2, ColabFold and ESMFold.
    finest_tokeniser,                // AlphaFold 3, OpenFold3, Chai-1, Protenix and Boltz-1.
    {Tokens::one, Tokens::by_atom},  // Boltz-2.
    {Tokens::one, Tokens::none},     // Ligands were added after the prediction.
}};

struct PaeRows {
  std::vector<std::size_t> of_residues;
  std::size_t count = 0;
};

// Predictors give each ligand a chain of its own. They differ in which residues they write as
// HETATM.
PaeRows pae_rows(const std::vector<Residue>& all, const Tokeniser& tokeniser) {
  const auto is_standard = [](const Atom& atom) {
    const std::string& name = atom.residue_name;
    return is_in_standard_residue(atom) || name == "UNK" || name == "N" || name == "DN";
  };
  std::set<std::string> polymers;
  for (const Residue& residue : all) {
    if (is_standard(residue.front()) && !residue.front().hetero) {
      polymers.insert(chain_name(residue.front()));
    }
  }
  PaeRows rows;
  for (const Residue& residue : all) {
    Tokens tokens = tokeniser.ligand;
    if (polymers.contains(chain_name(residue.front()))) {
      tokens = is_standard(residue.front()) ? Tokens::one : tokeniser.modified_residue;
    }
    // A residue without a token of its own takes the last.
    rows.of_residues.push_back(tokens == Tokens::none && rows.count > 0 ? rows.count - 1
                                                                        : rows.count);
    if (tokens == Tokens::one) ++rows.count;
    if (tokens != Tokens::by_atom) continue;
    const AtomList heavy = heavy_atoms(residue);
    const auto traced = std::ranges::find(heavy, trace_atom(residue));
    if (traced != heavy.end()) rows.of_residues.back() += traced - heavy.begin();
    rows.count += std::max<std::size_t>(heavy.size(), 1);
  }
  return rows;
}

}  // namespace
}  // namespace detail

std::size_t most_pae_rows(const Structure& whole) {
  return detail::pae_rows(detail::residues(whole), detail::finest_tokeniser).count;
}

PredictedErrors predicted_errors_of(const Structure& part, const Structure& whole,
                                    std::span<const float> matrix, const std::string& source) {
  using namespace detail;
  const auto size = static_cast<std::size_t>(std::llround(std::sqrt(matrix.size())));
  const auto is_error = [](float value) { return value >= 0 && std::isfinite(value); };
  if (size * size != matrix.size() || !std::ranges::all_of(matrix, is_error)) {
    throw Error(source + ": its PAE is not a square of numbers from 0 up");
  }
  const std::vector<Residue> all = residues(whole);
  PaeRows of_whole;
  const auto has_as_many_rows = [&](const Tokeniser& tokeniser) {
    of_whole = pae_rows(all, tokeniser);
    return of_whole.count == size;
  };
  if (size == 0 || std::ranges::none_of(tokenisers, has_as_many_rows)) {
    throw Error(source + " has the PAE of " + std::to_string(size) + " residues, but " +
                whole.source + " has " + std::to_string(all.size()) +
                "; give the model as it was predicted, and pick a part with " + option("residues"));
  }
  // Its chains may have been renamed, so a residue is known by its place.
  std::vector<std::size_t> rows;
  auto next = all.begin();
  for (const Residue& residue : residues(part)) {
    next = std::find_if(next, all.end(), [&](const Residue& one) {
      return one.front().position == residue.front().position;
    });
    if (next == all.end()) throw Error(part.source + " is no part of " + whole.source);
    rows.push_back(of_whole.of_residues[next - all.begin()]);
  }
  PredictedErrors made{rows.size()};
  made.values.reserve(rows.size() * rows.size());
  for (const std::size_t row : rows) {
    for (const std::size_t column : rows) made.values.push_back(matrix[row * size + column]);
  }
  return made;
}

}  // namespace sixdock
