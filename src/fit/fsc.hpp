// Fourier shell correlation.
#pragma once

#include <vector>

#include "sixdock/fit/validation.hpp"

namespace sixdock::fitting {

/// Of two grids of one shape that fall to zero at their edges, out to the `finest` resolution in Å
/// or to that of two voxels.
std::vector<FscShell> shell_correlations(const Grid<float>& a, const Grid<float>& b, double spacing,
                                         double finest);

/// Multiplies by the mask what the model, scaled shell by shell, leaves of the map. A small
/// subunit's neighbours would else keep its FSC under 0.5. Cutting the map itself so tightly would
/// give it the model's shape, and so an FSC beyond its resolution.
void fade_the_unexplained(Grid<float>& map, const Grid<float>& model, const Grid<float>& mask,
                          double spacing);

}  // namespace sixdock::fitting
