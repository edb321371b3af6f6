// The second part of a verdict: what is still wrong with a model that is in the right place.
#pragma once

#include <string>

#include "sixdock/assessment.hpp"
#include "sixdock/fit/validation.hpp"

namespace sixdock::judging {

/// Nothing is worth rebuilding in a subunit whose pose is in doubt, so this unmarks its stretches.
/// Those that are left out stay listed, since the written model lacks them.
void unmark_if_in_doubt(Refinement& refinement, std::size_t subunit, double probability);

/// The findings of the validation's refinement, if it has one.
void add_refinement(Assessment& made, const Validation& validation);

/// For the end of a headline, such as "; 3 stretches are to be rebuilt". Empty if none is.
std::string rebuilding_text(const Validation& validation);

/// Whether so much of a refined subunit fits that the rest casts no doubt on its place.
bool fits_for_the_most_part(const Validation& validation, std::size_t subunit);

}  // namespace sixdock::judging
