// The files of a search that a network's pair has too.
#pragma once

#include <string>

#include "sixdock/interaction/result.hpp"
#include "sixdock/result_files.hpp"

namespace sixdock::detail {

/// As add_results(), without the files that count all complexes.
void add_answer_files(ResultFiles& files, const InteractionResult& result,
                      const std::string& delimiter);

}  // namespace sixdock::detail
