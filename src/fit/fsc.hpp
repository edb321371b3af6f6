// Fourier shell correlation.
#pragma once

#include <vector>

#include "sixdock/fit/validation.hpp"

namespace sixdock::fitting {

/// Of two grids of one shape that fall to zero at their edges, out to the `finest` resolution in Å
/// or to that of two voxels.
std::vector<FscShell> shell_correlations(const Grid<float>& a, const Grid<float>& b, double spacing,
                                         double finest);

}  // namespace sixdock::fitting
