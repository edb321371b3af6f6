// The result files of an interaction-space search, laid out as DisVis's are.
#pragma once

#include <cmath>
#include <filesystem>
#include <string>

#include "sixdock/interaction/result.hpp"
#include "sixdock/map.hpp"

namespace sixdock {

/// Writes accessible_complexes.out, violations.out, z-score.out and
/// accessible_interaction_space.mrc, and the files of any analyses, making the directory if need
/// be. With no delimiter, columns have a fixed width. If a file can't be written, earlier results
/// stay as they were.
void write_results(const std::filesystem::path& directory, const InteractionResult& result,
                   const std::string& delimiter = "");

}  // namespace sixdock
