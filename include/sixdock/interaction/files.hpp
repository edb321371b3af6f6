// The result files of an interaction-space search, laid out as DisVis's are.
#pragma once

#include <cmath>
#include <filesystem>
#include <string>

#include "sixdock/interaction/result.hpp"
#include "sixdock/map.hpp"
#include "sixdock/result_files.hpp"

namespace sixdock {

/// Adds accessible_complexes.out, violations.out, z-score.out and accessible_interaction_space.mrc,
/// and the files of any analyses. With no delimiter, columns have a fixed width.
void add_results(ResultFiles& files, const InteractionResult& result,
                 const std::string& delimiter = "");

/// Writes those files, by the rules of ResultFiles.
void write_results(const std::filesystem::path& directory, const InteractionResult& result,
                   const std::string& delimiter = "");

}  // namespace sixdock
