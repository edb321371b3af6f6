// The bytes of an interaction-space search's partial result, after the start that all searches
// share.
#pragma once

#include "formats/number_stream.hpp"
#include "sixdock/interaction/partial.hpp"

namespace sixdock::analysis {

void put_tallies(detail::NumberWriter& out, const InteractionPartial& partial);

/// `partial` starts as the result of no work, which gives each tally its size.
void read_tallies(detail::NumberReader& in, const InteractionProblem& problem,
                  InteractionPartial& partial);

}  // namespace sixdock::analysis
