// What an assembly's files and chains are called.
#pragma once

#include <string>

namespace sixdock::fitting {

/// What subunit_names() is to take for the source of one chain of a model.
std::string source_of_chain(const std::string& source, std::string chain);

}  // namespace sixdock::fitting
