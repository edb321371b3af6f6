// Predicted models, whose B-factor column holds pLDDT on a scale of 100 or of 1. Real B-factors are
// told from that: a model that has them is left as it is, with a warning.
#pragma once

#include "sixdock/structure.hpp"

namespace sixdock {

/// The residues whose mean pLDDT is `least` or more, on the scale of 0 to 100.
Structure select_by_plddt(const Structure& model, double least, const Log& log = {});

/// Without the stretches whose place cannot be trusted: those under 50, and those under 70 that
/// touch no confident part. A model with no pLDDT, or with little else, is left whole in silence.
Structure without_badly_predicted(const Structure& model, const Log& log = {});

/// With the B-factors that its pLDDT stands for.
Structure with_plddt_as_b_factors(Structure model, const Log& log = {});

}  // namespace sixdock
