// The verdict on a fit and on an assembly, and its words.
#pragma once

#include "sixdock/fit/assemble.hpp"
#include "sixdock/fit/voxel_size.hpp"

namespace sixdock::judging {

/// Whether the best pose's lead and its share in density raise no doubt. A search stops there.
bool stands_out(const Confidence& confidence);

/// Whether a model that is surely in its place is clearly of another size than its density.
bool is_voxel_size_off(const VoxelScale& found, double resolution);

/// Each is sure if there is an answer and no doubt.
Assessment assessment_of(const FitResult& fit);
Assessment assessment_of(const Assembly& assembly);

}  // namespace sixdock::judging
