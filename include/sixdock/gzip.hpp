// Unpacking, for a caller that reads a file's format itself.
#pragma once

#include <cstddef>
#include <string>

#include "sixdock/file_content.hpp"

namespace sixdock {

/// The file's first `most` bytes, unpacked if it is gzipped. Damage is an `Error`.
std::string unpacked(const FileContent& file, std::size_t most);

}  // namespace sixdock
