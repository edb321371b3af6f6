// A file that is already in memory, for the readers.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace sixdock {

struct FileContent {
  /// The bytes are not copied, and must last until they have been read. They are not gzipped.
  explicit FileContent(std::string name, std::string_view bytes)
      : name(std::move(name)), bytes(bytes) {}

  std::string name;  ///< For messages.
  std::string_view bytes;
  std::string line_word = "line";  ///< What messages call its lines, such as "row".
};

}  // namespace sixdock
