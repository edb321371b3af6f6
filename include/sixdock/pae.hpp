// The predicted aligned error of a model's residues.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "sixdock/structure.hpp"

namespace sixdock {

/// A predictor's aligned error (PAE), in Å: a row and a column for each of a model's residues.
struct PredictedErrors {
  std::size_t size = 0;
  std::vector<float> values;
};

/// From the square matrix that was written for the `whole` prediction, of which `part` is some
/// residues. The matrix has a row for each of the predictor's tokens: a ligand or a modified
/// residue may be one token, or one for each heavy atom.
PredictedErrors predicted_errors_of(const Structure& part, const Structure& whole,
                                    std::span<const float> matrix, const std::string& source);

/// The most rows that any predictor's matrix has for this model.
std::size_t most_pae_rows(const Structure& whole);

}  // namespace sixdock
